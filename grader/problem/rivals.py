"""What each test's comparison learns from the problem's other tests."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct, structs

import checker
from grader.model.messages import msg
from grader.problem.cases import TestCase
from grader.problem.exercises.solution_folder import solution_files
from grader.problem.groups import Suite
from grader.problem.matching import LEARNT
from grader.problem.package import Problem
from grader.storage.text import clean_text, start_of

_READ_BYTES = 4096  # Of each file. Guessing pays only where answers are short.


class _PublicSurvey(Struct, forbid_unknown_fields=True):
    """The fields of `Matching` that tell no more than the form of the answers."""

    picks: bool = False
    unrounded: bool = False
    fixed: tuple[str, ...] = ()
    farewell: str = ""
    units: tuple[str, ...] = ()
    echo: tuple[int, ...] = ()


def ignores_prompts(case: TestCase) -> bool:
    return case.matching is not None and case.matching.mode in ("words", "numbers")


def with_rivals(suite: Suite, whole: Suite, problem: Problem) -> Suite:
    """Tell the tests that are compared by `words` or `numbers` what the other answers are like.

    `suite` may be only the samples. `whole` has all the tests.
    """
    cases = [*filter(ignores_prompts, whole.cases)]
    if not cases:
        return suite
    tests = {case.name: (_start(case.answer), _short_input(case)) for case in cases}
    exercise = problem.exercise
    solved = {test.name for test in exercise.tests if test.output is None} if exercise else ()
    learnt = checker.survey(
        [test for name, test in tests.items() if name in solved],
        written=[test for name, test in tests.items() if name not in solved],
        source=_solution_text(problem),
    )

    if exercise and (node := exercise.settings[LEARNT]):
        try:
            learnt |= structs.asdict(msgspec.json.decode(node.text(), type=_PublicSurvey))
        except ValueError:
            raise node.error(msg("only 'grader fetch' writes this key. Remove it.")) from None

    def told(case: TestCase) -> TestCase:
        if not (case.matching and ignores_prompts(case)):
            return case
        matching = structs.replace(case.matching, **learnt)
        return structs.replace(case, matching=matching)

    groups = (structs.replace(each, cases=tuple(map(told, each.cases))) for each in suite.groups)
    return structs.replace(suite, groups=tuple(groups))


def public_survey(samples: Sequence[TestCase]) -> tuple[str, bool]:
    """Spell the value of LEARNT for a copy that has only these examples. Tell also whether the
    other answers, which it cannot be given, might fail an output that it accepts."""
    if not (cases := [*filter(ignores_prompts, samples)]) or not (known := cases[0].matching):
        return "", False
    tests = [(_start(case.answer), _short_input(case)) for case in cases]
    has_short = any(given is not None for _, given in tests)  # It then has all the fixed words.
    public = _PublicSurvey(
        picks=known.picks,
        unrounded=known.unrounded,
        fixed=known.fixed if has_short else (),
        farewell=known.farewell,
        units=tuple(e for e in known.units if any(e in answer for answer, _ in tests)),
        echo=known.echo,
    )
    shown = checker.survey([], written=tests)["rivals"]
    secret = [each for each in known.rivals if each not in shown]
    wordings = {_wording(each) for each in secret} - {_wording(each) for each in shown} - {""}
    has_tenths = any(re.search(r"\d[.,]\d(?!\d)", answer) for answer, _ in tests)
    is_finer = not known.unrounded and any(re.search(r"\d[.,]\d\d", each) for each in secret)
    return msgspec.json.encode(public).decode(), bool(wordings) or (has_tenths and is_finer)


def _wording(rival: str) -> str:
    return " ".join(re.findall(r"[^\W\d]+", rival))


def _solution_text(problem: Problem) -> str:
    if not (problem.exercise and (solution := problem.exercise.solution)):
        return ""
    files = solution_files(problem.folder / "submissions/accepted" / solution.name)
    return "\n".join(map(clean_text, files.values()))


def _short_input(case: TestCase) -> str | None:
    is_short = all(Path(path).stat().st_size <= _READ_BYTES for path in (case.answer, case.input))
    return _start(case.input) if is_short else None


def _start(path: str) -> str:
    """Read a file's first whole lines."""
    with open(path, "rb") as file:
        data = file.read(_READ_BYTES + 1)
    text = clean_text(start_of(data, _READ_BYTES))
    return text.rpartition("\n")[0] if len(data) > _READ_BYTES else text
