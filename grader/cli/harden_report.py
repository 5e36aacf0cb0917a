"""The report of `grader harden`, as lines for a terminal."""

from collections import Counter
from collections.abc import Sequence

import click

from grader.authoring.harden.candidates import Candidate, CandidateStatus
from grader.authoring.harden.run import HardenReport
from grader.cli.explanation import TRANSCRIPT_HEADING
from grader.cli.harden_values import mutant_counts, shown_path, submission_counts, survivors_in
from grader.cli.terminal import block, shortened, title_line, wrapped
from grader.model.explanation import Counterexample
from grader.model.messages import Message, msg

_LINES_SHOWN = 12
_CODE_SHOWN = 70
_HEADINGS = {
    CandidateStatus.MAYBE_EQUIVALENT: msg("Maybe equivalent: no input was found that these fail."),
    CandidateStatus.SURVIVED: msg("These pass every test, and no other input was tried on them."),
    CandidateStatus.SLOW: msg(
        "Stopped for being far slower than the solution, perhaps in an endless loop:"
    ),
    CandidateStatus.JUDGE_ERROR: msg("The judge failed on these:"),
}


def harden_lines(report: HardenReport) -> list[str]:
    survivors = survivors_in(report)
    lines = [title_line(report.problem), *_counts(report)]
    for status, heading in _HEADINGS.items():
        if listed := [each for each in survivors if each.status is status]:
            lines += ["", *wrapped(heading), *_listing(report, listed)]
    by_input: dict[bytes, list[tuple[Candidate, Counterexample]]] = {}
    for each in survivors:
        if failure := each.failure:
            by_input.setdefault(failure.test.shown, []).append((each, failure.as_counterexample()))
    for holes in by_input.values():
        lines += ["", *_holes(report, holes)]
    if report.added:
        lines += ["", *wrapped(msg("Added to the tests as {name}.", name=", ".join(report.added)))]
    return [*lines, "", *wrapped(_conclusion(report, survivors))]


def _counts(report: HardenReport) -> list[str]:
    request, mutants, sentences = report.request, mutant_counts(report), []
    if request.solutions:
        names = ", ".join(shown_path(report, each.path) for each in request.solutions)
        sentences.append(msg("Mutated: {names}", names=names))
        if mutants["tried"] < request.possible:
            sample = msg(
                "This is an even sample: {tried} of {possible} mutants. --max-mutants sets "
                "its size.",
                tried=mutants["tried"],
                possible=mutants["possible"],
            )
            sentences.append(sample)
        sentences.append(
            msg(
                "Mutants: {tried}. Killed: {killed}; not compiled: {not_compiled}; compiled to the "
                "same program: {same_program}; survived: {survived}.",
                tried=mutants["tried"],
                killed=mutants["killed"],
                not_compiled=mutants["not_compiled"],
                same_program=mutants["same_program"],
                survived=mutants["survived"],
            )
        )
    if request.submissions:
        sources = submission_counts(report)
        sentences.append(
            msg(
                "Accepted submissions: {accepted}. Skipped: {not_accepted} not accepted, "
                "{not_sources} not usable as sources.",
                accepted=sources["accepted"],
                not_accepted=sources["not_accepted"],
                not_sources=sources["not_sources"],
            )
        )
    seconds = round(report.seconds, 1)
    sentences.append(
        msg("It took {seconds} s, with seed {seed}.", seconds=seconds, seed=request.seed)
    )
    return [line for each in sentences for line in wrapped(each)]


def _listing(report: HardenReport, candidates: Sequence[Candidate]) -> list[str]:
    lines, path = [], None
    for each in candidates:
        if each.path != path:
            lines += wrapped(shown_path(report, path := each.path), "  ")
        # On a busy machine there may have been few, and then "maybe" means less.
        tried = msg("inputs tried: {count}", count=each.inputs_tried) if each.inputs_tried else ""
        lines += wrapped("; ".join(filter(None, (_mutation(each), str(tried)))), "    ")
        lines += wrapped(each.message, "      ")
    return lines


def _holes(report: HardenReport, holes: Sequence[tuple[Candidate, Counterexample]]) -> list[str]:
    """Show one input, and what each program that fails it does."""
    first, indent = holes[0][1], "    "
    heading, failure = msg("The tests missed this input:"), holes[0][0].failure
    if failure and not failure.test.generator_call:
        heading = msg("The tests missed this input, which was made to resemble them:")
    lines = [click.style(line, bold=True) for line in wrapped(heading)]
    lines += block("", first.input, most=_LINES_SHOWN)
    if first.transcript is None:
        lines += block(msg("The reference's answer:"), first.expected, most=_LINES_SHOWN)
    for candidate, found in holes:
        name = ", ".join(filter(None, (shown_path(report, candidate.path), _mutation(candidate))))
        lines += ["", *wrapped(name, "  "), *wrapped(f"{found.verdict}: {found.message}", indent)]
        heading, text = msg("Its output:"), found.output
        if found.transcript is not None:
            heading, text = TRANSCRIPT_HEADING, found.transcript
        if text:
            lines += block(heading, text, indent, _LINES_SHOWN)
        if candidate.status is CandidateStatus.CLOSED:
            closed = msg("Closed: it now fails {test}.", test=candidate.failed_test)
            lines += wrapped(closed, indent)
        elif report.request.adder and candidate.status is CandidateStatus.HOLE:
            lines += wrapped(msg("Still open: it passes every test."), indent)
    return lines


def _conclusion(report: HardenReport, survivors: Sequence[Candidate]) -> Message:
    statuses = Counter(each.status for each in survivors)
    holes, closed = statuses[CandidateStatus.HOLE], statuses[CandidateStatus.CLOSED]
    if report.obstacle and statuses[CandidateStatus.SURVIVED]:
        return msg("There can be no search for holes. {cause}", cause=report.obstacle)
    if report.request.adder and holes + closed:
        return msg("Holes closed: {closed}. Still open: {holes}.", closed=closed, holes=holes)
    if holes:
        return msg("Holes: {holes}. --apply adds their inputs to the tests.", holes=holes)
    return msg("No hole was found.")


def _mutation(candidate: Candidate) -> str:
    if not (mutant := candidate.mutant):
        return ""
    before, after = (
        shortened(" ".join(c.split()), _CODE_SHOWN) for c in (mutant.before, mutant.after)
    )
    return str(
        msg(
            "line {line}, column {column}: '{before}' to '{after}'",
            line=mutant.line,
            column=mutant.column,
            before=before,
            after=after,
        )
    )
