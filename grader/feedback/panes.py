"""A run on a sample, as titled texts to be laid side by side."""

import shlex

from msgspec import Struct

from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import Verdict
from grader.model.samples import ComparedText, Excerpt, SampleRun

NOT_WHOLE = msg("[…] stands for text that is left out, as it is too long.")
_NOTHING = Excerpt("")


class Pane(Struct, frozen=True):
    title: Message
    content: Excerpt
    if_empty: Message = NO_MESSAGE  # Stands in the place of a text that has nothing to see.


def panes_of(run: SampleRun, verdict: Verdict) -> list[list[Pane]]:
    """List the sets of panes that belong beside each other: what was given beyond the input, then
    the input with both outputs, and then each written file."""
    if run.is_dialogue:
        return []
    if run.printed:
        return _panes_of_a_call(run, run.printed)
    empty = msg("(empty)")
    given = [Pane(msg("Arguments"), Excerpt(shlex.join(run.args)))] if run.args else []
    given += [
        Pane(msg("Given file {name}", name=name), content, empty)
        for name, content in run.given_files.items()
    ]
    ended = verdict in (Verdict.AC, Verdict.WA)
    printed = [
        Pane(msg("Input"), run.input, empty),
        Pane(_expected_title(run), run.output.expected, empty),
        Pane(
            msg("Its output") if ended else msg("Its output so far"),
            run.output.found or _NOTHING,
            msg("(nothing)"),
        ),
    ]
    if run.code:
        code = Pane(msg("Code"), Excerpt(run.code))
        given, printed = given + printed[: 1 if run.input.text else 0], [code, *printed[1:]]
    if run.written_files and not any(pane.content.text for pane in printed):
        printed = []
    written = [
        [Pane(msg("Expected {name}", name=name), file.expected, empty), written_pane(name, file)]
        for name, file in run.written_files.items()
    ]
    return [each for each in (given, printed, *written) if each]


def _panes_of_a_call(run: SampleRun, printed: Excerpt) -> list[list[Pane]]:
    call = [
        Pane(msg("Call"), run.input),
        Pane(msg("Expected result"), run.output.expected),
        Pane(msg("Its result"), run.output.found or _NOTHING, msg("(nothing)")),
    ]
    return (
        [call, [Pane(msg("What it printed, which is ignored"), printed)]]
        if printed.text
        else [call]
    )


def written_pane(name: str, file: ComparedText) -> Pane:
    if_empty = msg("(empty)") if file.found else msg("(not written)")
    return Pane(msg("Its {name}", name=name), file.found or _NOTHING, if_empty)


def _expected_title(run: SampleRun) -> Message:
    if run.expects_pattern:
        return msg("Expected pattern")
    return msg("One right output") if run.has_other_answers else msg("Expected output")
