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
from grader.web.scores.competitors import Competitor, Status

_MINUTE = timedelta(minutes=1)
Submissions = Sequence[SubmissionRecord]  # In the order of receipt.


class ScoreboardCell(Struct, frozen=True, kw_only=True):
    """A competitor's record on one problem."""

    tries: int = 0  # Those that count.
    pending: int = 0  # Those whose result is not known, or not shown.
    solved_at: datetime | None = None
    pending_since: datetime | None = None
    points: float = 0  # For OBI's style.
    minute: int = 0  # For ICPC's style.
    outdated: bool = False  # One of its results is from before a change to the problem.
    is_first: bool = False  # No ranked competitor solved it earlier, or may yet prove to have.

    @property
    def solved(self) -> bool:
        return self.solved_at is not None


class Standing(Struct, frozen=True, kw_only=True):
    """A row of the scoreboard."""

    competitor: Competitor
    cells: tuple[ScoreboardCell, ...]
    total: float  # Points, or problems solved.
    penalty: int = 0
    last: int = 0  # The minute of the last problem solved.
    rank: int = 0  # For one who is not ranked, the rank that they would have.

    @property
    def account(self) -> Account:
        return self.competitor.account


def standings(
    contest: Contest,
    competitors: Iterable[Competitor],
    submissions: Iterable[SubmissionRecord],
    problems: Sequence[ProblemState],
    hidden_from: datetime | None,
) -> list[Standing]:
    """Make the scoreboard, with a cell for each of `problems`."""
    own = by_account(hiding(submissions, hidden_from))
    rows = (
        standing_of(contest, each, own.get(each.account.pk, []), problems) for each in competitors
    )
    return ranked(rows)


def hiding(submissions: Iterable[SubmissionRecord], since: datetime | None) -> Submissions:
    """Replace those from that time on by copies with no result, on which nothing can depend."""
    return [
        SubmissionRecord(account_id=each.account_id, problem=each.problem, received=each.received)
        if since and each.received >= since
        else each
        for each in submissions
    ]


def by_account(submissions: Iterable[SubmissionRecord]) -> Mapping[int, Submissions]:
    own: dict[int, list[SubmissionRecord]] = {}
    for each in submissions:
        own.setdefault(each.account_id, []).append(each)
    return own


def standing_of(
    contest: Contest, competitor: Competitor, own: Submissions, problems: Sequence[ProblemState]
) -> Standing:
    """Make one row, with no rank yet."""
    sent = [[each for each in own if each.problem == problem.name] for problem in problems]
    if contest.kind == ContestKind.ICPC:
        standing = _by_penalty(contest, competitor, sent)
    else:
        standing = _by_points(contest, competitor, sent, [each.name for each in problems])
    cells = (
        structs.replace(cell, outdated=any(map(problem.outdates, theirs)))
        for cell, problem, theirs in zip(standing.cells, problems, sent, strict=True)
    )
    return structs.replace(standing, cells=tuple(cells))


def ranked(rows: Iterable[Standing]) -> list[Standing]:
    """Sort and rank rows, and mark the first solutions. Ties share a rank, and only those who are
    ranked take one up."""
    rows, found = sorted(rows, key=place_of), []
    official = [each.cells for each in rows if each.competitor.status is Status.RANKED]
    firsts = [_first_of(cells) for cells in zip(*official, strict=True)]
    ranks: dict[tuple[float, int, int], int] = {}
    above = 0
    for each in rows:
        rank = ranks.setdefault(_score(each), above + 1)
        if each.competitor.status is Status.RANKED:
            above += 1
            cells = (
                structs.replace(cell, is_first=True) if first and cell.solved_at == first else cell
                for cell, first in zip(each.cells, firsts, strict=True)
            )
            each = structs.replace(each, cells=tuple(cells))
        found.append(structs.replace(each, rank=rank))
    return found


def place_of(row: Standing) -> tuple[bool, tuple[float, int, int], str, int]:
    """Return the key by which rows are sorted."""
    is_out = row.competitor.status is Status.DISQUALIFIED
    return is_out, _score(row), plain_name(row.account.name), row.account.pk


def _score(standing: Standing) -> tuple[float, int, int]:
    return -standing.total, standing.penalty, standing.last


def _first_of(cells: Sequence[ScoreboardCell]) -> datetime | None:
    first = min((each.solved_at for each in cells if each.solved_at), default=None)
    is_open = first and any(
        each.pending_since and each.pending_since < first and each.solved_at != first
        for each in cells
    )
    return None if is_open else first


def is_full(points: float, most: float) -> bool:
    return most == UNBOUNDED or points > most or math.isclose(points, most)


def solves(submission: SubmissionRecord) -> bool:
    return submission.verdict == Verdict.AC and is_full(submission.score, submission.max_score)


def _by_points(
    contest: Contest, competitor: Competitor, sent: Sequence[Submissions], names: Sequence[str]
) -> Standing:
    """Score a row as OBI does, with the same points as the grades."""
    account = competitor.account
    [row] = grade_rows(
        [student_of(account, competitor.extra_time)],
        attempts_of([e for each in sent for e in each if e.has_result], {account.pk: account}),
        (),
        [Column(name=name, title=name) for name in names],
        Policy(attempts=rule_of(contest), late=lateness_of(contest) or Lateness()),
    )
    cells = []
    for theirs, mark in zip(sent, row.marks, strict=True):
        most = max((each.max_score for each in theirs if each.has_result), default=0)
        points, waiting = mark.points or 0, [e.received for e in theirs if not e.has_result]
        solved_at = None
        if mark.marked_attempt and points > 0 and is_full(points, round(most, 2)):
            solved_at = next(
                (e.received for e in theirs if solves(e)), mark.marked_attempt.origin.time
            )
        cells.append(
            ScoreboardCell(
                tries=len(mark.attempts),
                pending=len(waiting),
                pending_since=min(waiting, default=None),
                solved_at=solved_at,
                points=points,
            )
        )
    return Standing(competitor=competitor, cells=tuple(cells), total=row.total or 0)


def _by_penalty(contest: Contest, competitor: Competitor, sent: Sequence[Submissions]) -> Standing:
    cells = [_until_solved(contest, each) for each in sent]
    solved = [cell for cell in cells if cell.solved]
    return Standing(
        competitor=competitor,
        cells=tuple(cells),
        total=len(solved),
        penalty=sum(cell.minute + (cell.tries - 1) * contest.penalty_minutes for cell in solved),
        last=max((cell.minute for cell in solved), default=0),
    )


def _until_solved(contest: Contest, submissions: Submissions) -> ScoreboardCell:
    tries, waiting, solved_at = 0, [], None
    for each in submissions:
        if not each.has_result:
            waiting.append(each.received)
        elif each.verdict != Verdict.CE:
            tries += 1
            if solves(each):
                solved_at = each.received
                break
    return ScoreboardCell(
        tries=tries,
        pending=len(waiting),
        pending_since=min(waiting, default=None),
        solved_at=solved_at,
        minute=max(0, (solved_at - contest.start) // _MINUTE) if solved_at else 0,
    )
