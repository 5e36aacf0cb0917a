"""An explanation, for a person at a terminal."""

from grader.cli.terminal import shortened, width, wrapped
from grader.model.explanation import Explanation
from grader.model.messages import Message, msg

_LINES_SHOWN = 30


def explanation_lines(explanation: Explanation) -> list[str]:
    lines = ["", *wrapped(explanation.why_none, "  ")] if explanation.why_none else []
    if found := explanation.counterexample:
        if found.transcript is not None:
            lines += block(
                msg("A small case on which it fails, as the judge holds it:"), found.input
            )
            lines += block(msg("Transcript (< the judge, > the submission):"), found.transcript)
        else:
            lines += block(msg("A small input on which it fails:"), found.input)
            lines += block(msg("Expected output:"), found.expected)[1:]
            lines += block(msg("Its output:"), found.output)[1:]
        lines += wrapped(found.message, "  ")
    for advice in explanation.advice:
        lines += ["", *wrapped(msg("Hint: {text}", text=advice.text), "  ")]
    return lines


def block(heading: Message, text: str) -> list[str]:
    rows = text.removesuffix("\n").split("\n", _LINES_SHOWN)
    rows[_LINES_SHOWN:] = ["..."] * (len(rows) > _LINES_SHOWN)
    return [
        "",
        *wrapped(heading, "  "),
        *(f"  | {shortened(row[: width()], width() - 4)}" for row in rows),
    ]
