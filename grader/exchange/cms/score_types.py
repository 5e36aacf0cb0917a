"""Which tests make each subtask, and how its score comes from their outcomes."""

from fractions import Fraction
from itertools import accumulate

from msgspec import Struct

from grader.exchange.cms.gen_file import GenFile
from grader.exchange.cms.task import CmsTask
from grader.exchange.importing.draft import ImportSource
from grader.exchange.importing.name_matching import match_names
from grader.exchange.importing.scored_groups import MAX_TESTS, require_few_tests
from grader.exchange.importing.typed_yaml import TypedNode
from grader.model.errors import file_error
from grader.model.messages import Message, msg
from grader.storage.yamlfile import Node

SUM, MIN, MUL, THRESHOLD = "Sum", "GroupMin", "GroupMul", "GroupThreshold"
_OVERRIDE = ("score_type", "score_type_parameters", "n_input")
_FULL_SCORE = 100
_MAX_OUTCOME = 1e18


class CmsSubtask(Struct, frozen=True):
    points: Fraction
    tests: tuple[int, ...]
    threshold: float = 0


class CmsScoring(Struct, frozen=True):
    kind: str
    count: int  # Of tests.
    subtasks: tuple[CmsSubtask, ...]  # A sum is one subtask.
    notes: tuple[Message, ...] = ()


def codename(number: int) -> str:
    return f"{number:03}"


def read_scoring(origin: ImportSource, task: CmsTask, gen: GenFile | None) -> CmsScoring:
    settings = task.settings
    if all(key in settings for key in _OVERRIDE):
        return _as_stated(origin, settings)
    _refuse_unbuilt(task, gen)
    notes = []
    if "score_type" in settings or "score_type_parameters" in settings:
        note = msg("As in CMS, 'score_type' was ignored: it needs its parameters and 'n_input'.")
        notes.append(note)
    count = (
        _count_in(gen, settings["n_input"]) if gen else settings["n_input"].integer(1, MAX_TESTS)
    )
    if not (gen and gen.subtasks):
        total = settings["total_value"]
        points = total.points() if total.node else Fraction(_FULL_SCORE)
        return CmsScoring(SUM, count, (CmsSubtask(points, tuple(range(count))),), tuple(notes))
    if (found := sum(each.points for each in gen.subtasks)) != _FULL_SCORE:
        cause = msg(
            "the subtasks are worth {points} points. Make them add up to 100.", points=found
        )
        raise file_error(gen.path, cause)
    members = _in_turn([each.count for each in gen.subtasks], count)
    subtasks = tuple(
        CmsSubtask(Fraction(each.points), _checked(tests, each.place))
        for each, tests in zip(gen.subtasks, members, strict=True)
    )
    return CmsScoring(MIN, count, subtasks, tuple(notes))


def _refuse_unbuilt(task: CmsTask, gen: GenFile | None) -> None:
    """Refuse a task whose subtasks task-maker has yet to write in the form that CMS reads."""
    cause = msg("only task-maker reads these subtasks. Run it on the task, and import again.")
    if gen and gen.dependencies:
        raise gen.dependencies[0].error(cause)
    for name in ("gen/cases.gen", "gen/gen.toml"):
        if not gen and (task.folder / name).exists():
            raise file_error(task.folder / name, cause)


def _count_in(gen: GenFile, stated: TypedNode) -> int:
    if not gen.tests:
        raise file_error(gen.path, msg("it lists no tests. Add a line for each."))
    if stated.node and stated.integer(0, MAX_TESTS) != len(gen.tests):
        cause = msg("gen/GEN lists {count} tests. Make 'n_input' agree.", count=len(gen.tests))
        raise stated.error(cause)
    return len(gen.tests)


def _as_stated(origin: ImportSource, settings: TypedNode) -> CmsScoring:
    kind = settings["score_type"].node.choice((SUM, MIN, MUL, THRESHOLD))
    count, given = settings["n_input"].integer(1, MAX_TESTS), settings["score_type_parameters"]
    if kind == SUM:
        return CmsScoring(kind, count, (CmsSubtask(given.points() * count, tuple(range(count))),))
    keys = ("max_score", "testcases", "threshold")[: 3 if kind == THRESHOLD else 2]
    rows = [_fields(row, keys) for row in given.items()]
    require_few_tests(given.node.path, len(rows))
    members = _members(origin, given, [row[1] for row in rows], count)
    subtasks = tuple(
        CmsSubtask(
            row[0].points(),
            _checked(tests, row[1].node),
            row[2].number(0, _MAX_OUTCOME) if kind == THRESHOLD else 0,
        )
        for row, tests in zip(rows, members, strict=True)
    )
    return CmsScoring(kind, count, subtasks)


def _fields(row: TypedNode, keys: tuple[str, ...]) -> list[TypedNode]:
    fields = [row[key] for key in keys] if row.node.is_map else row.items()
    if len(fields) < len(keys):
        raise row.error(msg("each subtask must be a list of {names}.", names=", ".join(keys)))
    return fields


def _members(
    origin: ImportSource, given: TypedNode, choices: list[TypedNode], count: int
) -> list[list[int]]:
    """List each subtask's tests, which are chosen by a count, a pattern or a list of codenames."""
    numbers = {codename(number): number for number in range(count)}
    kinds = {type(choice.value) for choice in choices}
    if kinds == {int}:
        return _in_turn([choice.integer(0, MAX_TESTS) for choice in choices], count)
    if kinds == {str}:
        found = match_names(origin, [choice.node for choice in choices], [*numbers])
        return [[numbers[name] for name in names] for names in found]
    if kinds != {list}:
        cause = msg(
            "choose the tests of all the subtasks in one way: by a count, by a pattern, or by a "
            "list of names."
        )
        raise given.error(cause)
    for name in (name for choice in choices for name in choice.node.items()):
        if name.text() not in numbers:
            cause = msg(
                "there is no test '{name}'. They go from 000 to {last}.",
                name=name.text(),
                last=codename(count - 1),
            )
            raise name.error(cause)
    return [[numbers[name] for name in choice.node.texts()] for choice in choices]


def _in_turn(sizes: list[int], count: int) -> list[list[int]]:
    """Deal out the tests in the order of their codenames, in which 1000 comes before 101."""
    order = sorted(range(count), key=codename)
    return [order[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]


def _checked(tests: list[int], place: Node) -> tuple[int, ...]:
    if not tests:
        raise place.error(msg("this subtask has no tests. Give it some, or remove it."))
    if len(set(tests)) < len(tests):
        raise place.error(msg("this subtask names a test twice. Keep one."))
    return tuple(tests)
