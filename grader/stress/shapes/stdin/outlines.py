"""Outlines: how the lines of an input repeat, whatever each line holds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.stress.shapes.stdin.documents import InputText, Spacing
from grader.stress.shapes.stdin.grammar import (
    POSITION,
    FieldRow,
    FieldTerm,
    InputField,
    LineEnd,
    Part,
    Repetition,
    Sentinel,
)
from grader.stress.shapes.stdin.lines import (
    MOST_LEADING,
    WEIGHED,
    LineLearner,
    Occurrence,
    grows_with,
    is_counted_after_all,
    open_list_bits,
)
from grader.stress.shapes.stdin.tokens import is_count

LINE_BITS = 6
MOST_COUNTS = 6  # Only the latest fields are tried as counts.


class _Column(InputField):
    """One of the first tokens of a line."""

    def __init__(self, line: "AnyLine", column: int) -> None:
        super().__init__()
        self.line, self.column = line, column


class AnyLine:
    """A place for one line."""

    def __init__(self) -> None:
        self.fields = [_Column(self, column) for column in range(MOST_LEADING)]

    def counts(self, lines: Sequence[Sequence[str]]) -> list[InputField]:
        """Return the fields that could be counts in all of these lines."""
        return [
            field
            for field in self.fields[: min(map(len, lines), default=0)]
            if all(is_count(line[field.column]) for line in lines)
        ]


class LineLoop(NamedTuple):
    """Lines that repeat. With no `end`, they do so up to the end of the input."""

    body: "Outline"
    end: FieldTerm | Sentinel | None
    bits: float


Outline = tuple[AnyLine | LineLoop, ...]


class LinesRow(FieldRow):
    """A row that holds whole lines, and finds a field's value in them."""

    __slots__ = ()

    def __missing__(self, key: object) -> Any:
        if isinstance(key, _Column) and key.line in self:
            return int(self[key.line][key.column])
        return self.outer[key]


def lines_row(outer: Any, position: int = 0) -> LinesRow:
    row = LinesRow({POSITION: position})
    row.outer = outer
    return row


class OutlineReader:
    """Follows an outline through inputs, and notes which lines fall in each place."""

    def __init__(self) -> None:
        self.lines: dict[AnyLine, list[Occurrence]] = {}
        self.lengths: dict[int, list[tuple[int, FieldRow, str]]] = {}  # By the id of a loop.
        self.steps = 0

    def fits(self, outline: Outline, text: InputText) -> bool:
        try:
            at = self.read(outline, text, 0, lines_row({}))
        except (ValueError, LookupError):
            return False
        return at is None or (at >= len(text.lines) and not text.cut)

    def read(self, outline: Outline, text: InputText, at: int, row: LinesRow) -> int | None:
        """Return the number of the next line, or None where the input is cut.

        It raises ValueError or LookupError if the input does not fit."""
        for item in outline:
            self.steps += 1
            if text.cut and at >= len(text.lines) - 1:
                return None
            if isinstance(item, AnyLine):
                row[item] = tokens = line_at(text, at)
                self.lines.setdefault(item, []).append(Occurrence(tokens, row))
                at += 1
            elif (after := self._loop(item, text, at, row)) is None:
                return None
            else:
                at = after
        return at

    def _loop(self, loop: LineLoop, text: InputText, at: int, row: LinesRow) -> int | None:
        count = loop.end.of(row) if isinstance(loop.end, FieldTerm) else None
        if count is not None and (count < 0 or (count > len(text.lines) + 1 - at and not text.cut)):
            raise ValueError
        turns, first = 0, "".join(text.lines[at][:1]) if at < len(text.lines) else ""
        while turns != count:
            if isinstance(loop.end, Sentinel) and loop.end.is_at(text.lines[at]):
                break
            if loop.end is None and at >= len(text.lines):
                break
            after = self.read(loop.body, text, at, lines_row(row, turns))
            if after is None:
                return None
            if after == at:
                raise ValueError
            at, turns = after, turns + 1
        self.lengths.setdefault(id(loop), []).append((turns, row, first))
        return at


def line_at(text: InputText, at: int) -> list[str]:
    """Return a line. An empty one may be missing from the end of the input."""
    if text.spacing is Spacing.BLANK_LINES and 0 <= at - len(text.lines) < 2:
        return []
    return text.lines[at]


class FoundGrammar(NamedTuple):
    bits: float
    parts: list[Part]


def fill_in(outline: Outline, reader: OutlineReader) -> FoundGrammar | None:
    """Find the grammar of each line of an outline, from the lines that the reader noted."""
    lines = (line.tokens for found in reader.lines.values() for line in found)
    # Many tokens would pay for any grammar that happens to sort them a little better.
    weight = min(0.5, 50 / (1 + sum(min(len(tokens), WEIGHED) for tokens in lines)))
    is_open = any(isinstance(item, LineLoop) and item.end is None for item in outline)
    return _fill_in(outline, reader, [], _used_fields(outline), weight, is_open)


def _used_fields(outline: Outline) -> set[InputField]:
    used: set[InputField] = set()
    for loop in outline:
        if isinstance(loop, LineLoop):
            used.update(
                _used_fields(loop.body), loop.end.fields if type(loop.end) is FieldTerm else ()
            )
    return used


def _fill_in(
    outline: Outline,
    reader: OutlineReader,
    scope: list[InputField],
    used: set[InputField],
    weight: float,
    uncounted: bool,
) -> FoundGrammar | None:
    bits = 0.0
    parts: list[Part] = []
    for item in outline:
        if isinstance(item, AnyLine):
            if not (lines := reader.lines.get(item)):
                return None
            counts = item.counts([line.tokens for line in lines])
            if any(field in used and field not in counts for field in item.fields):
                return None
            leading = max((field.column + 1 for field in item.fields if field in used), default=0)
            line = LineLearner(lines, item.fields, scope, uncounted, weight).best(leading)
            if line is None:
                return None
            bits += LINE_BITS + line.bits
            parts += [*line.parts, LineEnd()]
            scope = [*scope, *(f for f in item.fields[: line.leading] if f in counts)][
                -MOST_COUNTS:
            ]
        else:
            end_bits = _end_bits(item, reader, scope)
            if end_bits is None:
                return None
            body = _fill_in(
                item.body,
                reader,
                scope,
                used,
                weight,
                uncounted or not isinstance(item.end, FieldTerm),
            )
            if body is None:
                return None
            bits += item.bits + end_bits + body.bits
            parts.append(Repetition(body.parts, item.end))
    return FoundGrammar(bits, parts)


def _end_bits(loop: LineLoop, reader: OutlineReader, scope: Sequence[InputField]) -> float | None:
    found = reader.lengths.get(id(loop), [])
    lengths = [length for length, _, _ in found]
    rows = [row for _, row, _ in found]
    if isinstance(loop.end, FieldTerm) or not found:
        return 0 if loop.end is not None else 16
    if isinstance(loop.end, Sentinel):
        if loop.end.may_be_value and is_counted_after_all(lengths, rows, scope):
            return None
        return len(found) if max(lengths) > 1 else None
    firsts = [int(first) for _, _, first in found if is_count(first)]
    is_flat = len(loop.body) == 1
    if is_flat and len(firsts) == len(found) > 3 and grows_with(lengths[:40], firsts[:40]):
        return None  # The list's first line is more likely a count of something.
    if len(found) == 1 and lengths[0] > 1 and not scope:
        return 16
    return open_list_bits(lengths, rows, scope)
