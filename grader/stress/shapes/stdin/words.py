"""Values that are words or lines of free text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, product
from operator import contains
from string import ascii_lowercase
from typing import Any

from grader.stress.shapes.stdin.numbers import Domain, DrawStyle

_LONGEST_CODE = 24
_STUDIED = 400  # Characters at each end of a long word.
_BRACKETS = {")": "(", "]": "[", "}": "{"}
_EDGE = ""  # The class before a word's first character, and after its last.


def _class_of(character: str) -> str:
    if character.isalpha():
        return "A" if character.isupper() else "a"
    return "1" if character in "123456789" else character


class WordDomain(Domain):
    """Words or lines of text, of the tests' characters and lengths.

    Characters are in classes: capitals, small letters, digits but zero, and each other one.
    One class follows another, starts a word or ends it only if it does so in some test. In the
    rows of a grid, any may follow any."""

    def __init__(self, tokens: Sequence[str], is_grid: bool) -> None:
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
        if is_grid:
            names = [_EDGE, *self._members]
            self._pairs.update(product(names, names))
        self._places: list[set[str]] = []  # The classes in each place of a code, such as ABC-1234.
        if self.shortest == self.longest <= _LONGEST_CODE and len(self._members) > 1:
            columns = zip(*(word.translate(self._table) for word in distinct), strict=True)
            places = map(set, columns)
            self._places = [p | {"0", "1"} if p & {"0", "1"} else p for p in places]
        self._next = {name: self._followers(name) for name in (_EDGE, *self._members)}
        self._is_balanced = any(b in characters for b in _BRACKETS) and all(
            _is_balanced(word) for word in distinct if len(word) <= 2 * _STUDIED
        )
        self._is_unrepeated = sum(len(word) - 1 for word in distinct) >= 40 and all(
            len(set(word)) == len(word) for word in distinct
        )
        self._alphabet = set(characters)

    def add_small_letters(self) -> None:
        """Allow the whole alphabet, if a few of its letters are allowed."""
        if len(self._members.get("a", ())) >= 3:
            self._alphabet.update(ascii_lowercase)
            self._table.update(dict.fromkeys(map(ord, ascii_lowercase), "a"))
            self._members["a"] = sorted({*self._members["a"], *ascii_lowercase})

    def _followers(self, name: str) -> list[str]:
        """List the classes that may come next, the commoner ones more times."""
        counts = {b: count for (a, b), count in self._pairs.items() if a == name and b != _EDGE}
        total = sum(counts.values())
        return [b for b in sorted(counts) for _ in range(1 + 8 * counts[b] // total)]

    def read(self, token: str) -> str | None:
        if not self.shortest <= len(token) <= self.longest or not self._alphabet >= set(token):
            return None
        classes = token.translate(self._table)
        if not all(map(contains, self._places, classes)):
            return None
        pairs = set(pairwise([_EDGE, *classes, _EDGE]))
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
        if not self.shortest <= length <= self.longest:
            return None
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
            if self._places:
                names = [name for name in names if name in self._places[-1 - left]]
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
