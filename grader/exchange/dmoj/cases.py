"""The tests and batches of init.yml, with their points."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count

from msgspec import Struct

from grader.exchange.dmoj.config import Scope
from grader.exchange.dmoj.files import DmojFiles
from grader.exchange.dmoj.matched_cases import matched_cases
from grader.exchange.importing.draft import ImportSource
from grader.exchange.importing.scored_groups import require_few_tests
from grader.exchange.importing.typed_yaml import TypedNode
from grader.model.messages import msg


class DmojCase(Struct, frozen=True):
    scope: Scope
    points: Fraction
    number: int  # From 1, in the order in which they are run.
    position: int  # This and the next are as a checker is told them: pretests come last.
    batch: int


class DmojItem(Struct, frozen=True):
    """A batch, or tests that are in none."""

    cases: tuple[DmojCase, ...]
    is_batch: bool
    dependencies: tuple[TypedNode, ...] = ()


def read_items(origin: ImportSource, top: Scope, files: DmojFiles) -> list[DmojItem]:
    """List them in the order in which they are run: the pretests first."""
    listed, pretests = top["test_cases"], top["pretest_test_cases"].items()
    tests = listed.items() if isinstance(listed.value, list) else matched_cases(origin, top, files)
    if not tests:
        raise listed.error(msg("there are no tests. List them under 'test_cases'."))
    early, late = (sum(len(each["batched"].items()) or 1 for each in p) for p in (pretests, tests))
    require_few_tests(top.own.node.path, early + late)
    positions, batches = count(), count(1)

    def item(entry: TypedNode, numbers: Iterator[int], *, is_pretest: bool) -> DmojItem:
        scope = top.inner(entry)
        if "batched" not in entry:
            # DMOJ takes away a pretest's points, but not those of the tests in a batch.
            points = Fraction() if is_pretest else _points(scope)
            return DmojItem((DmojCase(scope, points, next(numbers), next(positions), 0),), False)
        batch = next(batches)
        cases = tuple(
            DmojCase(each, _points(each), next(numbers), next(positions), batch)
            for each in _members(scope)
        )
        return DmojItem(cases, True, tuple(scope["dependencies"].items()))

    first, later = count(1), count(early + 1)
    main = [item(entry, later, is_pretest=False) for entry in tests]
    return [item(entry, first, is_pretest=True) for entry in pretests] + main


def _members(batch: Scope) -> list[Scope]:
    members = [*map(batch.inner, batch.own["batched"].items())]
    if not members:
        raise batch.own.error(msg("this subtask has no tests. Give it some, or remove it."))
    for member in members:
        if "batched" in member.own:
            raise member.own.error(msg("a batch cannot hold another. Move it up."))
        if _points(member) != _points(members[0]):
            cause = msg("the tests of this batch differ in points. Give points only to the batch.")
            raise member.own.error(cause)
    return members


def _points(scope: Scope) -> Fraction:
    is_stated = any("points" in layer for layer in scope.layers)
    return scope["points"].points() if is_stated else Fraction(1)
