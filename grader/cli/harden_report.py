"""The holes in a problem's tests, for a person and for a script."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from grader.authoring.harden.run import Report
from grader.authoring.harden.suspects import Status, Suspect
from grader.authoring.hunt.subject import Failure
from grader.cli.terminal import shortened, width, wrapped
from grader.model.messages import Message, msg
from grader.model.results import JSON_FORMAT
from grader.storage.text import path_text

_LINES_SHOWN = 12
_CODE_SHOWN = 70
_OUT_OF_THE_GAME = (Status.KILLED, Status.NOT_COMPILED, Status.SAME_PROGRAM)
_HEADINGS = {
    Status.MAYBE_EQUIVALENT: msg("Maybe equivalent: no input was found that these fail."),
    Status.NOT_HUNTED: msg("These pass every test, and no other input was tried on them."),
    Status.SLOW: msg("Stopped for being far slower than the solution, perhaps in an endless loop:"),
    Status.JUDGE_ERROR: msg("The judge failed on these:"),
}


def exit_status(report: Report) -> int:
    statuses = {each.status for each in _survivors(report)}
    return 3 if Status.JUDGE_ERROR in statuses else int(Status.HOLE in statuses)


def harden_values(report: Report) -> dict[str, Any]:
    order, survivors = report.order, _survivors(report)
    statuses = Counter(each.status for each in survivors)
    return {
        "format": JSON_FORMAT,
        "problem": report.problem,
        "ok": not exit_status(report),
        "solutions": [_place(report, each.path) for each in order.solutions],
        "mutants": _mutant_counts(report),
        "submissions": _submission_counts(report),
        "holes": statuses[Status.HOLE],
        "closed": statuses[Status.CLOSED],
        "added": list(report.added),
        "why_not_hunted": str(report.obstacle) or None,
        "seconds": round(report.seconds, 3),
        "seed": order.seed,
        "survivors": [_survivor_values(report, each) for each in survivors],
    }


def _survivors(report: Report) -> list[Suspect]:
    suspects = (*report.wrong_solutions, *report.mutants, *report.submissions)
    return [each for each in suspects if each.status not in _OUT_OF_THE_GAME]


def _mutant_counts(report: Report) -> dict[str, int]:
    statuses = Counter(each.status for each in report.mutants)
    gone = {status.value: statuses[status] for status in _OUT_OF_THE_GAME}
    tried = len(report.mutants)
    left = tried - sum(gone.values())
    return {"possible": report.order.possible, "tried": tried, **gone, "survived": left}


def _submission_counts(report: Report) -> dict[str, int]:
    judged = [s for s in report.submissions if s.status is not Status.JUDGE_ERROR or s.inputs_tried]
    refused = sum(each.status is Status.KILLED for each in judged)
    return {
        "accepted": len(judged) - refused,
        "not_accepted": refused,
        "not_sources": report.order.unusable,
    }


def _survivor_values(report: Report, suspect: Suspect) -> dict[str, Any]:
    mutant, failure = suspect.mutant, suspect.failure
    fields = ("line", "column", "kind", "before", "after")
    return {
        "path": _place(report, suspect.path),
        "mutant": {name: getattr(mutant, name) for name in fields} if mutant else None,
        "status": suspect.status.value,
        "message": str(suspect.message),
        "inputs_tried": suspect.inputs_tried,
        "counterexample": _counterexample(failure) if failure else None,
        "closed_by": suspect.failed_test if suspect.status is Status.CLOSED else None,
    }


def _counterexample(failure: Failure) -> dict[str, Any]:
    return {
        "input": _text(failure.test.input),
        "expected": _text(failure.test.answer),
        "output": _text(failure.output),
        "verdict": failure.result.verdict.value,
        "message": str(failure.result.message),
        "transcript": failure.result.transcript,
    }


def harden_lines(report: Report) -> list[str]:
    survivors = _survivors(report)
    lines = [click.style(shortened(report.problem, width()), bold=True), *_counts(report)]
    for status, heading in _HEADINGS.items():
        if listed := [each for each in survivors if each.status is status]:
            lines += ["", *wrapped(heading), *_listing(report, listed)]
    by_input: dict[bytes, list[tuple[Suspect, Failure]]] = {}
    for each in survivors:
        if each.failure:
            by_input.setdefault(each.failure.test.input, []).append((each, each.failure))
    for holes in by_input.values():
        lines += ["", *_holes(report, holes)]
    if report.added:
        lines += ["", *wrapped(msg("Added to the plan as {name}.", name=", ".join(report.added)))]
    return [*lines, "", *wrapped(_conclusion(report, survivors))]


def _counts(report: Report) -> list[str]:
    order, mutants, said = report.order, _mutant_counts(report), []
    if order.solutions:
        names = ", ".join(_place(report, each.path) for each in order.solutions)
        said.append(msg("Mutated: {names}", names=names))
        if mutants["tried"] < order.possible:
            said.append(
                msg(
                    "This is an even sample: {tried} of {possible} mutants. --max-mutants sets "
                    "its size.",
                    **mutants,
                )
            )
        said.append(
            msg(
                "Mutants: {tried}. Killed: {killed}; not compiled: {not_compiled}; compiled to the "
                "same program: {same_program}; survived: {survived}.",
                **mutants,
            )
        )
    if order.submissions:
        said.append(
            msg(
                "Accepted submissions: {accepted}. Skipped: {not_accepted} not accepted, "
                "{not_sources} not usable as sources.",
                **_submission_counts(report),
            )
        )
    seconds = round(report.seconds, 1)
    said.append(msg("It took {seconds} s, with seed {seed}.", seconds=seconds, seed=order.seed))
    return [line for each in said for line in wrapped(each)]


def _listing(report: Report, suspects: Sequence[Suspect]) -> list[str]:
    lines, path = [], None
    for each in suspects:
        if each.path != path:
            lines += wrapped(_place(report, path := each.path), "  ")
        # On a busy machine there may have been few, and then "maybe" means less.
        tried = msg("inputs tried: {count}", count=each.inputs_tried) if each.inputs_tried else ""
        lines += wrapped("; ".join(filter(None, (_change(each), str(tried)))), "    ")
        lines += wrapped(each.message, "      ")
    return lines


def _holes(report: Report, holes: Sequence[tuple[Suspect, Failure]]) -> list[str]:
    test, result = holes[0][1].test, holes[0][1].result
    lines = [click.style(line, bold=True) for line in wrapped(msg("The tests missed this input:"))]
    lines += _block(_text(test.input), "  ")
    if result.transcript is None:
        lines += wrapped(msg("The reference's answer:"), "  ") + _block(_text(test.answer), "  ")
    for suspect, failure in holes:
        result, indent = failure.result, "    "
        name = ", ".join(filter(None, (_place(report, suspect.path), _change(suspect))))
        lines += ["", *wrapped(name, "  "), *wrapped(f"{result.verdict}: {result.message}", indent)]
        heading, said = msg("Its output:"), _text(failure.output)
        if result.transcript is not None:
            heading, said = msg("Transcript (< the judge, > the submission):"), result.transcript
        if said:
            lines += wrapped(heading, indent) + _block(said, indent)
        if suspect.status is Status.CLOSED:
            lines += wrapped(msg("Closed: it now fails {test}.", test=suspect.failed_test), indent)
        elif report.order.apply and suspect.status is Status.HOLE:
            lines += wrapped(msg("Still open: it passes every test."), indent)
    return lines


def _conclusion(report: Report, survivors: Sequence[Suspect]) -> Message:
    statuses = Counter(each.status for each in survivors)
    holes, closed = statuses[Status.HOLE], statuses[Status.CLOSED]
    if report.obstacle and statuses[Status.NOT_HUNTED]:
        return msg("Holes cannot be hunted for. {cause}", cause=report.obstacle)
    if report.order.apply and holes + closed:
        return msg("Holes closed: {closed}. Still open: {holes}.", closed=closed, holes=holes)
    if holes:
        return msg("Holes: {holes}. --apply adds their inputs to the plan.", holes=holes)
    return msg("No hole was found.")


def _change(suspect: Suspect) -> str:
    if not (mutant := suspect.mutant):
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


def _place(report: Report, path: Path) -> str:
    return path_text(
        path.relative_to(report.folder) if path.is_relative_to(report.folder) else path
    )


def _block(text: str, indent: str) -> list[str]:
    rows = text.removesuffix("\n").split("\n", _LINES_SHOWN)
    rows[_LINES_SHOWN:] = ["..."] * (len(rows) > _LINES_SHOWN)
    return [f"{indent}| {shortened(row[: width()], width() - len(indent) - 2)}" for row in rows]


def _text(data: bytes) -> str:
    return data.decode(errors="replace")
