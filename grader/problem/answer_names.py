"""Which test each file of a submit-answer submission is for. Nothing here does input or output."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from msgspec import Struct

from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.problem.cases import SAMPLE, SECRET

ANSWER_ENDING = ".out"  # With a test's whole name, it is how a Submission names its files.
_ENDING = lazy_pattern(r"\.(?:out|ans|txt|sol|res|output|saida)$")
_PREFIX = lazy_pattern(
    r"^(?:(?:output|out|answer|ans|saida|resposta|input|in|entrada|teste?|caso|case)[ ._-]*)+(?=\d)"
    r"|^(?:output|out|answer|ans|saida|resposta|input|in|entrada)[ ._-]+"
)
# An input that was left among the answers.
_INPUT = lazy_pattern(
    r"(?:.*/)?(?:input|entrada|in)[ ._\d-][^/]*(?<!\.out)(?<!\.ans)(?<!\.sol)|.*\.in(?:\.txt)?"
)
_AMONG_INPUTS = lazy_pattern(r"(?:.*/)?(?:in|inputs?|entradas?)/[^/]*")
_ASIDE = lazy_pattern(rf"(?:^|/)(?:{SAMPLE}/|readme|leia-?me|a\.out$)")
_NAMED_AS_AN_ANSWER = lazy_pattern(r".*\.(?:out|ans)(?:\.txt)?|(?:.*/)?(?:output|saida)[^/]*\.txt")


class AnswerMatch(Struct, frozen=True):
    """The files that are meant for each test."""

    by_test: dict[str, list[str]]  # More than one is a clash, unless they hold the same.
    strays: list[str]  # They are named like answers, but for no test.
    doubt: Message | None = None  # A file could be for two tests.


def is_named_as_an_answer(file: str) -> bool:
    is_a_build = file.rpartition("/")[2] == "a.out"
    return bool(_NAMED_AS_AN_ANSWER.fullmatch(_plain(file))) and not is_a_build


def match_answers(files: Iterable[str], tests: Mapping[str, str], problem: str = "") -> AnswerMatch:
    """Match files to tests by name. `tests` gives, by name, a value that a test's copies share.
    A file's name may begin with the `problem`'s."""
    index: dict[tuple[bool, str], list[str]] = {}
    for test in tests:
        stem = _plain(test).rpartition("/")[2]
        for key in ((True, stem), (False, _loose(stem))):
            index.setdefault(key, []).append(test)
    by_test: dict[str, list[str]] = {}
    misplaced: dict[str, list[str]] = {}
    unused = []
    for file in files:
        found = _tests_for(file, tests, index, problem)
        if len({tests[test] for test in found}) > 1:
            other = next(test for test in found if tests[test] != tests[found[0]])
            doubt = msg(
                "'{name}' could be the answer to {one} or to {other}. Name it as the test is, "
                "with its folder, as in {one}.out",
                name=file,
                one=found[0],
                other=other,
            )
            return AnswerMatch({}, [], doubt)
        unused += [] if found else [file]
        for test in found:
            place = misplaced if _is_misplaced(file, test, tests) else by_test
            place.setdefault(test, []).append(file)
    by_test = misplaced | by_test
    secret = [test for test in tests if test.startswith(f"{SECRET}/")]
    outputs = [file for file in unused if _may_be_an_answer(file)]
    if len(secret) == len(outputs) == 1 and not by_test:
        return AnswerMatch({secret[0]: outputs}, [])  # With one test, any name will do.
    shared = {tests[test]: found for test, found in reversed(by_test.items())}
    for_copies = {test: shared[same] for test, same in tests.items() if same in shared}
    by_test = for_copies | by_test
    # While a test lacks its answer, even a file such as quatro.txt may be that.
    suspects = set() if all(test in by_test for test in secret) else set(outputs)
    return AnswerMatch(by_test, [f for f in unused if is_named_as_an_answer(f) or f in suspects])


def _tests_for(
    file: str, tests: Mapping[str, str], index: Mapping[tuple[bool, str], list[str]], problem: str
) -> list[str]:
    """Return the tests that fit a file's name best."""
    if file.endswith(ANSWER_ENDING) and (whole := file.removesuffix(ANSWER_ENDING)) in tests:
        return [whole]
    if _INPUT.fullmatch(name := _plain(file)):
        return []
    *folders, stem = name.split("/")
    stems = [stem]
    while _ENDING.search(stems[-1]):
        stems.append(_ENDING.sub("", stems[-1]))
    stems.append(stems[-1].removesuffix(".in"))
    keys = [*((True, each) for each in stems), (False, _loose(stems[-1]))]
    if _ENDING.search(stem):  # With no ending, mapa2 is rather a compiled program.
        keys.append((False, _loose(stems[-1].removeprefix(_plain(problem)).lstrip(" ._-"))))
    # A sample needs no file, so a name that fits a secret test is for that one.
    parts = [part for part in (SECRET, SAMPLE) if part in folders] or [SECRET, SAMPLE]
    for part in parts:
        fitting = [
            (_shared_folders(folders, test), -rank, test)
            for rank, key in enumerate(keys)
            for test in index.get(key, ())
            if test.startswith(f"{part}/")
        ]
        if fitting:
            best = max(fitting)[:2]
            return [each[2] for each in fitting if each[:2] == best]
    return []


def _may_be_an_answer(file: str) -> bool:
    name = _plain(file)
    return bool(_ENDING.search(name)) and not (_INPUT.fullmatch(name) or _ASIDE.search(name))


def _shared_folders(folders: list[str], test: str) -> int:
    """Count the last folders that a file and a test have in common."""
    pairs = zip(reversed(folders), reversed(_plain(test).split("/")[:-1]), strict=False)
    return [*(ours == theirs for ours, theirs in pairs), False].index(False)


def _is_misplaced(file: str, test: str, tests: Iterable[str]) -> bool:
    """Tell whether a file lies in another group's folder, or may be an input by its folder. It then
    counts only if the test has no other."""
    if _AMONG_INPUTS.fullmatch(_plain(file)) and not is_named_as_an_answer(file):
        return True
    folder = f"/{_plain(file).rpartition('/')[0].rpartition('/')[2]}/"
    return folder not in f"/{_plain(test)}" and any(folder in each.casefold() for each in tests)


def _plain(name: str) -> str:
    """Return a name in lower case, with no accents."""
    return "".join(
        c for c in unicodedata.normalize("NFD", name.casefold()) if not unicodedata.combining(c)
    )


def _loose(stem: str) -> str:
    """Drop a prefix such as output_, and the zeros that pad a number."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", _PREFIX.sub("", stem))
