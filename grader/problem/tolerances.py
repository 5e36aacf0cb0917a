"""Refusing a tolerance under which nearly any number is right, as when 1e6 is typed for 1e-6."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path, PurePosixPath

from grader.model.errors import InputError, file_error
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.problem.cases import GROUP_FILE, LEGACY_GROUP_FILE, TestCase, TestFiles
from grader.problem.constants import with_constants
from grader.problem.package import Problem
from grader.storage.text import clean_chunks
from grader.storage.yamlfile import read_yaml

# The default comparison's flags, and the options that validators are given for the same end.
_NAME = lazy_pattern(
    r"-*(?:float_)?(?:(rel|abs)[a-z]*[_-])?(?:tolerance|tolerancia|tol|eps|epsilon)", re.IGNORECASE
)
_NUMBER = lazy_pattern(rb"(?<!\S)[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?!\S)")
_MAX_RELATIVE = 0.5
_LARGE = 1  # From here on, an absolute tolerance must be small beside most of the answers.
_MAX_WITH_DECIMALS = 10
_SHARE_WITH_DECIMALS = 0.01  # of the median answer. A 2 may have been meant as two decimal places.
_NUMBERS_PER_TEST = 200


def refuse_loose_tolerances(
    problem: Problem, data: TestFiles, cases: Sequence[TestCase], *, by_answers: bool
) -> None:
    """Refuse a tolerance that is too large. `by_answers` also compares it with the answers, and
    needs all of the problem's tests."""
    by_args: dict[tuple[str, ...], list[TestCase]] = {}
    for case in cases:
        by_args.setdefault(case.output_args, []).append(case)
    for args, sharing in by_args.items():
        words = [word for arg in args for word in arg.split("=", 1)]
        for name, typed in pairwise(words):
            found = _NAME.fullmatch(name)
            if not (found and _NUMBER.fullmatch(typed.encode())):
                continue
            kind, value = (found[1] or "").lower(), float(typed)
            why = None
            if (kind == "rel" or name == "float_tolerance") and value > _MAX_RELATIVE:
                why = msg("as a relative error, it allows more than half of the answer")
            elif kind != "rel" and by_answers and (value >= _LARGE or name.startswith("float_")):
                why = _against_answers(value, sharing)
            if why:
                cause = msg(
                    "the tolerance '{name} {value}' accepts nearly anything: {why}. Make it "
                    "smaller. One millionth is written 1e-6.",
                    name=name,
                    value=typed,
                    why=why,
                )
                raise _error_where_written(problem, data, sharing[0], typed, cause)


def _against_answers(tolerance: float, cases: Sequence[TestCase]) -> Message | None:
    if tolerance < _LARGE and any(abs(number) > tolerance for number in _numbers(cases)):
        return None  # The usual case, which the first answer settles.
    numbers = list(_numbers(cases))
    if not numbers:
        return None
    if 2 * sum(abs(number) <= tolerance for number in numbers) > len(numbers):
        return msg("0 would pass for most numbers in the answers")
    if 0 < max(numbers) - min(numbers) <= tolerance:
        return msg("one number would pass for all those in the answers")
    from statistics import median  # It is slow to load, and few problems come this far.

    most = min(_MAX_WITH_DECIMALS, _SHARE_WITH_DECIMALS * median(map(abs, numbers)))
    if tolerance > max(_LARGE, most) and not all(map(float.is_integer, numbers)):
        return msg("the answers have decimal places, which it would not check")
    return None


def _numbers(cases: Sequence[TestCase]) -> Iterator[float]:
    """Yield the first numbers of each answer, except zeros: any tolerance exceeds those."""
    for case in cases:
        start = next(clean_chunks(case.answer), b"")
        for found in islice(_NUMBER.finditer(start), _NUMBERS_PER_TEST):
            if (number := float(found[0])) and math.isfinite(number):
                yield number


def _error_where_written(
    problem: Problem, data: TestFiles, case: TestCase, typed: str, cause: Message
) -> InputError:
    """Name the nearest of the test's settings that holds this number."""
    names = [f"{case.name}.yaml"] + [
        str(folder / file)
        for folder in PurePosixPath(case.name).parents
        for file in (GROUP_FILE, LEGACY_GROUP_FILE)
    ]
    names.append(f"secret/{GROUP_FILE}")  # The samples may have taken it from there.
    files = (
        data.planned.get(n) or read_yaml(Path(data.files[n])) for n in names if n in data.files
    )
    for settings in (*files, problem.yaml):
        for key in ("output_validator_args", "output_validator_flags", "validator_flags"):
            if typed in with_constants(repr(settings[key].plain()), problem.constants):
                return settings[key].error(cause)
    return file_error(problem.folder, cause)
