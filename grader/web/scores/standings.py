"""The scoreboard's figures. Nothing here does input or output."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from msgspec import Struct, structs

from grader.grading.gradebook import Column
from grader.grading.grades import grade_rows
from grader.grading.lateness import Lateness
from grader.grading.policy import Policy
from grader.grading.students import plain_name
from grader.model.results import UNBOUNDED, Verdict
from grader.web.models import Account, Contest, ContestKind, SubmissionRecord
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import attempts_of, lateness_of, rule_of, student_of

_MINUTE = timedelta(minutes=1)


class ScoreboardCell(Struct, frozen=True, kw_only=True):
    """A student's record on one problem."""

    tries: int = 0  # Those that count.
    pending: int = 0  # Those whose result is not known, or not shown.
    solved: bool = False
    points: float = 0  # For OBI's style.
    minute: int = 0  # For ICPC's style.
    outdated: bool = False  # One of its results is from before a change to the problem.


class Standing(Struct, frozen=True, kw_only=True):
    """A row of the scoreboard."""

    account: Account
    cells: tuple[ScoreboardCell, ...]
    total: float  # Points, or problems solved.
    penalty: int = 0
    last: int = 0  # The minute of the last problem solved.
    rank: int = 0


def standings(
    contest: Contest,
    accounts: Iterable[Account],
    submissions: Iterable[SubmissionRecord],
    problems: Sequence[ProblemState],
    hidden_from: datetime | None,
    extra_times: Mapping[int, timedelta],
) -> list[Standing]:
    """Rank the accounts. `submissions` are in the order of receipt. Ties share a rank."""
    own: dict[int, list[SubmissionRecord]] = {}
    for each in submissions:
        if hidden_from and each.received >= hidden_from:
            # A copy with no result, so that nothing below can depend on it.
            each = SubmissionRecord(account_id=each.account_id, problem=each.problem)
        own.setdefault(each.account_id, []).append(each)
    found = []
    for account in accounts:
        theirs = own.get(account.pk, [])
        if contest.kind == ContestKind.ICPC:
            standing = _by_penalty(contest, account, theirs)
        else:
            standing = _by_points(contest, account, theirs, extra_times.get(account.pk))
        found.append(_with_outdated(standing, theirs, problems))
    found.sort(key=lambda each: (_sort_key(each), plain_name(each.account.name), each.account.pk))
    ranks: dict[tuple[float, int, int], int] = {}
    return [
        structs.replace(each, rank=ranks.setdefault(_sort_key(each), place))
        for place, each in enumerate(found, 1)
    ]


def _with_outdated(
    standing: Standing, own: Sequence[SubmissionRecord], problems: Sequence[ProblemState]
) -> Standing:
    cells = []
    for cell, problem in zip(standing.cells, problems, strict=True):
        outdated = any(each.problem == problem.name and problem.outdates(each) for each in own)
        cells.append(structs.replace(cell, outdated=outdated))
    return structs.replace(standing, cells=tuple(cells))


def _sort_key(standing: Standing) -> tuple[float, int, int]:
    return -standing.total, standing.penalty, standing.last


def is_full(points: float, most: float) -> bool:
    return most == UNBOUNDED or points > most or math.isclose(points, most)


def _by_points(
    contest: Contest,
    account: Account,
    own: Sequence[SubmissionRecord],
    extra_time: timedelta | None,
) -> Standing:
    """Score a row as OBI does, with the same points as the grades."""
    known = [each for each in own if each.has_result]
    [row] = grade_rows(
        [student_of(account, extra_time)],
        attempts_of(known, {account.pk: account}),
        (),
        [Column(name=name, title=name) for name in contest.problems],
        Policy(attempts=rule_of(contest), late=lateness_of(contest) or Lateness()),
    )
    cells = []
    for name, mark in zip(contest.problems, row.marks, strict=True):
        most = max((each.max_score for each in known if each.problem == name), default=0)
        points = mark.points or 0
        cells.append(
            ScoreboardCell(
                tries=len(mark.attempts),
                pending=sum(each.problem == name for each in own) - len(mark.attempts),
                solved=points > 0 and is_full(points, round(most, 2)),
                points=points,
            )
        )
    return Standing(account=account, cells=tuple(cells), total=row.total or 0)


def _by_penalty(contest: Contest, account: Account, own: Sequence[SubmissionRecord]) -> Standing:
    cells = [
        _until_solved(contest, [each for each in own if each.problem == name])
        for name in contest.problems
    ]
    solved = [cell for cell in cells if cell.solved]
    return Standing(
        account=account,
        cells=tuple(cells),
        total=len(solved),
        penalty=sum(cell.minute + (cell.tries - 1) * contest.penalty_minutes for cell in solved),
        last=max((cell.minute for cell in solved), default=0),
    )


def _until_solved(contest: Contest, submissions: Iterable[SubmissionRecord]) -> ScoreboardCell:
    tries = pending = 0
    for each in submissions:
        if not each.has_result:
            pending += 1
        elif each.verdict != Verdict.CE:
            tries += 1
            if each.verdict == Verdict.AC and is_full(each.score, each.max_score):
                minute = max(0, (each.received - contest.start) // _MINUTE)
                return ScoreboardCell(tries=tries, pending=pending, solved=True, minute=minute)
    return ScoreboardCell(tries=tries, pending=pending)
