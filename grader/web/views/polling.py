"""How soon a live part asks again, in seconds."""

from collections.abc import Iterable

from grader.web.models import SubmissionRecord

_SOONEST_S, _LATEST_S = 1, 15
_BUSY_LIST_S, _QUIET_LIST_S = 5, 30


def again_after(waited_s: float) -> float:
    """For a result that is awaited: a fifth of the wait so far, within bounds."""
    return min(max(waited_s // 5, _SOONEST_S), _LATEST_S)


def list_again(shown: Iterable[SubmissionRecord], *, is_busy: bool = False) -> int:
    """For a list. Even a quiet one may change, by a rejudge or from another tab."""
    return _BUSY_LIST_S if is_busy or any(each.waiting for each in shown) else _QUIET_LIST_S
