"""Laying out data/secret from groups whose points need not be whole numbers."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from msgspec import Struct

from grader.exchange.importing.draft import Draft
from grader.model.errors import file_error
from grader.model.messages import msg

PASS_FAIL = "pass-fail"
MAX_TESTS = 20_000  # A test counts once for each group that has it.
_SCALES = (1, 10, 100, 1000)
_EXACT_ENOUGH = Fraction(1, 10_000)  # As when three tests are worth 33.33333 each.
_MAX_SCORE = 10**9


class GroupedTest(Struct, frozen=True):
    name: str
    input: Path
    answer: Path
    args: tuple[str, ...] = ()  # For the output validator.


class ScoredGroup(Struct, frozen=True, kw_only=True):
    name: str
    tests: tuple[GroupedTest, ...]
    points: Fraction = Fraction()
    aggregation: str = PASS_FAIL
    requires: tuple[int, ...] = ()  # Earlier groups, by their places in the list.


def require_few_tests(source: Path, count: int) -> None:
    if count > MAX_TESTS:
        cause = msg("it has more than {limit} tests. Split the problem.", limit=MAX_TESTS)
        raise file_error(source, cause)


def add_groups(draft: Draft, groups: Sequence[ScoredGroup], source: Path) -> None:
    """Add the tests and their groups' settings. `source` is the file that gave the points."""

    def is_whole(points: Fraction) -> bool:
        return abs(points - round(points)) <= min(_EXACT_ENOUGH, points)

    fitting = (s for s in _SCALES if all(is_whole(group.points * s) for group in groups))
    scale = next(fitting, _SCALES[-1])
    total = sum(round(group.points * scale) for group in groups)
    if not 0 < total <= _MAX_SCORE:
        cause = msg("the tests are worth {points} points in all. Mend their points.", points=total)
        raise file_error(source, cause)
    folders = add_tests(draft, groups, source)
    for folder, group in zip(folders, groups, strict=True):
        settings: dict[str, object] = {
            "max_score": round(group.points * scale),
            "score_aggregation": group.aggregation,
        }
        if group.requires:
            settings["require_pass"] = [folders[place] for place in group.requires]
        _add_settings(draft, folder, group, settings)
    draft.add_settings("secret/test_group", {"max_score": total})
    if scale > 1:
        draft.lost.append(
            msg("A group must be worth a whole number, so points count {scale} times.", scale=scale)
        )
    if rounded := [
        folders[n] for n, group in enumerate(groups) if not is_whole(group.points * scale)
    ]:
        draft.lost.append(msg("The points of {names} were rounded.", names=", ".join(rounded)))


def add_tests(draft: Draft, groups: Sequence[ScoredGroup], source: Path) -> list[str]:
    """Add each group's tests, a repeated one as links. Return the groups' folders."""
    require_few_tests(source, sum(len(group.tests) for group in groups))
    width = max(2, len(str(len(groups))))
    folders = [f"secret/{number:0{width}}-{g.name}" for number, g in enumerate(groups, 1)]
    first_names: dict[tuple[Path, Path], str] = {}
    for folder, group in zip(folders, groups, strict=True):
        for test in group.tests:
            name = f"{folder}/{test.name}"
            first = first_names.setdefault((test.input, test.answer), name)
            draft.add_test(name, test.input, test.answer, first=first)
    return folders


def _add_settings(
    draft: Draft, folder: str, group: ScoredGroup, settings: dict[str, object]
) -> None:
    def with_args(test: GroupedTest) -> dict[str, object]:
        return {"output_validator_args": list(test.args)} if test.args else {}

    if len({test.args for test in group.tests}) == 1:
        settings |= with_args(group.tests[0])
    else:
        for test in group.tests:
            draft.add_settings(f"{folder}/{test.name}", with_args(test))
    draft.add_settings(f"{folder}/test_group", settings)
