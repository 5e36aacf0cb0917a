"""Probes that note which statements of a C, C++ or Java program are run."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from grader.languages.c_text import edited
from grader.repairing.screening.dialects import BraceDialect
from grader.repairing.screening.statements import (
    ParsedStatement,
    StatementKind,
    function_bodies,
    head_of,
)

MOST_PROBES = 1 << 16  # As in the runners.


class Probed(Struct, frozen=True):
    text: str
    lines: Mapping[int, frozenset[int]]  # What each probe stands for, by its number.


def with_probes(text: str, dialect: BraceDialect) -> Probed:
    code = dialect.code_only(text)
    lines: dict[int, frozenset[int]] = {}
    insertions: list[tuple[int, int, str]] = []  # Each has a place and a rank.

    def probe(spans: list[tuple[int, int]]) -> str:
        number = len(lines) % MOST_PROBES
        lines[number] = frozenset(line for span in spans for line in _lines_of(code, *span))
        return f"{dialect.probe.format(number)}; "

    for body in function_bodies(code):
        insertions.append((body.start + 1, 0, dialect.declaration))
        head = [(body.start - len(head_of(code, body.start)), body.start)]
        for parent in body.walk():
            for child in parent.children:
                if child.kind in (StatementKind.LABEL, StatementKind.BLOCK):
                    continue
                spans, head = [*head, *_own_spans(child)], []
                if parent.kind is StatementKind.BLOCK:
                    insertions.append((child.start, 2, probe(spans)))
                else:
                    insertions += [(child.start, 2, "{" + probe(spans)), (child.end, 1, "}")]
    places: dict[int, str] = {}
    for place, _, added in sorted(insertions):
        places[place] = places.get(place, "") + added
    return Probed(edited(text, [(at, at, added) for at, added in places.items()]), lines)


def _own_spans(statement: ParsedStatement) -> Iterator[tuple[int, int]]:
    """Yield the parts of a statement that lie outside those within it."""
    start = statement.start
    for child in statement.children:
        yield start, child.start
        start = child.end
    yield start, statement.end


def _lines_of(code: str, start: int, end: int) -> Iterator[int]:
    first = code.count("\n", 0, start) + 1
    for line, part in enumerate(code[start:end].split("\n"), first):
        if part.strip() not in ("", "else"):
            yield line
