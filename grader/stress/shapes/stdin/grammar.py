"""The parts of a grammar of inputs, and the rows of values that an input gives them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(eq=False, slots=True)
class InputField:
    """One token, or the rest of a line."""

    is_text: bool = False


POSITION = InputField()  # Stands for a row's place in its list, from 0.


class FieldRow(dict[object, Any]):
    """The values of one turn of a repetition. It also answers for the rows around it.

    A field's value is a number or a text. A repetition's is its list of rows."""

    __slots__ = ("outer",)
    outer: "FieldRow"

    def __missing__(self, key: object) -> Any:
        return self.outer[key]


def new_row(outer: Any, position: int) -> FieldRow:
    row = FieldRow({POSITION: position})
    row.outer = outer
    return row


FORMULAS: Mapping[str, Callable[..., int]] = {
    "constant": lambda: 0,
    "same": lambda n: n,
    "twice": lambda n: 2 * n,
    "half": lambda n: n // 2,
    "pairs": lambda n: n * (n - 1) // 2,
    "power": lambda n: 1 << min(max(n, 0), 64),
    "product": lambda n, m: n * m,
    "difference": lambda n, m: n - m,
}


class FieldTerm(NamedTuple):
    """A number that earlier fields give, such as N - 1 or N * M."""

    formula: str
    fields: tuple[InputField, ...] = ()
    offset: int = 0

    def of(self, row: FieldRow) -> Any:
        if self.formula == "same":
            value = row[self.fields[0]]
            return (int(value) if isinstance(value, str) else value) + self.offset
        return FORMULAS[self.formula](*[int(row[field]) for field in self.fields]) + self.offset


def same(field: InputField, offset: int = 0) -> FieldTerm:
    return FieldTerm("same", (field,), offset)


class Sentinel(NamedTuple):
    """The tokens that end a list. With none, any negative number does."""

    tokens: tuple[str, ...] = ()

    @property
    def may_be_value(self) -> bool:
        """Tell whether it is a positive number, with which every test may end by chance."""
        return any(token.isdigit() and token.strip("09") for token in self.tokens)

    def is_at(self, line: Sequence[str], column: int = 0) -> bool:
        if self.tokens:
            return tuple(line[column : column + len(self.tokens)]) == self.tokens
        return column < len(line) and line[column][0] == "-" and line[column][1:2].isdigit()


@dataclass(eq=False, slots=True)
class LineEnd:
    """The end of a line."""


@dataclass(eq=False, slots=True)
class Repetition:
    """A list. A count or a sentinel ends it, or else the end of its line or of the input."""

    body: "Sequence[Part]"
    end: FieldTerm | Sentinel | None
    inline: bool = False
    spare: int = 0  # The tokens at the end of the line that are not the list's.


@dataclass(eq=False, slots=True)
class Alternatives:
    """A keyword, and the arguments that each keyword has."""

    key: InputField
    branches: "Mapping[str, Sequence[Part]]"


Part = InputField | LineEnd | Repetition | Alternatives


class RowList(NamedTuple):
    """The rows of one list in one input. They are not `whole` if the reading stopped there."""

    outer: FieldRow
    rows: list[FieldRow]
    whole: bool = True

    def column(self, field: InputField) -> list[Any]:
        return [row[field] for row in self.rows if field in row]


# Every list of some inputs. Under the grammar's root, each input has a list of one row.
Lists = dict[Repetition, list[RowList]]


def flat(parts: Sequence[Part]) -> Iterator[InputField | Repetition]:
    """Yield the fields and lists of one row, with those of every alternative."""
    for part in parts:
        if isinstance(part, Alternatives):
            yield part.key
            for branch in part.branches.values():
                yield from flat(branch)
        elif not isinstance(part, LineEnd):
            yield part


def repetitions(root: Repetition) -> Iterator[Repetition]:
    yield root
    for part in flat(root.body):
        if isinstance(part, Repetition):
            yield from repetitions(part)


def fields_of(repetition: Repetition) -> list[InputField]:
    return [part for part in flat(repetition.body) if isinstance(part, InputField)]


def count_terms(scope: Sequence[InputField]) -> Iterator[tuple[int, FieldTerm]]:
    """Yield the counts that these fields could give, each with how unusual it is, in bits."""
    for field in scope:
        yield 0, same(field)
    for field in scope:
        yield 3, same(field, -1)
        yield 5, same(field, 1)
    for index, field in enumerate(scope):
        yield 5, FieldTerm("twice", (field,))
        yield 8, FieldTerm("pairs", (field,))
        yield 8, FieldTerm("power", (field,))
        yield 9, FieldTerm("power", (field,), -1)
        for other in scope[index:]:
            yield 6, FieldTerm("product", (field, other))
