"""Dropping the parts of a change that are not needed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from grader.model.patterns import lazy_pattern
from grader.repairing.changes import changed_blocks, hunks, lines_of, size_of_change
from grader.repairing.edits import Edit, apply_edits

_CLAUSE = lazy_pattern(r"[^,;&|\n]+|[,;&|\n]")
_ALL_SUBSETS = 4  # Of so many hunks or fewer, every subset is tried.
_MOST_CANDIDATES = 40
_MOST_ROUNDS = 6


def minimised(before: str, after: str, passing: Callable[[Sequence[str]], list[str]]) -> str:
    """Return the least change that is found in this one. `passing` keeps the texts that pass."""
    for _ in range(_MOST_ROUNDS):
        size, edits = size_of_change(before, after), hunks(before, after)
        texts = dict.fromkeys(apply_edits(before, each) for each in _fewer_lines(edits))
        smaller = [text for text in texts if 0 < size_of_change(before, text) < size]
        smaller += (apply_edits(before, each) for each in _fewer_clauses(before, edits))
        if not (found := smaller and passing(smaller[:_MOST_CANDIDATES])):
            break
        after = min(found, key=lambda text: size_of_change(before, text))
    return after


def _fewer_lines(edits: list[Edit]) -> Iterator[list[Edit]]:
    count = len(edits)
    for size in range(1, count) if count <= _ALL_SUBSETS else (count - 1, 1):
        yield from map(list, combinations(edits, size))
    for place, edit in enumerate(edits):
        lines = lines_of(edit.text)
        for line in range(len(lines)) if len(lines) > 1 else ():
            yield _with_text(edits, place, "".join(lines[:line] + lines[line + 1 :]))


def _fewer_clauses(before: str, edits: list[Edit]) -> Iterator[list[Edit]]:
    """Where a line changes in several of its clauses, put each back."""
    for place, edit in enumerate(edits):
        old, new = (_CLAUSE.findall(text) for text in (before[edit.start : edit.end], edit.text))
        if len(old) == len(new):
            changed = [(n, n + 1, n, n + 1) for n in range(len(old)) if old[n] != new[n]]
        else:
            changed = [*changed_blocks(old, new)]
        for start, end, new_start, new_end in changed if len(changed) > 1 else ():
            clauses = [*new[:new_start], *old[start:end], *new[new_end:]]
            yield _with_text(edits, place, "".join(clauses))


def _with_text(edits: list[Edit], place: int, text: str) -> list[Edit]:
    return [*edits[:place], Edit(edits[place].start, edits[place].end, text), *edits[place + 1 :]]
