"""Which of a folder's files are tests, from their names alone."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath

from msgspec import Struct

_INPUTS = ("in", "inp", "input", "inputs", "entrada", "entradas", "ent")
# Where a test has several, the earlier is the likelier to be the jury's and not a student's.
_ANSWERS = (
    *(
        "ans",
        "answer",
        "answers",
        "sol",
        "expected",
        "esperado",
        "gabarito",
        "resposta",
        "respostas",
    ),
    *("res", "ok", "out", "output", "outputs", "saida", "saidas", "sai"),
)
_ONLY_AS_EXTENSIONS = ("sol", "res", "ok", "gabarito", "ent", "sai")
_TEXT = (".txt", ".dat")
_SAMPLES = re.compile(r"(samples?|examples?|exemplos?)")
_LETTERS = re.compile(r"[a-z]+")
_NUMBERED = re.compile(r"(.*\.)([io])(\d+)")
_HOLE = "/"  # stands where the word for the file's role was


class Pair(Struct, frozen=True):
    """`folders` leaves out those, such as input/, that only tell a file's role."""

    folders: tuple[str, ...]
    input: str
    answer: str


class Pairing(Struct, frozen=True, kw_only=True):
    """`passed_over` holds the further answers of tests that have several."""

    pairs: list[Pair]
    lone_inputs: list[str]
    lone_answers: list[str]
    passed_over: list[tuple[str, Pair]]


class _File(Struct, frozen=True):
    path: str
    folders: tuple[str, ...]
    role: str
    key: str

    @property
    def loose_key(self) -> str:
        """For a pair such as in1 and 1.sol."""
        return "_".join(re.findall(r"[^\W_]+", self.key))


def natural(text: str) -> list[tuple[str, int, str]]:
    """A key by which 2 comes before 10."""
    pieces = re.findall(r"(\D*)0*(\d*?)(?=\D|$)", text.lower(), re.ASCII)
    return [*((words, len(digits), digits) for words, digits in pieces), ("", -1, text)]


def is_sample_folder(name: str) -> bool:
    return bool(_SAMPLES.fullmatch(_plain(name)))


def pair_up(paths: Iterable[str]) -> Pairing:
    files = [file for path in paths if (file := _classified(path))]
    inputs = [file for file in files if file.role in _INPUTS]
    answers = sorted(
        (f for f in files if f.role in _ANSWERS), key=lambda f: (_ANSWERS.index(f.role), f.path)
    )
    pairs, passed_over = [], []
    for loose in (False, True):
        waiting: dict[object, list[_File]] = {}
        for file in answers:
            waiting.setdefault((file.folders, file.loose_key if loose else file.key), []).append(
                file
            )
        lone = []
        for file in sorted(inputs, key=lambda each: each.path):
            if found := waiting.pop((file.folders, file.loose_key if loose else file.key), None):
                pairs.append(Pair(file.folders, file.path, found[0].path))
                passed_over += [(other.path, pairs[-1]) for other in found[1:]]
            else:
                lone.append(file)
        inputs, answers = lone, [file for left in waiting.values() for file in left]
    pairs.sort(
        key=lambda pair: ([*map(natural, pair.folders)], natural(PurePosixPath(pair.input).name))
    )
    return Pairing(
        pairs=pairs,
        lone_inputs=[file.path for file in inputs],
        lone_answers=sorted(file.path for file in answers),
        passed_over=passed_over,
    )


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFD", name.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _classified(path: str) -> _File | None:
    *folders, name = path.split("/")
    name = _plain(name)
    for ending in _TEXT:
        name = name.removesuffix(ending)
    own_role, key = _role_in(name)
    for depth, folder in reversed(list(enumerate(map(_plain, folders)))):
        is_role = folder in _INPUTS + _ANSWERS and folder not in _ONLY_AS_EXTENSIONS
        # An input in a folder called "answers" is still an input.
        if is_role and (not own_role or (own_role in _INPUTS) == (folder in _INPUTS)):
            others = (*folders[:depth], *folders[depth + 1 :])
            return None if name.startswith("readme") else _File(path, others, folder, key)
        if is_role:
            break
    return _File(path, tuple(folders), own_role, key) if own_role else None


def _role_in(name: str) -> tuple[str, str]:
    """The word that tells the file's role, if any, and the name around it."""
    if found := _NUMBERED.fullmatch(name):
        return "in" if found[2] == "i" else "out", f"{found[1]}{_HOLE}{found[3]}"
    words = list(_LETTERS.finditer(name))
    extension = name.rpartition(".")[2] if "." in name else ""
    for word in reversed(words):
        last = word is words[-1] and name[: word.start()].endswith(".")
        if extension[:1].isalpha() and not last:
            break  # input.py is a program.
        if word[0] in _INPUTS + _ANSWERS and (
            last or word[0] not in _ONLY_AS_EXTENSIONS or name[word.end() :].isdigit()
        ):
            return word[0], name[: word.start()] + _HOLE + name[word.end() :]
    return "", name
