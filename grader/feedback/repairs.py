"""What is said of a repair, on a page and in a terminal."""

from grader.model.explanation import Explanation, Repair
from grader.model.messages import Message, msg

CHANGE_FOUND = msg("With this change it passes every test:")
BORROWED = msg("The change has code from another solution, so the student sees only the lines.")
_MOST_LINES_NAMED = 12


def where_to_look(repair: Repair) -> Message:
    """Name the lines that a repair changes."""
    numbers = ", ".join(map(str, repair.lines[:_MOST_LINES_NAMED]))
    numbers += ", ..." if len(repair.lines) > _MOST_LINES_NAMED else ""
    if len(repair.lines) == 1:
        text = msg("Look at line {line}: a change there makes it pass every test.", line=numbers)
    else:
        text = msg("Look at lines {lines}: changes there make it pass every test.", lines=numbers)
    return msg("{path}: {cause}", path=repair.file, cause=text) if repair.file else text


def repair_marks(explanation: Explanation | None, file: str, *, is_entry: bool) -> dict[int, str]:
    """Return the style of each line of a file that the repair changes."""
    repair = explanation and explanation.repair
    if not repair or not (repair.file == file if repair.file else is_entry):
        return {}
    return dict.fromkeys(repair.lines, "to-change")
