"""The holes in a problem's tests, for a script."""

from collections import Counter
from pathlib import Path
from typing import Any

from grader.authoring.harden.run import Report
from grader.authoring.harden.suspects import Status, Suspect
from grader.authoring.hunt.subject import Failure
from grader.model.results import JSON_FORMAT
from grader.storage.text import path_text

_GONE = (Status.KILLED, Status.NOT_COMPILED, Status.SAME_PROGRAM)


def exit_status(report: Report) -> int:
    statuses = {each.status for each in survivors_in(report)}
    return 3 if Status.JUDGE_ERROR in statuses else int(Status.HOLE in statuses)


def harden_values(report: Report) -> dict[str, Any]:
    order, survivors = report.order, survivors_in(report)
    statuses = Counter(each.status for each in survivors)
    return {
        "format": JSON_FORMAT,
        "problem": report.problem,
        "ok": not exit_status(report),
        "solutions": [place_of(report, each.path) for each in order.solutions],
        "mutants": mutant_counts(report),
        "submissions": submission_counts(report),
        "holes": statuses[Status.HOLE],
        "closed": statuses[Status.CLOSED],
        "added": list(report.added),
        "why_not_hunted": str(report.obstacle) or None,
        "seconds": round(report.seconds, 3),
        "seed": order.seed,
        "survivors": [_survivor_values(report, each) for each in survivors],
    }


def survivors_in(report: Report) -> list[Suspect]:
    suspects = (*report.wrong_solutions, *report.mutants, *report.submissions)
    return [each for each in suspects if each.status not in _GONE]


def mutant_counts(report: Report) -> dict[str, int]:
    statuses = Counter(each.status for each in report.mutants)
    gone = {status.value: statuses[status] for status in _GONE}
    tried = len(report.mutants)
    left = tried - sum(gone.values())
    return {"possible": report.order.possible, "tried": tried, **gone, "survived": left}


def submission_counts(report: Report) -> dict[str, int]:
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
        "path": place_of(report, suspect.path),
        "mutant": {name: getattr(mutant, name) for name in fields} if mutant else None,
        "status": suspect.status.value,
        "message": str(suspect.message),
        "inputs_tried": suspect.inputs_tried,
        "counterexample": _counterexample(failure) if failure else None,
        "closed_by": suspect.failed_test if suspect.status is Status.CLOSED else None,
    }


def _counterexample(failure: Failure) -> dict[str, Any]:
    return {
        "input": as_text(failure.test.input),
        "expected": as_text(failure.test.answer),
        "output": as_text(failure.output),
        "verdict": failure.result.verdict.value,
        "message": str(failure.result.message),
        "transcript": failure.result.transcript,
    }


def place_of(report: Report, path: Path) -> str:
    return path_text(
        path.relative_to(report.folder) if path.is_relative_to(report.folder) else path
    )


def as_text(data: bytes) -> str:
    return data.decode(errors="replace")
