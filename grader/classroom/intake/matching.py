"""Finds which problem the name of a file or a folder refers to."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache

from msgspec import Struct

from grader.grading.students import plain_name
from grader.model.patterns import lazy_pattern
from grader.problem.package import Problem
from grader.workspace.lists import exercises_in

EXERCISE = (
    "q|p|ex|exe|exer|exerc|exercicio|exercise|questao|question|prob|problema|problem|task|tarefa"
)
_FILLER = (
    f"{EXERCISE}|v|versao|version|final|main|sol|solucao|solution|resposta|answer|programa|program"
    "|prog|codigo|code|source|src|teste|test|testes|tests|copia|copy|rascunho|draft|novo|new|old"
    "|antigo|corrigido|fixed|trabalho|lista|prova|atividade|homework|hw|lab|entrega|untitled"
    "|readme|leiame|enunciado|statement|relatorio|report|projeto|project|arquivo|file|app|index"
    "|gabarito|template"
)
_LINKING = lazy_pattern("[aoe]|[ao]s|d[aeo]|d[ao]s|em|n[ao]|uma?|the|of|and|an|in")
_ALIKE = 0.8
_SHORTEST_GUESS = 4


class Fit(IntEnum):
    EXACT = 0
    MISSPELT = 1
    PARTIAL = 2


class Word(Struct, frozen=True):
    """A word of a name, without accents, case or leading zeros."""

    plain: str
    start: int  # index in the original text
    end: int


class Mention(Struct, frozen=True):
    """A run of words that refers to a problem."""

    problem: str
    fit: Fit
    first: int  # index of a word
    last: int  # inclusive


def words_in(text: str) -> list[Word]:
    """Split at punctuation, digits and capitals: `AnaEstojo_02` is ana, estojo and 2."""
    words = []
    for run in re.finditer(r"\d+|[^\W\d_]+", text):
        cuts = [
            at
            for at in range(run.start() + 1, run.end())
            if text[at].isupper() and text[at - 1].islower()
        ]
        for start, end in zip([run.start(), *cuts], [*cuts, run.end()], strict=True):
            word = text[start:end]
            plain = word.lower() if word.isascii() else plain_name(word)
            words.append(Word(plain.lstrip("0") or "0", start, end))
    return words


@lru_cache(maxsize=1024)
def plain_words(text: str) -> tuple[str, ...]:
    return tuple(word.plain for word in words_in(text))


def is_filler(word: str) -> bool:
    return bool(re.fullmatch(_FILLER, word))


@lru_cache(maxsize=1024)
def stem_of(name: str) -> str:
    """Take off a file's extension, and also the `.txt` that Notepad adds after it."""
    return re.sub(r"(?i)(?<=.)\.[a-z][a-z0-9+]{0,4}(\.txt)?$|\.7z$", "", name.strip())


class NameMatcher:
    def __init__(self, problems: Sequence[Problem]) -> None:
        self.names = [problem.name for problem in problems]
        self._whole: dict[str, set[str]] = {}  # problems, by a whole name or title
        self._pieces: dict[str, set[str]] = {}  # problems, by one distinctive word or number
        for problem in problems:
            for words in map(plain_words, (problem.name, *problem.titles.values())):
                telling = [word for word in words if not _LINKING.fullmatch(word)]
                for form in filter(None, (_joined(words), _joined(telling))):
                    self._whole.setdefault(form, set()).add(problem.name)
                for piece in filter(None, (*filter(_is_telling, telling), _numbered(words))):
                    self._pieces.setdefault(piece, set()).add(problem.name)
        if not any(piece.startswith("#") for piece in self._pieces):
            for name, number in _numbers_in_list(problems).items():
                self._pieces.setdefault(f"#{number}", set()).add(name)
        for name in self.names:  # A problem's own name outranks another's title.
            own = _joined(plain_words(name))
            self._whole[own] = {n for n in self.names if _joined(plain_words(n)) == own}
        self._modules = [(name, each.name) for each in problems for name in _modules_of(each)]
        self._longest = max(map(len, self._whole), default=0)
        self._guess = cache(self._guessed)
        self.mentions = cache(self._mentions)

    def is_problem(self, text: str) -> bool:
        """Tell whether the text names a problem, and says nothing else."""
        words = plain_words(text)
        return any(
            each.fit is Fit.EXACT and _only_filler((*words[: each.first], *words[each.last + 1 :]))
            for each in self.mentions(words)
        )

    def problem_of(self, names: Sequence[str], student: str) -> str | None:
        """Return the one problem meant by `names`: the file's, then its folders', nearest first."""
        own = plain_words(student)
        guess: set[str] = set()
        for name in names:
            mentions = self.mentions(_without(plain_words(name), own))
            found = {each.problem for each in mentions}
            if len(found) == 1 and mentions[0].fit is Fit.EXACT:
                return found.pop() if not guess or found <= guess else None
            guess = guess or found
        return guess.pop() if len(guess) == 1 else None

    def problem_of_module(self, file_name: str) -> str | None:
        """Return the one problem whose tests call a module of this name."""
        found = {problem for name, problem in self._modules if name == file_name.lower()}
        return found.pop() if len(found) == 1 else None

    def sure_problem(self, names: Sequence[str], student: str) -> str | None:
        """Return the problem of a file that cannot be tried on samples. The name must say the
        problem and nothing else: `ex1-3.rar` may hold three exercises."""
        for name in names:
            words = _without(plain_words(name), plain_words(student))
            if mentions := self.mentions(words):
                first = mentions[0]
                rest = (*words[: first.first], *words[first.last + 1 :])
                is_sure = first.fit is Fit.EXACT and all(map(is_filler, rest))
                return first.problem if is_sure and len(mentions) == 1 else None
        return None

    def _mentions(self, words: tuple[str, ...]) -> list[Mention]:
        """Return the mentions that fit best. `soma2` is no mention of `soma`, if both exist."""
        exact = []
        for first in range(len(words)):
            for last in range(first, len(words)):
                if len(run := _joined(words[first : last + 1])) > self._longest:
                    break
                rest = (*words[:first], *words[last + 1 :])
                if run in self._whole and (len(run) > 1 or _is_label(words, first, rest)):
                    exact += [Mention(name, Fit.EXACT, first, last) for name in self._whole[run]]
        if exact:
            return [
                each
                for each in exact
                if not any(
                    other.first <= each.first
                    and each.last <= other.last
                    and other.last - other.first > each.last - each.first
                    for other in exact
                )
            ]
        runs = enumerate(map(self._guess, words))
        guesses = [Mention(name, fit, at, at) for at, found in runs for name, fit in found]
        if not guesses and len(words) > 1:
            whole = self._guess("".join(words))
            guesses = [
                Mention(n, fit, 0, len(words) - 1) for n, fit in whole if fit is Fit.MISSPELT
            ]
        guesses += [
            Mention(name, Fit.PARTIAL, 0, len(words) - 1)
            for name in self._pieces.get(_numbered(words), ())
        ]
        best = min((each.fit for each in guesses), default=None)
        return [each for each in guesses if each.fit is best]

    def _guessed(self, word: str) -> list[tuple[str, Fit]]:
        if len(word) < _SHORTEST_GUESS or word.isdigit() or is_filler(word):
            return []
        digits = re.findall(r"\d+", word)
        forms = [
            form
            for form in self._whole
            if len(form) >= _SHORTEST_GUESS and re.findall(r"\d+", form) == digits
        ]
        glued = [form for form in forms if len(form) > _SHORTEST_GUESS and form in word]
        if near := glued or _close_to(word, forms):
            return [(name, Fit.MISSPELT) for form in near for name in self._whole[form]]
        begun = (name for form in forms if form.startswith(word) for name in self._whole[form])
        return [(name, Fit.PARTIAL) for name in {*begun, *self._pieces.get(word, ())}]


def _close_to(word: str, forms: list[str]) -> list[str]:
    import difflib

    return difflib.get_close_matches(word, forms, cutoff=_ALIKE)


def is_another_exercise(name: str, problems: Sequence[str]) -> bool:
    """Tell whether a name differs from the problems' only in its number: ex3 beside ex1 and ex2."""

    def shape(text: str) -> tuple[str, ...]:
        return tuple("#" if word.isdigit() else word for word in plain_words(text))

    return (
        {*map(shape, problems)} == {shape(name)}
        and shape(name).count("#") == 1
        and plain_words(name) not in map(plain_words, problems)
    )


def _modules_of(problem: Problem) -> list[str]:
    solution = problem.exercise and problem.exercise.solution
    if problem.task.needs_main or not solution or _only_filler(plain_words(solution.stem)):
        return []
    return [solution.name.lower()]


def _numbers_in_list(problems: Sequence[Problem]) -> dict[str, str]:
    """Number the exercises, if the problems are one whole list: `ex2.py` is for the second. Where
    their names begin with numbers, as in `03-soma`, those hold."""
    names, first = [each.name for each in problems], problems[0].exercise if problems else None
    if not first or [*exercises_in(first.settings.path)] != names:
        return {}
    own = {name: words[0] for name in names if (words := plain_words(name)) and words[0].isdigit()}
    return own or {name: str(number) for number, name in enumerate(names, 1)}


def _joined(words: Sequence[str]) -> str:
    """Join words with no spaces, except between numbers: `ex1-2` is not `ex12`."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def _is_telling(word: str) -> bool:
    return len(word) >= _SHORTEST_GUESS and word.isalpha() and not is_filler(word)


def _only_filler(words: Sequence[str]) -> bool:
    return all(is_filler(word) or (word.isdigit() and len(word) < 3) for word in words)


def _is_label(words: tuple[str, ...], at: int, rest: tuple[str, ...]) -> bool:
    """Tell whether a lone letter or digit names a problem. It does in `b`, `questao_b` and
    `1_4732_b`, but not in `soma_a_b`."""
    if at and re.fullmatch(EXERCISE, words[at - 1]):
        return True
    if words[at].isalpha():
        rest = tuple(word for word in rest if not word.isdigit())
    return (not at or not words[at].isdigit()) and _only_filler(rest)


def _numbered(words: Sequence[str]) -> str:
    """Return the exercise's number, if any: `q1`, `ex01` and `Questão 1` all give `#1`."""
    found = re.search(rf"(?:^|\b(?:{EXERCISE}) )(\d+)$|\b(?:{EXERCISE}) (\d+)\b", " ".join(words))
    return f"#{found[1] or found[2]}" if found else ""


def _without(words: tuple[str, ...], own: tuple[str, ...]) -> tuple[str, ...]:
    """Remove the student's name, whole or in part. Canvas runs its parts together."""
    glued = "".join(own)
    for at in range(len(words) if len(own) > 1 else 0):
        if words[at : at + len(own)] == own:
            words = (*words[:at], *words[at + len(own) :])
            break
    return tuple(
        word
        for word in words
        if len(word) < 3
        or word.isdigit()
        or not (word in own or glued.startswith(word) or glued.endswith(word))
    )
