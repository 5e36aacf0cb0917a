"""How a mended text differs from the student's, line by line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate

from grader.model.patterns import lazy_pattern
from grader.repairing.edits import Edit

SMALL = 3  # lines
_DOS_END = "\x1a"
_LEAST_KEPT = 1 / 3  # of the mended program's code
_BOILERPLATE = lazy_pattern(
    r"^\W*$|^(#|//|import |using |return 0;|def |class |public class )|main *\("
)
_CALL = lazy_pattern(r"\b(\w+) *\(")
_DEFINITION = lazy_pattern(r"\bdef (\w+)|\b(?!(?:if|for|while|switch)\b)(\w+) *\([^()]*\)\s*\{")
_LINE = lazy_pattern(r"[^\n]*\n|[^\n]+")
_SAVED_LINE = lazy_pattern(r"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")
_MOST_MATCHED_EXACTLY = 400  # Among more items, the commonest start no match, which is far quicker.
_Block = tuple[int, int, int, int]  # Its start and end in the old items, then in the new.


def lines_of(text: str) -> list[str]:
    """Split a text into lines with their ends. Unlike `splitlines`, a form feed ends none."""
    return _LINE.findall(text)


def bare_lines(text: str) -> list[str]:
    """Split a text into lines without their ends, so that a last line is like any other."""
    return [line.rstrip("\r\n") for line in lines_of(text)]


def changed_blocks(old: list[str], new: list[str]) -> Iterator[_Block]:
    """Yield each run of lines, or of tokens, in which two lists differ."""
    # The common ends are cut off first, since matching is quadratic.
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[~n] != new[~n]), shorter - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > _MOST_MATCHED_EXACTLY)
    for tag, *ends in matcher.get_opcodes():
        if tag != "equal":
            yield head + ends[0], head + ends[1], head + ends[2], head + ends[3]


def size_of_change(before: str, after: str) -> int:
    """Count the changed lines. One that is replaced by another counts once."""
    blocks = changed_blocks(bare_lines(before), bare_lines(after))
    return sum(max(end - start, new_end - new_start) for start, end, new_start, new_end in blocks)


def is_still_own(before: str, after: str) -> bool:
    """Tell whether a text is the student's program mended, and not another in its place."""
    if size_of_change(before, after) <= SMALL:
        return True
    old, new = (
        Counter(line for line in map(str.strip, lines_of(text)) if not _BOILERPLATE.search(line))
        for text in (before, after)
    )
    return (old & new).total() >= max(_LEAST_KEPT * new.total(), 2)


def functions_in(texts: Iterable[str]) -> set[str]:
    """Return the names of the functions that these texts seem to define."""
    return {found[1] or found[2] for text in texts for found in _DEFINITION.finditer(text)}


def goes_around(before: str, after: str, functions: set[str]) -> bool:
    """Tell whether a change stops calling one of these functions, and calls no other instead."""
    old, new = (functions.intersection(_CALL.findall(text)) for text in (before, after))
    return new < old


def changed_lines(before: str, after: str) -> tuple[int, ...]:
    """Return the numbers of the lines that are changed or removed, or that new ones follow."""
    numbers: set[int] = set()
    for start, end, _, _ in changed_blocks(bare_lines(before), bare_lines(after)):
        numbers.update(range(start + 1, end + 1) or [max(start, 1)])
    return tuple(sorted(numbers))


def hunks(before: str, after: str) -> list[Edit]:
    """Return edits of whole lines that turn one text into the other, a line each where possible."""
    old, new = lines_of(before), lines_of(after)
    starts, edits = [0, *accumulate(map(len, old))], []
    for start, end, new_start, new_end in changed_blocks(old, new):
        if end - start == new_end - new_start:
            pairs = zip(range(start, end), new[new_start:new_end], strict=True)
            edits += [Edit(starts[n], starts[n + 1], line) for n, line in pairs]
        else:
            edits.append(Edit(starts[start], starts[end], "".join(new[new_start:new_end])))
    return edits


def as_saved(saved: str, before: str, after: str) -> str:
    """Give `after` the line ends of `saved`, which is `before` as the student's editor wrote it."""
    old, new = lines_of(before), lines_of(after)
    kept = _SAVED_LINE.findall(saved.rstrip(_DOS_END))
    if len(kept) != len(old) or not (line_end := re.search(r"\r{0,2}\n|\r", saved)):
        return after
    for start, end, new_start, new_end in reversed([*changed_blocks(old, new)]):
        kept[start:end] = [line.replace("\n", line_end[0]) for line in new[new_start:new_end]]
    return "".join(kept)
