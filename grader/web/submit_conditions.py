"""The conditions on which a submission would be taken now, to show beside its button."""

import math
from datetime import timedelta

from msgspec import Struct

from grader.grading.attempts import Origin
from grader.grading.lateness import DeadlineTerms, Lateness
from grader.web.access import ContestAccess, Phase
from grader.web.scores.attempts import lateness_of

_DAY = timedelta(days=1)
_AGAIN_S = 60


class SubmitConditions(Struct, frozen=True, kw_only=True):
    attempts_left: int | None
    is_withdrawn: bool
    is_late: bool
    late_cost: float  # In percent of the score.
    again: int  # Seconds until these may have changed.


def conditions_of(access: ContestAccess, problem: str) -> SubmitConditions:
    end, now = access.end, access.now
    is_late = access.phase is Phase.LATE and not access.is_staff
    days = (now - end) // _DAY + 1 if end and is_late else 0
    changes = [end and end + days * _DAY, access.late_end]
    waits = [math.ceil((each - now).total_seconds()) for each in changes if each and each > now]
    return SubmitConditions(
        attempts_left=access.attempts_left(problem),
        is_withdrawn=problem in access.contest.withdrawn,
        is_late=is_late,
        late_cost=100 - 100 * _kept_now(access) if is_late else 0,
        again=min([_AGAIN_S, *waits]),
    )


def _kept_now(access: ContestAccess) -> float:
    terms = DeadlineTerms(
        rule=lateness_of(access.contest) or Lateness(), extra_time=access.extra_time
    )
    return terms.share(Origin(path="", name="", time=access.now)).most
