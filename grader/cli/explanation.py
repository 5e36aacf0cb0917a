"""An explanation, as lines for a terminal."""

from grader.cli.terminal import block, wrapped
from grader.feedback import repairs
from grader.model.explanation import Explanation, Repair
from grader.model.messages import msg

TRANSCRIPT_HEADING = msg("Transcript (< the judge, > the submission):")
_DIFF_LINES = 80


def explanation_lines(explanation: Explanation) -> list[str]:
    lines = ["", *wrapped(explanation.why_none, "  ")] if explanation.why_none else []
    if found := explanation.counterexample:
        if found.transcript is not None:
            heading = msg("A small case on which it fails, as the judge holds it:")
            run = ["", *block(TRANSCRIPT_HEADING, found.transcript)]
        else:
            heading = msg("A small input on which it fails:")
            run = block(msg("Expected output:"), found.expected)
            run += block(msg("Its output:"), found.output)
            run = run if found.expected or found.output else []  # As where it only writes files.
        lines += ["", *block(heading, found.input), *run, *wrapped(found.message, "  ")]
        lines += wrapped(found.note, "  ") if found.note else []
    for advice in explanation.advice:
        lines += ["", *wrapped(msg("Hint: {text}", text=advice.text), "  ")]
    if explanation.repair:
        lines += _repair_lines(explanation.repair)
    elif explanation.why_no_repair:
        lines += ["", *wrapped(explanation.why_no_repair, "  ")]
    return lines


def _repair_lines(repair: Repair) -> list[str]:
    hunks = (
        "\n".join(f"{line.number or '':>4} {line.sign} {line.text}" for line in hunk)
        for hunk in repair.diff
    )
    return ["", *block(repairs.heading(repair), "\n\n".join(hunks), most=_DIFF_LINES)]
