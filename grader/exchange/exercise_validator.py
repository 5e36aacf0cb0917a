"""The output validator of an exercise that is not compared by plain tokens."""

import json
from collections.abc import Iterator, Sequence

from msgspec import structs

import checker
from grader.exchange.bundle import Bundle
from grader.exchange.parts import cannot_hold, script, under
from grader.model.messages import Message, msg, verbatim
from grader.problem.cases import TestCase
from grader.problem.groups import Suite
from grader.problem.matching import MODES, TOKENS, Matching
from grader.storage.text import clean_digest

_IN_THE_LIBRARY = (*MODES, "regex")
_FIELDS = ("mode", *checker.Expected._fields[2:])


def with_validator(suite: Suite, format_name: str) -> tuple[Suite, Bundle | None]:
    """Return any validator that the tests need, and the tests with their flags for it."""
    if not any(case.matching for case in suite.cases):
        return suite, None
    numbers: dict[Matching, str] = {}
    for case in suite.cases:
        if (matching := _matching(case)).mode not in _IN_THE_LIBRARY:
            raise cannot_hold(format_name, verbatim(f"compare: {matching.mode}"))
        numbers.setdefault(matching, str(len(numbers) + 1))

    def flagged(case: TestCase) -> TestCase:
        flags = (numbers[_matching(case)],) if len(numbers) > 1 else ()
        return structs.replace(case, output_args=flags)

    groups = (structs.replace(g, cases=tuple(map(flagged, g.cases))) for g in suite.groups)
    comparisons = {n: {key: getattr(each, key) for key in _FIELDS} for each, n in numbers.items()}
    files = {
        "validate.py": script("exercise_validator.py.txt").encode(),
        "comparisons.json": json.dumps(comparisons, indent=2).encode(),
    }
    validator = Bundle(files=files, lost=tuple(_changes(suite.cases)))
    return structs.replace(suite, groups=tuple(groups)), under("output_validator", validator)


def _matching(case: TestCase) -> Matching:
    return case.matching or Matching(mode=TOKENS)


def require_distinct_files(cases: Sequence[TestCase], format_name: str) -> None:
    """Refuse tests that differ only in their flags: on DOMjudge, a test is known by its files."""
    seen: dict[tuple[str, str], TestCase] = {}
    for case in cases:
        first = seen.setdefault((clean_digest(case.input), clean_digest(case.answer)), case)
        if first.matching != case.matching:
            what = msg(
                "tests that differ only in their comparison, as {first} and {second} do",
                first=first.name,
                second=case.name,
            )
            raise cannot_hold(format_name, what)


def _changes(cases: Sequence[TestCase]) -> Iterator[Message]:
    if any(_matching(case).mode in ("words", "numbers") for case in cases):
        yield msg(
            "Other judges do not see when a program reads, so some prompts, such as those with a "
            "number, fail there. Tell students to print none."
        )
    if any(case.is_sample and _matching(case).patterns for case in cases):
        yield msg("An example with 'regex' is shown with no output.")
