"""Refusing secrets in include/, which every submission can read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.problem.cases import TestCase
from grader.problem.package import Problem
from grader.problem.pairing import folded
from grader.storage.text import clean_text

_SAYS_SECRET = lazy_pattern(
    r"(?<![a-z])(ans|answers?|out|outputs?|expected|secret[ao]?s?|gabarito|respostas?|saidas?|"
    r"esperad[ao]s?|tests?|testes?)(?![a-z])"
)
_WORD = lazy_pattern(r"-?\w+(?:\.\d+)?")
_MIN_LENGTH = 16  # characters. Shorter texts may be equal by coincidence.
_MAX_GROWTH = 4  # How many times larger a copy may be than its original, in another encoding.


def refuse_included_secrets(problem: Problem, cases: Sequence[TestCase]) -> None:
    """Refuse an included file that is a copy of secret tests, or of an accepted solution."""
    included = {
        f"{folder}/{name}": data
        for folder, files in problem.included.files.items()
        for name, data in files.items()
    }
    if not included:
        return
    max_bytes = _MAX_GROWTH * max(map(len, included.values())) + _MIN_LENGTH

    def text_of(path: str | Path) -> str:
        return _words(Path(path).read_bytes()) if os.path.getsize(path) <= max_bytes else ""

    samples = [case for case in cases if case.is_sample]
    secret = [case for case in cases if not case.is_sample]
    shown = {text_of(path) for case in samples for path in (case.input, case.answer)}
    answers = {case.answer: text_of(case.answer) for case in secret}
    originals = {case.input: text_of(case.input) for case in secret} | answers
    originals |= {
        str(path): text_of(path)
        for path in problem.folder.glob("submissions/accepted/*.*")
        if path.is_file()
    }
    by_text = {text: path for path, text in originals.items() if text and text not in shown}
    hidden = {path: text for path, text in answers.items() if text in by_text}
    for name, data in included.items():
        for original in _copied(name, _words(data), by_text, hidden):
            raise InputError(
                msg(
                    "{path} gives away {original}: any submission can read the files in include/. "
                    "Remove it. A driver should print what the student's code returns, and leave "
                    "the checking to the test's answer.",
                    path=problem.folder / "include" / name,
                    original=os.path.relpath(original, problem.folder),
                )
            )


def _copied(
    name: str, text: str, by_text: dict[str, str], answers: dict[str, str]
) -> Iterator[str]:
    """Yield the secrets that a file copies. A short text counts only under a name like "ans"."""
    has_secret_name = bool(_SAYS_SECRET.search(folded(name.partition("/")[2])))
    if text in by_text and (has_secret_name or len(text) >= _MIN_LENGTH):
        yield by_text[text]
    distinct = set(answers.values())
    # A table of all the answers, as opposed to a long list of words that merely has them too.
    is_table = len(distinct) > 1 and len(text) >= _MIN_LENGTH
    is_table &= _MAX_GROWTH * sum(map(len, answers.values())) >= len(text)
    is_code = name.endswith((".py", ".c", ".cpp", ".h", ".java", ".js"))
    is_suspect = has_secret_name and (not is_code or sum(map(len, distinct)) >= _MIN_LENGTH)
    if (is_suspect or is_table) and all(f" {each} " in f" {text} " for each in distinct):
        yield from answers


def _words(data: bytes) -> str:
    """Return the words and numbers alone, so that [3, 42] in a program is also 3 and 42."""
    return " ".join(_WORD.findall(clean_text(data)))
