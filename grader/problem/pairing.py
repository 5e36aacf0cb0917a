"""Which of a folder's files are tests, from their names alone."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from msgspec import Struct

from grader.model.patterns import lazy_pattern

_INPUTS = ("in", "inp", "input", "inputs", "entrada", "entradas", "ent")
_JURY_ANSWERS = (
    *("ans", "answer", "answers", "sol", "expected", "esperado", "gabarito", "resposta"),
    *("respostas", "esperada", "exp", "ok"),
)
_OUTPUTS = ("out", "output", "outputs", "saida", "saidas", "sai", "res")
# Where a test has several, the earlier is the likelier to be the jury's and not a student's.
_ANSWERS = _JURY_ANSWERS + _OUTPUTS
ROLES = _INPUTS + _ANSWERS
_ONLY_AS_EXTENSIONS = ("sol", "res", "ok", "gabarito", "ent", "sai", "exp")
_TEXT = (".txt", ".dat")
_SAMPLES = lazy_pattern(r"(samples?|examples?|exemplos?)")
_LETTERS = lazy_pattern(r"[a-z]+")
_NUMBERED = lazy_pattern(r"(.*\.)([io])(\d+)")
_SWAPS = (("input", "output"), ("entrada", "saida"), ("in", "out"), ("in", "sol"), (".i", ".o"))
_KEYS = 3  # for each file
_ROLE_MARK = "/"  # stands where the word for the file's role was


class TestPair(Struct, frozen=True):
    """The input and the answer of one test."""

    folders: tuple[str, ...]  # Without those, such as input/, that only tell a file's role.
    input: str
    answer: str


class Pairing(Struct, frozen=True, kw_only=True):
    """A folder's files, sorted into tests and the rest."""

    pairs: list[TestPair]
    lone_inputs: list[str]
    lone_answers: list[str]
    extra_answers: list[tuple[str, TestPair]]  # The further answers of tests that have several.
    others: list[str]


class _File(Struct, frozen=True):
    """An input or an answer. Two make a pair if they agree in `folders` and in a key."""

    path: str
    folders: tuple[str, ...]
    role: str  # One of ROLES.
    keys: tuple[str, ...]  # Forms of its name, the surest first.


def natural(text: str) -> list[tuple[str, int, str]]:
    """Return a sort key by which 2 comes before 10."""
    pieces = re.findall(r"(\D*)0*(\d*?)(?=\D|$)", text.lower(), re.ASCII)
    return [*((words, len(digits), digits) for words, digits in pieces), ("", -1, text)]


def is_sample_folder(name: str) -> bool:
    return bool(_SAMPLES.fullmatch(folded(name)))


def may_be_program_output(pair: TestPair) -> bool:
    """Tell an answer named like any program's output, as 1.out, from one named as the jury's."""
    own = set(_LETTERS.findall(folded(pair.answer))) - set(_LETTERS.findall(folded(pair.input)))
    return own.isdisjoint(_JURY_ANSWERS)


def pair_up(given: Iterable[str]) -> Pairing:
    """Pair each input with its answer, and sort out the files that are left."""
    paths = sorted(given)
    mirrored = _with_both_roles(paths)
    known = {path: file for path in paths if (file := _classified(path, mirrored))}
    known |= _by_swapping_words([path for path in paths if path not in known])
    inputs = [file for file in known.values() if file.role in _INPUTS]
    answers = sorted(
        (f for f in known.values() if f.role in _ANSWERS), key=lambda f: _ANSWERS.index(f.role)
    )
    pairs, extra_answers = [], []
    for rank in range(_KEYS):
        waiting: dict[object, list[_File]] = {}
        for file in answers:
            waiting.setdefault((file.folders, file.keys[rank]), []).append(file)
        lone = []
        for file in inputs:
            if found := waiting.pop((file.folders, file.keys[rank]), None):
                pairs.append(TestPair(file.folders, file.path, found[0].path))
                extra_answers += [(other.path, pairs[-1]) for other in found[1:]]
            else:
                lone.append(file)
        inputs, answers = lone, [file for left in waiting.values() for file in left]
    others = {path: None for path in paths if path not in known}
    for pair in _by_their_stems(others, inputs, answers):
        pairs.append(pair)
        for path in (pair.input, pair.answer):
            others.pop(path, None)
    paired = {path for pair in pairs for path in (pair.input, pair.answer)}
    pairs.sort(
        key=lambda pair: ([*map(natural, pair.folders)], natural(PurePosixPath(pair.input).name))
    )
    return Pairing(
        pairs=pairs,
        lone_inputs=[file.path for file in inputs if file.path not in paired],
        lone_answers=sorted(file.path for file in answers if file.path not in paired),
        extra_answers=extra_answers,
        others=[*others],
    )


def folded(name: str) -> str:
    """Return a name in lower case and without accents."""
    letters = unicodedata.normalize("NFD", name.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _is_role(folder: str) -> bool:
    return folder in ROLES and folder not in _ONLY_AS_EXTENSIONS


def _with_both_roles(paths: list[str]) -> set[tuple[str, ...]]:
    """Return the folders that hold both an input/ and an output/."""
    roles: dict[tuple[str, ...], set[bool]] = {}
    for folders in {tuple(path.split("/")[:-1]) for path in paths}:
        for depth, folder in enumerate(map(folded, folders)):
            if _is_role(folder):
                roles.setdefault(folders[:depth], set()).add(folder in _INPUTS)
    return {above for above, kinds in roles.items() if len(kinds) == 2}


def _classified(path: str, mirrored: set[tuple[str, ...]]) -> _File | None:
    *folders, whole = path.split("/")
    name = folded(whole)
    for ending in _TEXT:
        name = name.removesuffix(ending)
    own_role, key = _role_in(name)
    keys = (whole, key, "_".join(re.findall(r"[^\W_]+", key)))  # The last pairs in1 with 1.sol.
    for depth, folder in reversed(list(enumerate(map(folded, folders)))):
        if not _is_role(folder):
            continue
        # An input in a folder called "answers" is still an input, unless "inputs" is beside that.
        agrees = not own_role or (own_role in _INPUTS) == (folder in _INPUTS)
        if agrees or tuple(folders[:depth]) in mirrored:
            others = (*folders[:depth], *folders[depth + 1 :])
            return None if name.startswith("readme") else _File(path, others, folder, keys)
        break
    return _File(path, tuple(folders), own_role, keys) if own_role else None


def _by_swapping_words(paths: list[str]) -> dict[str, _File]:
    """Classify names such as entradaA and saidaA, which tell their roles only as a pair."""
    unpaired, found = {folded(path): path for path in paths}, {}
    for plain, path in unpaired.items():
        above, slash, name = plain.rpartition("/")
        extension = PurePosixPath(name).suffix
        if extension[1:].isalpha() and extension not in _TEXT:
            continue
        twins = (
            above + slash + name[: at.start()] + answer + name[at.end() :]
            for given, answer in _SWAPS
            for at in re.finditer(re.escape(given), name)
        )
        if twin := next(filter(None, map(unpaired.get, twins)), None):
            for file, role in ((path, "in"), (twin, "out")):
                found[file] = _File(file, tuple(path.split("/")[:-1]), role, (path,) * _KEYS)
    return found


def _by_their_stems(
    others: Collection[str], inputs: list[_File], answers: list[_File]
) -> list[TestPair]:
    """Pair what is left where one name says nothing: 01 with 01.a, and 1.txt with 1.out."""
    polygon = {path[:-2]: path for path in others if path.lower().endswith(".a")}
    found = {file.path: polygon.get(file.path.rpartition(".")[0]) for file in inputs}
    by_stem = {file.path.rpartition(".")[0]: file.path for file in reversed(answers)}
    for path in others:
        stem = path.rpartition(".")[0] if path.lower().endswith(_TEXT) else path
        # A program that was compiled beside its output has no digit in its name, as a rule.
        is_a_test = stem != path or re.search(r"\d[^/]*$", path)
        found[path] = polygon.get(stem) or (by_stem.get(stem) if is_a_test else None)
    return [
        TestPair(tuple(given.split("/")[:-1]), given, answer)
        for given, answer in found.items()
        if answer
    ]


def _role_in(name: str) -> tuple[str, str]:
    """Return the word that tells the file's role, if any, and the name around it."""
    if found := _NUMBERED.fullmatch(name):
        return "in" if found[2] == "i" else "out", f"{found[1]}{_ROLE_MARK}{found[3]}"
    words = list(_LETTERS.finditer(name))
    extension = name.rpartition(".")[2] if "." in name else ""
    for word in reversed(words):
        last = word is words[-1] and name[: word.start()].endswith(".")
        if extension[:1].isalpha() and not last:
            break  # input.py is a program.
        if word[0] in ROLES and (
            last or word[0] not in _ONLY_AS_EXTENSIONS or name[word.end() :].isdigit()
        ):
            return word[0], name[: word.start()] + _ROLE_MARK + name[word.end() :]
    return "", name
