"""A repair as the lines that go and the lines that come."""

from grader.model.explanation import DiffLine
from grader.repairing.changes import bare_lines, changed_blocks

_CONTEXT = 2


def diff_of(before: str, after: str) -> tuple[tuple[DiffLine, ...], ...]:
    """Return each place that changes, with a few unchanged lines around it."""
    old, new = bare_lines(before), bare_lines(after)

    def numbered(sign: str, start: int, end: int) -> list[DiffLine]:
        return [DiffLine(sign, at + 1, old[at]) for at in range(max(start, 0), min(end, len(old)))]

    hunks: list[list[DiffLine]] = []
    blocks = [*changed_blocks(old, new)]
    is_joined = False  # The last hunk goes on to this block.
    for number, (start, end, new_start, new_end) in enumerate(blocks, 1):
        if not is_joined:
            hunks.append(numbered(" ", start - _CONTEXT, start))
        hunks[-1] += numbered("-", start, end)
        hunks[-1] += [DiffLine("+", None, text) for text in new[new_start:new_end]]
        is_joined = number < len(blocks) and blocks[number][0] - end <= 2 * _CONTEXT
        hunks[-1] += numbered(" ", end, blocks[number][0] if is_joined else end + _CONTEXT)
    return tuple(map(tuple, hunks))
