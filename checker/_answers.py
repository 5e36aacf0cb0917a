"""Turning what a solution printed into answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from checker._fixed import with_label_hyphens_apart
from checker._matching import Reads
from checker._prompts import (
    Line,
    counting_forms,
    is_literal,
    is_spelt_out,
    lines_of,
    sentences,
    without_opening,
    without_requests,
)
from checker._wording import words_in


def without_prompts(runs: Sequence[tuple[str, Reads]]) -> list[str]:
    """Turn what a solution printed on each test into answers, by dropping its prompts.

    Only what is surely a prompt goes, since what goes is no longer demanded of anybody.
    """
    outputs = [lines_of(output, reads) for output, reads in runs]
    # One that prints its results without any input, and then pauses, has no opening prompt.
    needs_input = not all(line.is_opening for lines in outputs for line in lines)
    varies = len({output for output, _ in runs}) > 1
    later = [
        _later_prompts(lines, reads.source, varies) for lines, (_, reads) in zip(outputs, runs)
    ]
    prompts = set().union(*(sure for sure, _ in later))
    prompts |= set.intersection(*(likely for _, likely in later)) if later else set()
    prompts -= {line.form for lines in outputs for line in lines if line.is_closing}
    answers = []
    for (output, _), lines in zip(runs, outputs):
        rest = without_opening(lines) if needs_input else lines
        parts = (part for line in rest for part in sentences(line) if part.form not in prompts)
        kept = [
            line
            for part in parts
            for line in _unless_a_request(part)
            if not (line.awaits and line.is_open and line.asks)
        ]
        answers.append(output if kept == lines else _joined(kept))
    # With nothing left on any test, the results were inside the prompts.
    answers = answers if any(answers) else [output for output, _ in runs]
    return [with_label_hyphens_apart(a, reads.source) for a, (_, reads) in zip(answers, runs)]


def _later_prompts(lines: Sequence[Line], source: str, varies: bool) -> tuple[set[str], set[str]]:
    """Find the forms of the fixed lines between reads: those that are surely prompts, and those
    that are if every test has them. A program with no opening prompt is taken to have none."""
    sure: set[str] = set()
    likely: set[str] = set()
    opening = [line for line in lines if line.is_opening and line.awaits]
    if not (opening and lines[-1].turn):
        return sure, likely
    counted, times = counting_forms(lines), Counter(line.form for line in lines)
    opening_words = {word for word in words_in(opening[0].text) if len(word) > 3}
    last = next((line for line in reversed(lines) if not line.is_open), None)
    # Its results end their lines, so what it leaves open is something else.
    ends_lines = last is not None and last.turn > 0 and not last.text.endswith(" ")
    for line in lines:
        is_fixed = line.form in counted or is_spelt_out(line.text, source)
        if not (line.turn and line.has_letters and is_fixed and is_literal(line, source)):
            continue
        is_followed = last is not None and last.turn > line.turn
        if line.awaits and line.is_open and opening[0].is_open and ends_lines and is_followed:
            sure.add(line.form)
        elif line.turn < lines[-1].turn and (times[line.form] == 1 or "#" in line.form):
            # A word or two may be a result, such as "par", that no test happens to end with.
            is_wordy = len(line.form.split()) > 2 or line.asks or "#" in line.form
            is_alike = line.awaits and not opening_words.isdisjoint(words_in(line.text))
            if is_alike or (is_wordy and varies):
                likely.add(line.form)
    return sure, likely


def _unless_a_request(line: Line) -> list[Line]:
    return [line] if line.is_closing else without_requests([line])


def _joined(lines: Sequence[Line]) -> str:
    return "".join(f"{line.text.rstrip()}\n" for line in lines if line.text.strip())
