"""A repair as the lines that go and the lines that come."""

from difflib import SequenceMatcher

from grader.model.explanation import DiffLine

_CONTEXT = 2


def diff_of(before: str, after: str) -> tuple[tuple[DiffLine, ...], ...]:
    """Return each place that changes, with a few unchanged lines around it."""
    old, new = (
        [line.rstrip("\r") for line in text.rstrip().split("\n")] for text in (before, after)
    )
    hunks = []
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(_CONTEXT):
        lines = []
        for what, old_start, old_end, new_start, new_end in group:
            sign = " " if what == "equal" else "-"
            lines += [DiffLine(sign, at + 1, old[at]) for at in range(old_start, old_end)]
            if what != "equal":
                lines += [DiffLine("+", None, text) for text in new[new_start:new_end]]
        hunks.append(tuple(lines))
    return tuple(hunks)
