"""Dropping the parts of a change that are not needed."""

from collections.abc import Callable, Sequence
from itertools import combinations

from grader.repairing.changes import hunks, lines_of, size_of_change
from grader.repairing.edits import Edit, apply_edits

_ALL_SUBSETS = 4  # Of so many hunks or fewer, every subset is tried.
_MOST_CANDIDATES = 40


def minimised(before: str, after: str, passing: Callable[[Sequence[str]], list[str]]) -> str:
    """Return the least change that is found in this one. `passing` keeps the texts that pass."""
    while size := size_of_change(before, after):
        texts = dict.fromkeys(apply_edits(before, each) for each in _lesser(hunks(before, after)))
        smaller = [text for text in texts if 0 < size_of_change(before, text) < size]
        if not (found := smaller and passing(smaller[:_MOST_CANDIDATES])):
            break
        after = min(found, key=lambda text: size_of_change(before, text))
    return after


def _lesser(edits: list[Edit]) -> list[list[Edit]]:
    count = len(edits)
    sizes = range(1, count) if count <= _ALL_SUBSETS else (count - 1, 1)
    found = [[*subset] for size in sizes for subset in combinations(edits, size)]
    for place, edit in enumerate(edits):
        lines = lines_of(edit.text)
        for line in range(len(lines)) if len(lines) > 1 else ():
            shorter = Edit(edit.start, edit.end, "".join(lines[:line] + lines[line + 1 :]))
            found.append([*edits[:place], shorter, *edits[place + 1 :]])
    return found
