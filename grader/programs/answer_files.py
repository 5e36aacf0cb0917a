"""Files of answers, read as a submission to a submit-answer problem."""

from collections.abc import Mapping
from pathlib import Path

from grader.languages.projects.selection import is_never_own
from grader.languages.submission import Submission
from grader.model.errors import AmbiguousProjectError, file_error
from grader.model.language import ANSWERS
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.problem.answer_names import ANSWER_ENDING, match_answers
from grader.problem.cases import SECRET
from grader.storage.text import clean_text, path_text

MAX_ANSWERS_MIB = 256  # All the files together. Each is held to the output limit as it is judged.
_STRAYS_NAMED = 5


def read_answers(
    path: Path, given: Mapping[str, bytes], tests: Mapping[str, str], problem: str
) -> Submission:
    """Return the files that answer a test, each under that test's name. No other file is read.

    `tests` and `problem` are as in `match_answers`. Raises AmbiguousProjectError if a file's test,
    or a test's file, is in doubt, and InputError if there is no answer or they are too large.
    """
    answers, strays = answers_by_test(path, given, tests, problem)
    if not answers:
        example = next(test for test in tests if test.startswith(SECRET))
        cause = msg(
            "this problem takes answers, not a program, and no file here is named as a test is. "
            "Hand in one file for each test, such as {name}.out",
            name=example.removeprefix(f"{SECRET}/"),
        )
        raise file_error(path, cause)
    files = {test + ANSWER_ENDING: answers[test] for test in sorted(answers)}
    return as_answers(path, files, tuple(strays[:_STRAYS_NAMED]))


def answers_by_test(
    path: Path, given: Mapping[str, bytes], tests: Mapping[str, str], problem: str
) -> tuple[dict[str, bytes], list[str]]:
    """Return each test's answer, and the files that are named like answers but fit no test."""
    clean = {path_text(name).replace("\\", "/").removeprefix("./"): name for name in given}
    names = {n: old for n, old in clean.items() if not any(map(is_never_own, n.split("/")))}
    match = match_answers(sorted(names), tests, problem)
    if match.doubt:
        raise AmbiguousProjectError(file_error(path, match.doubt).message)
    contents, left = {}, MAX_ANSWERS_MIB * MIB
    for name in sorted({name for found in match.by_test.values() for name in found}):
        contents[name] = given[names[name]]
        if (left := left - len(contents[name])) < 0:
            cause = msg("the answers pass the limit of {size} MiB in all.", size=MAX_ANSWERS_MIB)
            raise file_error(path, cause)
    for test, (first, *others) in match.by_test.items():
        for other in others:
            if clean_text(contents[other]).rstrip() != clean_text(contents[first]).rstrip():
                cause = msg(
                    "'{one}' and '{other}' are different answers to {test}. Keep one.",
                    one=first,
                    other=other,
                    test=test,
                )
                raise AmbiguousProjectError(file_error(path, cause).message)
    return {test: contents[found[0]] for test, found in match.by_test.items()}, match.strays


def as_answers(path: Path, files: dict[str, bytes], strays: tuple[str, ...] = ()) -> Submission:
    entry = next(iter(files))
    return Submission(
        files=files, entry=entry, language=ANSWERS, path=path, folder=path, left_out=strays
    )
