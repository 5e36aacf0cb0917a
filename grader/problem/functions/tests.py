"""A function exercise's signature and tests, from its YAML."""

import functools
import re

from msgspec import structs

from grader.model.errors import InputError, not_among
from grader.model.messages import msg
from grader.problem.cases import SAMPLE, SECRET
from grader.problem.exercises.keys import meant_key, refuse_empty, refuse_other_keys
from grader.problem.exercises.model import ExerciseTest
from grader.problem.exercises.tests import MAX_TESTS, MOST_POINTS, label_of, title_from
from grader.problem.functions.calls import CallOutcome, call_text, is_resized, outcome_text
from grader.problem.functions.signature import (
    MUTABLE,
    NONE,
    FunctionSpec,
    Signature,
    parse_signature,
)
from grader.problem.functions.values import has_big_integer
from grader.problem.functions.yaml_values import read_arguments, read_value
from grader.problem.matching import TOKENS, Matching
from grader.storage.yamlfile import Node

_KEYS = ("args", "returns", "raises", "after", "name", "tolerance")


@functools.lru_cache(maxsize=1)  # An exercise's reader asks for each part in turn.
def read_function(settings: Node) -> tuple[FunctionSpec, tuple[ExerciseTest, ...]]:
    parts = {SAMPLE: _items(settings["examples"], _KEYS)}
    parts[SECRET] = _items(settings["tests"], (*_KEYS, "points"))
    spec = _spec(settings, [*parts[SAMPLE], *parts[SECRET]])
    tests = []
    for part, items in parts.items():
        for number, node in enumerate(items, 1):
            arguments, outcome = _arguments(node, spec.signature), _outcome(node, spec)
            if has_big_integer([arguments, outcome and [outcome.returned, outcome.after]]):
                spec = structs.replace(spec, has_big_integers=True)
            if outcome and is_resized(spec.signature, arguments, outcome):
                spec = structs.replace(spec, resizes=True)
            tolerance = node["tolerance"] or settings["tolerance"]
            test = ExerciseTest(
                name=f"{part}/{number:0{len(str(len(items)))}}{label_of(node['name'])}",
                title=title_from(node["name"]),
                node=node,
                input=f"{call_text(spec.signature, arguments)}\n".encode(),
                output=outcome_text(spec.signature, outcome).encode() if outcome else None,
                points=node["points"].number(0, MOST_POINTS) if node["points"] else 1,
                matching=Matching(mode=TOKENS, tolerance=tolerance.number(0, 0.5))
                if tolerance
                else None,
            )
            tests.append(test)
    if not any(test.points for test in tests if test.name.startswith(SECRET)):
        cause = msg(
            "the exercise needs a test that is worth points. Add one under 'tests', such as "
            "'- args: [1, 2]'. Examples are worth nothing."
        )
        raise settings["tests"].error(cause)
    return spec, tuple(tests)


def _items(node: Node, known: tuple[str, ...]) -> list[Node]:
    shape = msg("a function's test is like '- args: [1, 2]', with any 'returns' below it.")
    if node.is_map or node.is_text:
        raise node.error(shape)
    if len(items := node.items()) > MAX_TESTS:
        cause = msg("'{key}' passes the limit of {count} tests.", key=node.key, count=MAX_TESTS)
        raise node.error(cause)
    for item in items:
        if not item.is_map:
            raise item.error(shape)
        for key, value in item.entries().items():
            if not meant_key(key, known) and (
                meant := meant_key(key, ("input", "output", "points"))
            ):
                no_points = msg(
                    "an example is worth nothing. Remove 'points', or move it to 'tests'."
                )
                raise value.error(no_points if meant == "points" else shape)
        refuse_other_keys(item, known)
        refuse_empty(item, ("raises", "after", "tolerance", "points"))
    return items


def _spec(settings: Node, tests: list[Node]) -> FunctionSpec:
    node = settings["function"]
    if not node:
        raise node.error(msg("'{key}' is missing. Give it a value.", key="function"))
    try:
        signature = parse_signature(node.text() if node.is_text else "")
    except InputError as error:
        raise node.error(error.message) from None
    can_change = [
        each.name
        for each in signature.parameters
        if (each.type.items[0] if each.type.kind == "optional" else each.type).kind in MUTABLE
    ]
    named = {name: settings["changes"] for name in settings["changes"].words()}
    named |= {name: value for test in tests for name, value in test["after"].entries().items()}
    for name, place in named.items():
        if name not in signature.names:
            raise place.error(not_among(signature.names, "changes", name))
        if name not in can_change:
            cause = msg(
                "a function can change only a list, dict or set, and '{name}' is none.", name=name
            )
            raise place.error(cause)
    changes = [name for name in can_change if name in named]
    if signature.returns == NONE and not settings["changes"] and not changes:
        changes = can_change
    raises = any(test["raises"] for test in tests)
    if signature.returns == NONE and not changes and not raises:
        cause = msg(
            "this function returns nothing and can change no argument, and what it prints is "
            "ignored. Make it return a value, or test it with 'code'."
        )
        raise node.error(cause)
    return FunctionSpec(signature=signature, changes=tuple(changes), raises=raises)


def _arguments(node: Node, signature: Signature) -> list[object]:
    if signature.parameters and not node["args"]:
        cause = msg(
            "this test has no 'args'. Add them. If it belongs to the test before, remove its '-'."
        )
        raise node.error(cause)
    return read_arguments(node["args"], signature)


def _outcome(node: Node, spec: FunctionSpec) -> CallOutcome | None:
    """Read what must come of a call. None where the solution gives it."""
    signature, written = spec.signature, node.entries().keys() & {"returns", "after"}
    if node["raises"]:
        if written or not re.fullmatch(r"[^\W\d]\w*", node["raises"].text()):
            cause = msg(
                "'raises' names an exception, as in raises: ValueError, in a test with no "
                "'returns' or 'after'."
            )
            raise node["raises"].error(cause)
        return CallOutcome(raised=node["raises"].text())
    if not written:
        return None
    after = node["after"].entries()
    lacking = [f"after: {{{name}: ...}}" for name in spec.changes if name not in after]
    if "returns" not in written and signature.returns != NONE:
        lacking.append("returns")
    if lacking:
        cause = msg(
            "this test gives only part of its answer. Add '{key}', or remove the rest, and the "
            "solution gives it all.",
            key=lacking[0],
        )
        raise node.error(cause)
    types = {each.name: each.type for each in signature.parameters}
    return CallOutcome(
        returned=read_value(node["returns"], signature.returns) if "returns" in written else None,
        after={name: read_value(after[name], types[name]) for name in spec.changes},
    )
