"""The kinds of values that are not numbers: keywords, patterns, words and free text."""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from grader.model.patterns import lazy_pattern
from grader.stress.shapes.stdin.numbers import Domain, DrawStyle, NumberDomain
from grader.stress.shapes.stdin.tokens import NUMBER

_DIGITS = lazy_pattern(r"([0-9]+)")
_MOST_KEYWORDS = 24
_MOST_DIGITS = 19
_STUDIED = 400  # Characters at each end of a long word.
_BRACKETS = {")": "(", "]": "[", "}": "{"}
_EDGE = ""  # The class before a word's first character, and after its last.


def learn_domain(by_test: Sequence[Sequence[str]], is_text: bool = False) -> Domain:
    """Choose the kind of a field from its tokens in each test."""
    tokens = [token for test in by_test for token in test]
    distinct = set(tokens)
    if not is_text and _are_numbers(distinct):
        return NumberDomain(tokens)
    if keywords := _keywords(by_test, len(tokens), distinct):
        return keywords
    return _pattern(distinct) or WordDomain(tokens)


def _are_numbers(tokens: set[str]) -> bool:
    if not all(len(token) < 60 and NUMBER.fullmatch(token) for token in tokens):
        return False
    whole = [token for token in tokens if token.isdigit()]
    if len(whole) < len(tokens):
        return True
    lengths = set(map(len, whole))
    if any(len(token) > 1 and token[0] == "0" for token in whole) and max(lengths) > 2:
        return False
    is_binary = set("".join(whole)) == {"0", "1"} and any(t.strip("0")[1:] for t in whole)
    return max(lengths) <= _MOST_DIGITS and not (is_binary and max(lengths) > 2)


def _keywords(by_test: Sequence[Sequence[str]], total: int, distinct: set[str]) -> Domain | None:
    if len(distinct) > _MOST_KEYWORDS or max(map(len, distinct)) > 40:
        return None
    if len(distinct) > 1 and not any(
        character.isalpha() for word in distinct for character in word
    ):
        return None
    keywords = KeywordDomain(by_test)
    common = sum(token in keywords.common for test in by_test for token in test)
    is_closed = 2 * common >= total and (len(distinct) == 1 or 3 * len(distinct) <= 2 * total)
    return keywords if is_closed and max(map(len, distinct)) > 1 else None


class KeywordDomain(Domain):
    """A small set of words. One that is a single test's own is admitted, but never drawn."""

    def __init__(self, by_test: Sequence[Sequence[str]], are_commands: bool = False) -> None:
        tests = Counter(word for test in by_test for word in set(test))
        uses = Counter(word for test in by_test for word in test)
        self._words = set(tests)
        least_tests = 2 if are_commands else 2 + len(by_test) // 16
        # With one or two tests, only its many uses can tell a keyword.
        least_uses = 2 if are_commands else 4
        self.common = sorted(
            word
            for word in tests
            if tests[word] >= least_tests
            or len(word) <= 2
            or (len(by_test) <= 2 and uses[word] >= least_uses)
        )

    def read(self, token: str) -> str | None:
        return token if token in self._words else None

    def draw(self, style: DrawStyle) -> str | None:
        return style.rng.choice(self.common) if self.common else None

    def simpler(self, value: str) -> Iterator[str]:
        return (word for word in self.common[:3] if word < value)


def _pattern(tokens: set[str]) -> Domain | None:
    split = [_DIGITS.split(token) for token in tokens if len(token) <= 40]
    if len(split) < len(tokens) or len({tuple(pieces[::2]) for pieces in split}) > 1:
        return None
    if len(split[0]) == 1 or not any(split[0][::2]) or len(tokens) == 1:
        return None
    return PatternDomain(split)


class PatternDomain(Domain):
    """Numbers between fixed characters, such as a date or hh:mm."""

    def __init__(self, split: Sequence[Sequence[str]]) -> None:
        self._fixed = list(split[0][::2])
        columns = list(zip(*(pieces[1::2] for pieces in split), strict=True))
        self._numbers = [NumberDomain(column) for column in columns]
        rows = [[int(number) for number in pieces[1::2]] for pieces in split]
        self._date_order = date_order(rows) if len(columns) == 3 else None

    def read(self, token: str) -> str | None:
        pieces = _DIGITS.split(token)
        if pieces[::2] != self._fixed:
            return None
        values = [kind.read(piece) for kind, piece in zip(self._numbers, pieces[1::2], strict=True)]
        if None in values or (self._date_order and not is_date(values, self._date_order)):
            return None
        return token

    def draw(self, style: DrawStyle) -> str | None:
        values = [kind.draw(style) for kind in self._numbers]
        return None if None in values else self.read(self._joined(values))

    def simpler(self, value: str) -> Iterator[str]:
        values = [int(number) for number in _DIGITS.findall(value)]
        for index, kind in enumerate(self._numbers):
            for other in kind.simpler(values[index]):
                yield self._joined([*values[:index], other, *values[index + 1 :]])

    def _joined(self, values: Sequence[int]) -> str:
        rest = zip(self._numbers, values, self._fixed[1:], strict=True)
        return self._fixed[0] + "".join(kind.spell(value) + fixed for kind, value, fixed in rest)


def date_order(rows: Sequence[Sequence[int]]) -> tuple[int, int, int] | None:
    """Return the places of the year, month and day, if all these numbers are dates."""
    orders = ((2, 1, 0), (0, 1, 2), (2, 0, 1))
    return next((order for order in orders if all(is_date(row, order) for row in rows)), None)


def is_date(values: Sequence[int], order: Sequence[int]) -> bool:
    try:
        datetime.date(*(values[place] for place in order))
    except (ValueError, OverflowError):
        return False
    return True


def _class_of(character: str) -> str:
    if character.isalpha():
        return "A" if character.isupper() else "a"
    return "1" if character in "123456789" else character


class WordDomain(Domain):
    """Words or lines of text, of the tests' characters and lengths.

    Characters are in classes: capitals, small letters, digits but zero, and each other one.
    One class follows another, starts a word or ends it only if it does so in some test."""

    def __init__(self, tokens: Sequence[str]) -> None:
        distinct = sorted(set(tokens))
        self.shortest, self.longest = min(map(len, distinct)), max(map(len, distinct))
        pieces = [w if len(w) <= 2 * _STUDIED else w[:_STUDIED] + w[-_STUDIED:] for w in distinct]
        characters = Counter("".join(pieces))
        self._table = {ord(character): _class_of(character) for character in characters}
        self._members = {
            name: list(members)
            for name, members in groupby(sorted(sorted(characters), key=_class_of), _class_of)
        }
        self._pairs: Counter[tuple[str, str]] = Counter()
        for word in pieces:
            self._pairs.update(pairwise([_EDGE, *word.translate(self._table), _EDGE]))
        self._next = {name: self._followers(name) for name in (_EDGE, *self._members)}
        self._is_balanced = any(b in characters for b in _BRACKETS) and all(
            _is_balanced(word) for word in distinct if len(word) <= 2 * _STUDIED
        )
        self._is_unrepeated = sum(len(word) - 1 for word in distinct) >= 40 and all(
            len(set(word)) == len(word) for word in distinct
        )
        self._alphabet = set(characters)

    def _followers(self, name: str) -> list[str]:
        """List the classes that may come next, the commoner ones more times."""
        counts = {b: count for (a, b), count in self._pairs.items() if a == name and b != _EDGE}
        total = sum(counts.values())
        return [b for b in sorted(counts) for _ in range(1 + 8 * counts[b] // total)]

    def read(self, token: str) -> str | None:
        if not self.shortest <= len(token) <= self.longest or not self._alphabet >= set(token):
            return None
        pairs = set(pairwise([_EDGE, *token.translate(self._table), _EDGE]))
        if not self._pairs.keys() >= pairs or (self._is_balanced and not _is_balanced(token)):
            return None
        return None if self._is_unrepeated and len(set(token)) < len(token) else token

    def draw(self, style: DrawStyle) -> str | None:
        earlier = style.words.setdefault(self, [])
        if earlier and style.rng.random() < style.unusual / 2:
            return style.rng.choice(earlier)
        is_prose = " " in self._alphabet
        for _ in range(4):
            length = style.count(self.shortest, self.longest)
            if is_prose and style.spread > 0.2:
                length = min(self.longest, length + style.between(0, 2 * style.size))
            if (word := self.of_length(style, length)) is not None:
                earlier.append(word)
                return word
        return None

    def of_length(self, style: DrawStyle, length: int) -> str | None:
        for _ in range(6):
            word = self._walk(style, length)
            if style.rng.random() < style.unusual / 2:
                mirrored = word[: (length + 1) // 2] + word[: length // 2][::-1]
                word = mirrored if self.read(mirrored) else word
            if len(word) == length and self.read(word) is not None:
                return word
        return None

    def _walk(self, style: DrawStyle, length: int) -> str:
        few = 2 + int(style.spread * 5) if style.spread < 0.4 and not self._is_unrepeated else 1000
        name, word, random = _EDGE, [], style.rng.random
        opened: list[str] = []
        for left in range(length - 1, -1, -1):
            names = self._next[name]
            if not left:
                names = [name for name in names if (name, _EDGE) in self._pairs]
            if self._is_balanced:
                names = list(_keeping_balance(names, opened, left))
            if not names:
                break
            name = names[int(random() * len(names))]
            if self._is_balanced and name in _BRACKETS:
                opened.pop()
            elif self._is_balanced and name in _BRACKETS.values():
                opened.append(name)
            members = self._members[name]
            if self._is_unrepeated:
                members = [member for member in members if member not in word] or members
            word.append(members[int(random() * min(few, len(members)))])
        return "".join(word)

    def simpler(self, value: Any) -> Iterator[str]:
        width = len(value) // 2 or len(value)
        while width:
            for start in range(0, len(value), width if width > 2 else 1):
                yield value[:start] + value[start + width :]
            width //= 2
        if len(value) > 2:
            yield value[1:-1]
        for character in sorted(set(value), reverse=True):
            for other in self._members[_class_of(character)][:2]:
                if other < character:
                    yield value.replace(character, other)


def _keeping_balance(names: Iterable[str], opened: Sequence[str], left: int) -> Iterator[str]:
    for name in names:
        if name in _BRACKETS:
            if opened and opened[-1] == _BRACKETS[name]:
                yield name
        elif len(opened) + (name in _BRACKETS.values()) <= left:
            yield name


def _is_balanced(word: str) -> bool:
    opened = []
    for character in word:
        if character in _BRACKETS.values():
            opened.append(character)
        elif character in _BRACKETS and (not opened or opened.pop() != _BRACKETS[character]):
            return False
    return not opened
