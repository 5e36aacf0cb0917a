"""What judging has cost lately, by problem and language."""

from statistics import median_low
from typing import NamedTuple

_ACCOUNTS = 15
_FIRST_GUESS_S = 0.3


class JudgingKind(NamedTuple):
    problem: str
    language: str
    is_trial: bool


class RecentCosts:
    """Keeps one figure for each of the last few accounts, and gives their median. So one student's
    endless loops do not make a problem look dear."""

    def __init__(self) -> None:
        self._by_account: dict[JudgingKind, dict[int, float]] = {}
        self._medians: dict[JudgingKind, float] = {}

    def note(self, kind: JudgingKind, account: int, seconds: float) -> None:
        costs = self._by_account.setdefault(kind, {})
        costs.pop(account, None)
        costs[account] = seconds
        if len(costs) > _ACCOUNTS:
            del costs[next(iter(costs))]
        self._medians[kind] = median_low([_FIRST_GUESS_S, *costs.values()])

    def expected_s(self, kind: JudgingKind) -> float:
        return self._medians.get(kind, _FIRST_GUESS_S)
