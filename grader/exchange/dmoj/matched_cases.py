"""The tests that patterns find in the archive, where init.yml lists none."""

import re
from collections.abc import Iterator

from grader.exchange.dmoj.config import Scope
from grader.exchange.dmoj.files import DmojFiles
from grader.exchange.importing.draft import ImportSource
from grader.exchange.importing.name_matching import Matches, match_names
from grader.exchange.importing.typed_yaml import MAX_POINTS, TypedNode
from grader.model.messages import msg
from grader.storage.yamlfile import Node

# The documented default: a name with .in or .out, or that starts so, and ends in [batch.]case.
_DEFAULT_PATTERN = r"^(?=.*?\.END|END).*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$"
_Key = tuple[bool, int | str]  # Words come before numbers.
_Names = dict[str, str]  # A test's `in` and `out`.


def matched_cases(origin: ImportSource, top: Scope, files: DmojFiles) -> list[TypedNode]:
    """Make the entries of `test_cases` that the archive's names stand for."""
    given = top["test_cases"]
    scope = top.inner(given) if given.value else Scope(given)
    if not (names := files.archived_names()):
        return []
    patterns = {
        end: scope[key].node or given.node.with_value(_DEFAULT_PATTERN.replace("END", end))
        for end, key in (("in", "input_format"), ("out", "output_format"))
    }
    found = match_names(origin, [*patterns.values()], names, re.IGNORECASE)
    groups: dict[_Key, dict[_Key, _Names]] = {}
    batched: set[_Key | None] = set()
    for (end, pattern), matches in zip(patterns.items(), found, strict=True):
        for name, batch, case in _positions(pattern, matches):
            batched.add(batch)
            own = groups.setdefault(batch or case, {}).setdefault(case, {})
            if own.setdefault(end, name) != name:
                cause = msg(
                    "{name} and {other} are taken for the same test. List the tests one by one.",
                    name=name,
                    other=own[end],
                )
                raise pattern.error(cause)
    points = scope["case_points"].items()
    if 0 < len(points) < len(groups):
        cause = msg(
            "'case_points' needs {count} values: one for each batch or single test.",
            count=len(groups),
        )
        raise points[0].error(cause)
    entries = []
    for number, key in enumerate(sorted(groups)):
        cases = [{"in": None, "out": None, **own} for _, own in sorted(groups[key].items())]
        entry: dict[str, object] = {"batched": cases} if key in batched else {**cases[0]}
        if points:
            entry["points"] = points[number].number(0, MAX_POINTS)
        entries.append(TypedNode(_node_for(given.node, given.node.key, entry), entry))
    return entries


def _positions(pattern: Node, matches: Matches) -> Iterator[tuple[str, _Key | None, _Key]]:
    def key(text: str) -> _Key:
        try:
            return True, int(text)
        except ValueError:
            return False, text

    for name, groups in matches.items():
        batch, case = groups.get("batch"), groups.get("case")
        if case is None:
            cause = msg("the pattern finds no (?P<case>...) in {name}. Add that group.", name=name)
            raise pattern.error(cause)
        yield name, None if batch is None else key(batch), key(case)


def _node_for(place: Node, key: str, value: object) -> Node:
    if isinstance(value, dict):
        return Node(place.path, place.line, key, {k: _node_for(place, k, value[k]) for k in value})
    if isinstance(value, list):
        return Node(place.path, place.line, key, [_node_for(place, key, each) for each in value])
    return Node(place.path, place.line, key, None if value is None else str(value))
