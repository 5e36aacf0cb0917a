"""Inputs cut into lines and tokens, with a bound on how much is read."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from grader.model.limits import KIB
from grader.model.patterns import lazy_pattern

_READ_BYTES = 160 * KIB  # Of all tests together, unless there are very many.
_LEAST_BYTES = KIB  # Read of every test, since the start of a large one shows the limits.
_SPACE = lazy_pattern(rb"\s")


class Spacing(Enum):
    """What the line ends of an input mean."""

    LINES = auto()  # Blank lines mean nothing.
    BLANK_LINES = auto()  # A blank line is an empty list or an empty text.
    TOKENS = auto()  # Any space is as good as another, so each token is read as a line.


@dataclass(slots=True)
class InputText:
    """An input, or the start of one if `cut`. The last line is then incomplete."""

    lines: list[list[str]]
    texts: list[str]  # Each line with its own spaces.
    gaps: list[str]  # What follows each line.
    spacing: Spacing
    cut: bool

    def start(self, count: int) -> "InputText":
        if len(self.lines) <= count:
            return self
        return InputText(self.lines[:count], self.texts, self.gaps, self.spacing, cut=True)


def read_text(given: bytes, spacing: Spacing, most_bytes: int | None = None) -> InputText:
    """Split an input, up to the end of the token that holds byte number `most_bytes`."""
    space = None if most_bytes is None else _SPACE.search(given, most_bytes)
    cut = space is not None and len(given) - space.start() > 16
    if space and cut:
        given = given[: space.start()]
    text = given.removeprefix(codecs.BOM_UTF8).decode(errors="surrogateescape")
    read = InputText([], [], [], spacing, cut)
    for line in text.rstrip("\x1a \t\r\n").replace("\r\n", "\n").replace("\r", "\n").split("\n"):
        tokens = line.split()
        if not tokens and spacing is not Spacing.BLANK_LINES:
            if read.gaps:
                read.gaps[-1] = "\n\n"
        elif spacing is Spacing.TOKENS:
            read.lines += [[token] for token in tokens]
            read.texts += tokens
            read.gaps += [" "] * (len(tokens) - 1) + ["\n"]
        else:
            read.lines.append(tokens)
            read.texts.append(line.rstrip())
            read.gaps.append("\n")
    return read


def read_tests(tests: Sequence[bytes], spacing: Spacing) -> list[InputText]:
    """Read tests that are sorted by size: the small ones whole, and the start of the others."""
    left, read = _READ_BYTES, []
    for index, test in enumerate(tests):
        share = max(_LEAST_BYTES, left // (len(tests) - index))
        read.append(read_text(test, spacing, share))
        left -= min(len(test), share)
    return read
