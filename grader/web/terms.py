"""On what terms a submission would be taken now, for saying so beside the Submit button."""

import math
from datetime import timedelta

from msgspec import Struct

from grader.web.access import ContestAccess, Phase

_DAY = timedelta(days=1)
_AGAIN_S = 60


class SubmitTerms(Struct, frozen=True, kw_only=True):
    attempts_left: int | None
    is_late: bool
    late_cost: float  # In percent of the score.
    again: int  # Seconds until these may have changed.


def terms_of(access: ContestAccess, problem: str) -> SubmitTerms:
    contest, end, now = access.contest, access.end, access.now
    is_late = access.phase is Phase.LATE and not access.is_staff
    days = (now - end) // _DAY + 1 if end and is_late else 0
    changes = [end and end + days * _DAY, access.late_end]
    waits = [math.ceil((each - now).total_seconds()) for each in changes if each and each > now]
    return SubmitTerms(
        attempts_left=access.attempts_left(problem),
        is_late=is_late,
        late_cost=min(100, contest.late_penalty + days * contest.late_per_day) if is_late else 0,
        again=min([_AGAIN_S, *waits]),
    )
