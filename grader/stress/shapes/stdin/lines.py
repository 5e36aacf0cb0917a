"""Finding the grammar of one line, from every line that stands in its place.

Of the grammars that fit, the best is the one that describes the lines in the fewest bits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import log2
from typing import NamedTuple

from grader.stress.shapes.stdin.grammar import (
    POSITION,
    Alternatives,
    FieldRow,
    FieldTerm,
    InputField,
    Part,
    Repetition,
    Sentinel,
    count_terms,
    same,
)
from grader.stress.shapes.stdin.tokens import are_codes, is_count, kind_of

LEAST_UNCOUNTED = 8  # Fewer values, as many in every test, may each have their own meaning.
MOST_LEADING = 8  # Fields before a list.
_FIELD_BITS = 2
_LIST_BITS = 4
_MOST_KEYWORDS = 16
WEIGHED = 48  # Tokens of a line.


class Occurrence(NamedTuple):
    """A line, or the rest of one, and the row that it belongs to."""

    tokens: Sequence[str]
    row: FieldRow


class LineGrammar(NamedTuple):
    bits: float
    parts: Sequence[Part]
    leading: int  # How many of the given fields it starts with.


def open_list_bits(
    lengths: Sequence[int], rows: Sequence[FieldRow], scope: Sequence[InputField]
) -> float | None:
    """Price a list that nothing counts. Refuse it if some field seems to count it after all."""
    if len(set(lengths)) == 1 and lengths[0] < LEAST_UNCOUNTED:
        return None
    if 2 * lengths.count(0) > len(lengths):
        return None
    return None if is_counted_after_all(lengths, rows, scope) else 8 + 5 * len(lengths)


def is_counted_after_all(
    lengths: Sequence[int], rows: Sequence[FieldRow], scope: Sequence[InputField]
) -> bool:
    step = 1 + len(rows) // 24
    columns = ([int(row[field]) for row in rows[::step]] for field in scope)
    return any(grows_with(lengths[::step], column) for column in columns)


def grows_with(lengths: Sequence[int], values: Sequence[int]) -> bool:
    pairs = combinations(zip(lengths, values, strict=True), 2)
    signs = [(a - b) * (x - y) for (a, x), (b, y) in pairs if a != b]
    rising = sum(sign > 0 for sign in signs)
    is_near = sum(value <= 4 * length + 4 for length, value in zip(lengths, values, strict=True))
    return bool(signs) and rising >= 0.8 * len(signs) and is_near >= 0.8 * len(values)


class LineLearner:
    """Finds the grammar of some lines. `fields` name their first tokens, and `scope` holds the
    earlier fields that may be counts. Lines are `uncounted` if nothing says how many there are.
    `weight` is what a bit of a token's kind costs, against a bit of the grammar."""

    def __init__(
        self,
        lines: Sequence[Occurrence],
        fields: Sequence[InputField],
        scope: Sequence[InputField],
        uncounted: bool,
        weight: float,
    ) -> None:
        self._weight = weight
        self._lines, self._fields, self._scope, self._uncounted = lines, fields, scope, uncounted
        self._widths = [len(line.tokens) for line in lines]
        self._least = min(self._widths)
        self._is_even = self._least == max(self._widths)

    def plain(self, leading: int = 0) -> LineGrammar | None:
        """Return the best grammar with no commands that starts with so many fields, or more."""
        found = [*self._fixed(), *self._counted(), *self._ended()]
        if not found:
            found += [*self._open(), *self._text()]
        found = [grammar for grammar in found if grammar.leading >= leading]
        return min(found, key=lambda grammar: grammar.bits, default=None)

    def best(self, leading: int = 0) -> LineGrammar | None:
        best = self.plain(leading)
        if not leading and (commands := self._commands()):
            if best is None or commands.bits < best.bits:
                return commands
            if self._has_clear_keywords():
                return commands._replace(bits=best.bits)
        return best

    def _fixed(self) -> Iterator[LineGrammar]:
        if self._is_even and (bits := self._bits(self._least, 0, 0)) is not None:
            yield LineGrammar(bits, self._first(self._least), self._least)

    def _first(self, count: int) -> list[InputField]:
        return [*self._fields[:count], *(InputField() for _ in range(count - len(self._fields)))]

    def _own_counts(self, before: int) -> list[InputField]:
        return [
            field
            for column, field in enumerate(self._fields[:before])
            if all(is_count(line.tokens[column]) for line in self._lines)
        ]

    def _counted(self) -> Iterator[LineGrammar]:
        if self._is_even and self._least < 2:
            return
        if self._is_even and self._least >= LEAST_UNCOUNTED:
            yield from self._list(6, FieldTerm("constant", (), self._least), 0, 1, 0)
        own = self._own_counts(min(self._least, MOST_LEADING))
        terms = [*count_terms([*self._scope, *own]), (5, same(POSITION, 1))]
        terms += [
            (7, FieldTerm("difference", (n, POSITION), d)) for n in self._scope for d in (0, -1)
        ]
        for bits, term in terms:
            start = max((self._fields.index(f) + 1 for f in term.fields if f in own), default=0)
            for group in range(1, 5):
                others = self._least_others(term, group)
                if others is None or (self._is_even and (bits or others > start + 1)):
                    continue
                if self._is_even and self._least - others < 2 * group:
                    continue
                for before in range(max(start, others - 3), min(others, MOST_LEADING) + 1):
                    yield from self._list(bits, term, before, group, others - before)

    def _least_others(self, term: FieldTerm, group: int) -> int | None:
        """Return how many tokens each line has beside such a list, if it is the same for all."""
        others = None
        for tokens, row in self._lines:
            count = term.of(row)
            left = len(tokens) - group * count
            if left < 0 or count < 0 or others not in (None, left):
                return None
            others = left
        return others

    def _ended(self) -> Iterator[LineGrammar]:
        if self._is_even or not self._least:
            return
        for end in (Sentinel((self._lines[0].tokens[-1],)), Sentinel()):
            rows = [line.row for line in self._lines]
            if end.may_be_value and is_counted_after_all(self._widths, rows, self._scope):
                continue
            for before, group in product(range(min(self._least, 3)), (1, 2, 3)):
                if all(
                    [end.is_at(tokens, at) for at in range(before, len(tokens), group)].count(True)
                    == 1
                    and end.is_at(tokens, len(tokens) - 1)
                    and (len(tokens) - 1 - before) % group == 0
                    for tokens, _ in self._lines
                ):
                    yield from self._list(6 + len(self._lines), end, before, group, 1)

    def _open(self) -> Iterator[LineGrammar]:
        if self._is_even or (self._uncounted and self._may_have_heading()):
            return
        rows = [line.row for line in self._lines]
        scope = [*self._scope, *self._own_counts(min(self._least, 1 if len(rows) > 3 else 0))]
        is_prose = self._is_prose()
        for before, group, after in product(range(3), (1, 2, 3), range(3)):
            others = before + after
            if others > self._least or any((width - others) % group for width in self._widths):
                continue
            # Prose is better kept as one text, unless numbers have their own places in it.
            places = [*range(before + group if group > 1 else before), *range(-after, 0)]
            if is_prose and not any(self._has_numbers_at(column) for column in places):
                continue
            lengths = [(width - others) // group for width in self._widths]
            bits = open_list_bits(lengths, rows, [*scope, *self._own_counts(before)])
            if bits is not None:
                yield from self._list(bits, None, before, group, after)

    def _may_have_heading(self) -> bool:
        """Tell whether the first lines are alike, so that these are not all lines of one kind."""
        firsts = [tokens for tokens, row in self._lines if row[POSITION] == 0]
        widths = Counter(len(tokens) for tokens in firsts if all(map(kind_of, tokens)))
        return 2 * max(widths.values(), default=0) > len(firsts)

    def _has_numbers_at(self, column: int) -> bool:
        return all(kind_of(tokens[column]) for tokens, _ in self._lines if len(tokens) > column)

    def _is_prose(self) -> bool:
        tokens = [token for line in self._lines for token in line.tokens[:WEIGHED]]
        words = [token for token in tokens if not kind_of(token)]
        bare = sum(bool(line) and all(map(kind_of, line)) for line, _ in self._lines)
        return (
            3 * len(words) >= 2 * len(tokens)
            and bare <= len(self._lines) // (8 if self._uncounted else 3)
            and len(set(map(len, words))) > 1
            and (len(set(words)) > _MOST_KEYWORDS or 2 * len(set(words)) > len(words))
        )

    def _text(self) -> Iterator[LineGrammar]:
        if self._is_prose():
            tokens = [token for line in self._lines for token in line.tokens[:WEIGHED]]
            bits = 10 + 5 * len(self._lines) + self._column_bits(Counter(map(kind_of, tokens)))
            yield LineGrammar(bits, [InputField(is_text=True)], 0)

    def _list(
        self, bits: float, end: FieldTerm | Sentinel | None, before: int, group: int, after: int
    ) -> Iterator[LineGrammar]:
        if (values := self._bits(before, group, after, end is None)) is not None:
            items = Repetition([InputField() for _ in range(group)], end, inline=True, spare=after)
            parts: list[Part] = [*self._first(before), items, *(InputField() for _ in range(after))]
            yield LineGrammar(_LIST_BITS + bits + values, parts, before)

    def _bits(self, before: int, group: int, after: int, is_open: bool = False) -> float | None:
        """Price the tokens. In a list of unknown length, words among numbers mean a bad guess."""
        lines = [line.tokens for line in self._lines]
        columns = [[line[at] for line in lines] for at in (*range(before), *range(-after, 0))]
        for at in range(before, before + group):
            ends = (min(len(line) - after, WEIGHED) for line in lines)
            columns.append(
                [t for line, end in zip(lines, ends, strict=True) for t in line[at:end:group]]
            )
        bits = 0.0
        for column in columns[:WEIGHED]:
            kinds = Counter(map(kind_of, column))
            if 0 < kinds[0] < len(column):
                is_listed = len(column) > len(lines) or any(row[POSITION] for _, row in self._lines)
                may_mix = not (is_open or self._uncounted) and (
                    (not is_listed and 2 * kinds[0] >= len(column)) or are_codes(column)
                )
                if kinds[0] < 0.85 * len(column) and not may_mix:
                    return None
                bits += 8
            if kinds[0] == len(column):  # A letter or a sign is another sort of word.
                kinds = Counter(min(len(token), 2) for token in column)
            bits += _FIELD_BITS + self._column_bits(kinds)
        return bits

    def _column_bits(self, kinds: Counter[int]) -> float:
        total = kinds.total()
        return self._weight * sum(2 + n * log2(total / n) for n in kinds.values() if n)

    def _keys(self) -> Counter[str]:
        return Counter(line.tokens[0] for line in self._lines)

    def _commands(self) -> LineGrammar | None:
        keys = self._keys() if self._least else Counter()
        if not 1 < len(keys) <= min(_MOST_KEYWORDS, 0.7 * len(self._lines)):
            return None
        later = {tokens[0] for tokens, row in self._lines if row[POSITION]}
        if later and len(keys.keys() - later) > 1:
            return None  # The first line is a heading, and no command.
        numbers = [key for key in keys if kind_of(key)]
        if numbers and (len(numbers) < len(keys) or max(map(len, numbers)) > 1):
            return None
        if self._is_even and self._least == 1:
            return None
        bits = 10 + self._column_bits(Counter(map(kind_of, keys.elements())))
        branches = {}
        for key in sorted(keys):
            rests = [Occurrence(tokens[1:], row) for tokens, row in self._lines if tokens[0] == key]
            branch = LineLearner(rests, (), self._scope, self._uncounted, self._weight).plain()
            if branch is None or (numbers and _has_open_list(branch.parts)):
                return None
            branches[key] = branch.parts
            bits += branch.bits + (10 if numbers else 3)
        return LineGrammar(bits, [Alternatives(InputField(), branches)], 0)

    def _has_clear_keywords(self) -> bool:
        """Tell whether the first token is a command, though all have arguments that look alike."""
        keys = self._keys()
        if not kind_of(next(iter(keys))):
            return len(self._lines) >= 3 * len(keys)
        # An edge's first end is no command: it has about as many values as its second.
        seconds = {tokens[1] for tokens, _ in self._lines if len(tokens) > 1}
        is_common = len(self._lines) >= 3 * len(keys) ** 2
        return len(keys) <= 4 and is_common and len(seconds) >= 2 * len(keys)


def _has_open_list(parts: Sequence[Part]) -> bool:
    return any(isinstance(part, Repetition) and part.end is None for part in parts)
