"""What is said of a repair, on a page and in a terminal."""

from grader.model.explanation import Repair
from grader.model.messages import Message, msg

BORROWED = msg(
    "The change draws on another solution or on a secret test, so the student never sees it."
)
_MOST_LINES_NAMED = 12


def heading(repair: Repair) -> Message:
    """Introduce the change, or name its lines for a reader who may not see it."""
    text = msg("With this change it passes every test:") if repair.diff else _where_to_look(repair)
    return msg("{path}: {cause}", path=repair.file, cause=text) if repair.file else text


def marks(repair: Repair) -> dict[int, str]:
    """Return the style of each line that the repair changes."""
    return dict.fromkeys(repair.lines, "to-change")


def _where_to_look(repair: Repair) -> Message:
    # A line is also named where it is right, and a new one must go next to it.
    numbers = ", ".join(map(str, repair.lines[:_MOST_LINES_NAMED]))
    numbers += ", ..." if len(repair.lines) > _MOST_LINES_NAMED else ""
    if len(repair.lines) == 1:
        return msg(
            "Look at line {line}: a change there, or just beside it, makes it pass every test.",
            line=numbers,
        )
    return msg(
        "Look at lines {lines}: changes there, or just beside them, make it pass every test.",
        lines=numbers,
    )
