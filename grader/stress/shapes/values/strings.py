"""Strings: words of a vocabulary, numerals, fields between separators, or free text."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date
from itertools import pairwise

from grader.model.patterns import lazy_pattern
from grader.problem.functions.literals import Value
from grader.stress.shapes.values.domain import (
    LengthRange,
    ScalarDomain,
    ValueDomain,
    ValueDraw,
    VocabularyDomain,
    shorter,
)
from grader.stress.shapes.values.numbers import IntegerDomain

_NUMERAL = lazy_pattern(r"-?[0-9]{1,18}")
_FIELD = lazy_pattern(r"([^\W_]+)")
_ROMAN = lazy_pattern(r"M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})")
_EDGE = ""  # The class of what lies before a string's first character and after its last.
_TRIES = 40
_DATE_ORDERS = ((0, 1, 2), (2, 1, 0), (2, 0, 1))  # The places of the year, month and day.


class NumeralDomain(ScalarDomain):
    """Integers as strings, padded with zeros to a width."""

    def __init__(self, values: Sequence[str], width: int) -> None:
        self._numbers, self._width = IntegerDomain([*map(int, values)]), width

    def fresh(self, draw: ValueDraw) -> str:
        # As text, '1' is within '10', and '10' comes before '2'.
        longer = f"{draw.tie(self) or 1}{draw.rng.randrange(10)}"
        if draw.rng.random() < 0.25 and self.admits(longer):
            return longer
        return self._spelt(self._numbers.fresh(draw))

    def admits(self, value: Value) -> bool:
        if not (isinstance(value, str) and _NUMERAL.fullmatch(value)):
            return False
        return self._spelt(int(value)) == value and self._numbers.admits(int(value))

    def simpler(self, value: str) -> Iterator[str]:
        return map(self._spelt, self._numbers.simpler(int(value)))

    def _spelt(self, number: int) -> str:
        return str(number).zfill(self._width)


class FieldsDomain(ScalarDomain):
    """Strings with the same separators, such as dates. Each separator is a field, too."""

    def __init__(self, fields: Sequence[ValueDomain], values: Sequence[str]) -> None:
        self._fields = fields
        self._orders = [order for order in _DATE_ORDERS if all(_is_date(v, order) for v in values)]

    def fresh(self, draw: ValueDraw) -> str:
        return "".join(field.draw(draw) for field in self._fields)

    def admits(self, value: Value) -> bool:
        parts = _FIELD.split(value) if isinstance(value, str) else []
        pairs = zip(self._fields, parts, strict=False)
        return (
            len(parts) == len(self._fields)
            and all(each.admits(part) for each, part in pairs)
            and all(_is_date(value, order) for order in self._orders)
        )

    def simpler(self, value: str) -> Iterator[str]:
        parts = _FIELD.split(value)
        for n, field in enumerate(self._fields):
            for part in field.simpler(parts[n]):
                yield "".join((*parts[:n], part, *parts[n + 1 :]))


class FreeTextDomain(ScalarDomain):
    """Strings of the tests' characters, in which one class of character follows another only where
    it does in a test. So there is no double space, or inner capital, unless they show it."""

    def __init__(self, values: Sequence[str]) -> None:
        self._lengths = LengthRange([*map(len, values)])
        self._alphabet = sorted(set("".join(values)), key=lambda c: (not c.islower(), c))
        self._follows: dict[str, set[str]] = defaultdict(set)
        for before, after in {pair for value in set(values) for pair in _class_pairs(value)}:
            self._follows[before].add(after)
        self._rules = [rule for rule in _RULES if all(map(rule, values))]
        self._has_palindromes = any(len(each) > 2 and each == each[::-1] for each in values)

    def fresh(self, draw: ValueDraw) -> str:
        rng, text = draw.rng, ""
        for attempt in range(_TRIES):
            few = rng.choices(self._alphabet, k=rng.randint(2, 4)) if self._alphabet else []
            letters = few if draw.is_narrow and attempt < _TRIES // 2 else self._alphabet
            text = self._of_length(draw, self._lengths.draw(draw), letters)
            if self._has_palindromes and rng.random() < 0.3:
                text = text[: (len(text) + 1) // 2] + text[: len(text) // 2][::-1]
            if self.admits(text):
                break
        return text

    def of_size(self, draw: ValueDraw, size: int) -> str | None:
        texts = (self._of_length(draw, size, self._alphabet) for _ in range(_TRIES // 10))
        return next(filter(self._is_well_formed, texts), None)

    def _of_length(self, draw: ValueDraw, length: int, letters: Sequence[str]) -> str:
        def following(last: str, among: Sequence[str]) -> list[str]:
            return [each for each in among if _class_of(each) in self._follows[last]]

        choices = {
            last: following(last, letters) or following(last, self._alphabet) or self._alphabet
            for last in [*self._follows]
        }
        text, last = [], _EDGE
        for _ in range(length):
            text.append(draw.rng.choice(choices[last]))
            last = _class_of(text[-1])
        return "".join(text)

    def admits(self, value: Value) -> bool:
        return (
            isinstance(value, str) and len(value) in self._lengths and self._is_well_formed(value)
        )

    def _is_well_formed(self, value: str) -> bool:
        return (
            set(value).issubset(self._alphabet)
            and all(after in self._follows[before] for before, after in _class_pairs(value))
            and all(rule(value) for rule in self._rules)
        )

    def simpler(self, value: str) -> Iterator[str]:
        yield from map("".join, shorter(value))
        yield value[1:-1] if len(value) > 1 else ""
        for old in dict.fromkeys(value):
            for new in self._alphabet[: min(self._alphabet.index(old), 2)]:
                yield value.replace(old, new)


def learn_strings(
    values: Sequence[str], keywords: Collection[str], *, is_nested: bool = True
) -> ValueDomain:
    """`keywords` are the strings that the solution names. Repeats show a vocabulary only within
    containers: a teacher often gives one long text to several calls, and it may be secret."""
    seen = set(values)
    if len(seen) == 1:
        return VocabularyDomain(values)
    if all(map(_NUMERAL.fullmatch, seen)):
        is_binary = not "".join(seen).strip("01")
        for width in () if is_binary else (0, len(values[0])):
            if all(str(int(value)).zfill(width) == value for value in seen):
                return NumeralDomain(values, width)
    words = [value for value in seen if value.strip()]
    is_named = 2 * sum(word in keywords for word in words) >= max(len(words), 1)
    if is_named or (is_nested and 3 * len(seen) <= 2 * len(values)):
        return VocabularyDomain(values)
    rows = [_FIELD.split(value) for value in values]
    if len(rows[0]) > 3 and len({tuple(row[::2]) for row in rows}) == 1:
        columns = zip(*rows, strict=True)
        return FieldsDomain([learn_strings(each, keywords) for each in columns], values)
    return FreeTextDomain(values)


def _class_of(character: str) -> str:
    if character.isalpha():
        return "A" if character.isupper() else "a"
    if character in "()[]{}":
        return "("
    return "0" if character.isdigit() else character


def _class_pairs(value: str) -> Iterator[tuple[str, str]]:
    return pairwise((_EDGE, *map(_class_of, value), _EDGE))


def _is_balanced(value: str) -> bool:
    closers = []
    for bracket in re.findall(r"[][(){}]", value):
        if bracket in "([{":
            closers.append(")]}"["([{".index(bracket)])
        elif not closers or closers.pop() != bracket:
            return False
    return not closers


def _is_date(value: str, order: Sequence[int]) -> bool:
    numbers = _FIELD.findall(value)
    try:
        return len(numbers) == len(order) and bool(date(*(int(numbers[n]) for n in order)))
    except (ValueError, OverflowError):
        return False


def _is_roman(value: str) -> bool:
    return bool(_ROMAN.fullmatch(value))


def _lacks_a_leading_zero(value: str) -> bool:
    return not re.search(r"(?<![0-9.,])0[0-9]", value)


_RULES: tuple[Callable[[str], bool], ...] = (_is_balanced, _is_roman, _lacks_a_leading_zero)
