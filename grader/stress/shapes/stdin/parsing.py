"""Reading an input by a grammar, and writing it back."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grader.stress.shapes.stdin.documents import InputText, Spacing
from grader.stress.shapes.stdin.grammar import (
    Alternatives,
    FieldRow,
    FieldTerm,
    InputField,
    LineEnd,
    Lists,
    Part,
    Repetition,
    RowList,
    Sentinel,
    new_row,
)

_MOST_EMPTY_ROWS = 1000


class InputParser:
    """Reads one input into `lists`, with each value as its text."""

    def __init__(self, text: InputText) -> None:
        self.lists: Lists = {}
        self.closers: dict[int, Part] = {}  # For each line, the largest part that ends with it.
        self._text = text
        self._line = self._column = 0

    def parse(self, root: Repetition) -> bool:
        """Tell whether the input follows the grammar, as far as it was read."""
        try:
            self._repetition(root, new_row({}, 0))
        except (ValueError, LookupError):
            return self._is_at_cut()
        return self._line >= len(self._text.lines)

    def _is_at_cut(self) -> bool:
        return self._text.cut and self._line >= len(self._text.lines) - 1

    def _tokens(self) -> list[str]:
        text = self._text
        if self._line >= len(text.lines) and text.spacing is Spacing.BLANK_LINES and not text.cut:
            return []
        return text.lines[self._line]

    def _parts(self, parts: Sequence[Part], row: FieldRow) -> None:
        for part in parts:
            if isinstance(part, InputField):
                row[part] = self._rest() if part.is_text else self._token()
            elif isinstance(part, LineEnd):
                if self._column != len(self._tokens()) or self._is_at_cut():
                    raise ValueError
                self.closers[self._line] = part
                self._line, self._column = self._line + 1, 0
            elif isinstance(part, Repetition):
                self._repetition(part, row)
            else:
                row[part.key] = self._token()
                self._parts(part.branches[row[part.key]], row)

    def _token(self) -> str:
        self._column += 1
        return self._text.lines[self._line][self._column - 1]

    def _rest(self) -> str:
        tokens, column = self._tokens(), self._column
        self._column = len(tokens)
        return self._text.texts[self._line] if tokens and not column else " ".join(tokens[column:])

    def _repetition(self, repetition: Repetition, outer: FieldRow) -> None:
        rows: list[FieldRow] = []
        outer[repetition] = rows
        found = self.lists.setdefault(repetition, [])
        found.append(RowList(outer, rows, whole=False))
        count = repetition.end.of(outer) if isinstance(repetition.end, FieldTerm) else None
        while len(rows) != count and (count is not None or not self._ends(repetition)):
            if self._line > len(self._text.lines) + _MOST_EMPTY_ROWS or (count or 0) < 0:
                raise ValueError
            rows.append(new_row(outer, len(rows)))
            self._parts(repetition.body, rows[-1])
        found[-1] = RowList(outer, rows)
        if rows and not repetition.inline:
            self.closers[self._line - 1] = repetition

    def _ends(self, repetition: Repetition) -> bool:
        if isinstance(repetition.end, Sentinel):
            return repetition.end.is_at(self._text.lines[self._line], self._column)
        if self._is_at_cut():
            return False
        if repetition.inline:
            return self._column >= len(self._tokens()) - repetition.spare
        return self._line >= len(self._text.lines)


class InputWriter:
    """Writes rows as an input, with the spacing that the tests have."""

    def __init__(
        self,
        spellings: Mapping[InputField, Callable[[Any], str]],
        gaps: Mapping[Part, str],
        final_newline: bool,
    ) -> None:
        self._spellings = spellings
        self._gaps = gaps
        self._ending = "\n" if final_newline else ""

    def write(self, root: Repetition, row: FieldRow) -> bytes:
        pieces = [""]  # Tokens alternate with the gaps after them.
        self._parts(root.body, row, pieces)
        pieces[-1] = self._ending
        return "".join(pieces).encode(errors="surrogateescape")

    def _parts(self, parts: Sequence[Part], row: FieldRow, pieces: list[str]) -> None:
        start = len(pieces)
        for part in parts:
            if isinstance(part, InputField):
                pieces += (self._spellings[part](row[part]), " ")
            elif isinstance(part, LineEnd):
                if len(pieces) == start:
                    pieces += ("", "")
                pieces[-1] = self._gaps.get(part, "\n")
                start = len(pieces)
            elif isinstance(part, Alternatives):
                self._parts([part.key, *part.branches[row[part.key]]], row, pieces)
            else:
                for inner in row[part]:
                    self._parts(part.body, inner, pieces)
                if not part.inline:
                    if row[part] and part in self._gaps:
                        pieces[-1] = self._gaps[part]
                    start = len(pieces)
