"""A reader that accepts exactly one spelling of each input."""

from __future__ import annotations

_BLANKS = {
    b" ": "a space",
    b"\n": "the end of the line",
    b"\r": "a carriage return",
    b"\t": "a tab",
}
_SEPARATORS = b"".join(_BLANKS)
_LONGEST_QUOTE = 24


class InvalidInputError(Exception):
    """The input breaks a promise of the statement."""


class Reader:
    """Reads an input from start to end, and raises `InvalidInputError` at its first fault.

    Nothing is skipped: every space and line feed must be asked for.
    """

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._position = 0

    def integer(self, low: int, high: int, name: str = "the value") -> int:
        """Read an integer from `low` to `high`, with no plus sign, leading zero or `-0`."""
        token = self._token()
        digits = token.removeprefix(b"-")
        if not digits.isdigit():
            raise self._unexpected(f"an integer for {name}")
        if digits.startswith(b"0") and token != b"0":
            raise self._error(f"{name} has a needless zero or sign: {_quote(token)}")
        # Length first, because `int` refuses or crawls through thousands of digits.
        if len(token) > max(len(str(low)), len(str(high))) or not low <= int(token) <= high:
            raise self._error(f"{name} must be in {low}..{high}, found {_quote(token)}")
        self._position += len(token)
        return int(token)

    def space(self) -> None:
        """Read one space."""
        self._expect(b" ")

    def newline(self) -> None:
        """Read one line feed."""
        self._expect(b"\n")

    def integer_line(self, count: int, low: int, high: int, name: str = "the value") -> list[int]:
        """Read `count` integers with one space between them, and the line feed after them."""
        end = self._data.find(b"\n", self._position)
        values = _plain_integers(self._data[self._position : end]) if end >= 0 else []
        if values and len(values) == count and low <= min(values) and max(values) <= high:
            self._position = end + 1
            return values
        # The slow way, a token at a time, can say where the fault is.
        values = []
        for index in range(count):
            if index:
                self.space()
            values.append(self.integer(low, high, name))
        self.newline()
        return values

    def end(self) -> None:
        """Check that nothing is left."""
        if self._position < len(self._data):
            raise self._unexpected("the end of the file")

    def require(self, condition: bool, message: str) -> None:
        """Check a promise about the input as a whole, which has no line or column."""
        if not condition:
            raise InvalidInputError(message)

    def _token(self) -> bytes:
        end = self._position
        while end < len(self._data) and self._data[end] not in _SEPARATORS:
            end += 1
        return self._data[self._position : end]

    def _expect(self, blank: bytes) -> None:
        if not self._data.startswith(blank, self._position):
            raise self._unexpected(_BLANKS[blank])
        self._position += 1

    def _unexpected(self, expected: str) -> InvalidInputError:
        byte = self._data[self._position : self._position + 1]
        found = (_BLANKS.get(byte) or _quote(self._token())) if byte else "the end of the file"
        return self._error(f"expected {expected}, found {found}")

    def _error(self, message: str) -> InvalidInputError:
        line = self._data.count(b"\n", 0, self._position) + 1
        column = self._position - self._data.rfind(b"\n", 0, self._position)
        return InvalidInputError(f"line {line}, column {column}: {message}")


def _plain_integers(line: bytes) -> list[int]:
    """Return the integers of a well-spelt line, and nothing for any other line."""
    if line.translate(None, b"0123456789- ") or b"-0" in line:
        return []
    tokens = line.split(b" ")
    starting_with_zero = (b" " + line).count(b" 0")
    if starting_with_zero and starting_with_zero != tokens.count(b"0"):
        return []
    try:
        return list(map(int, tokens))
    except ValueError:  # A misplaced minus, or the empty token that a stray space leaves.
        return []


def _quote(token: bytes) -> str:
    shown = repr(token[:_LONGEST_QUOTE]).removeprefix("b")
    return shown + "..." if len(token) > _LONGEST_QUOTE else shown
