"""The order in which submissions, tries on the samples and runs are served."""

from collections.abc import Sequence

from msgspec import Struct

_DELAY = 120  # seconds of precedence lost for each second of expected cost
_MOST_EXPECTED_S = 2
_REPEAT_S = 20


class QueueHead(Struct, kw_only=True):
    """An account's oldest waiting submission of one kind to one problem."""

    number: int
    account: int
    since: float  # When it came or, if later, when an earlier one of its account ended.
    expected_s: float = 0
    is_repeat: bool = False  # The account had already submitted to this problem.
    is_rejudge: bool = False
    is_trial: bool = False

    @property
    def delay_s(self) -> float:
        """For how long it lets cheaper and first submissions overtake it. That is bounded, so
        nobody starves."""
        return _DELAY * self.believed_s + _REPEAT_S * (self.is_repeat or self.is_trial)

    @property
    def believed_s(self) -> float:
        return min(self.expected_s, _MOST_EXPECTED_S)

    @property
    def due(self) -> float:
        return self.since + self.delay_s


class NextTurn(Struct, frozen=True):
    numbers: list[int]  # The submissions to judge now, each of another account.
    may_run: bool  # Whether runs on students' own inputs may start.


def next_turn(
    heads: Sequence[QueueHead],
    running: Sequence[float],
    *,
    room: int,
    room_for_trials: int,
    enough: int,
) -> NextTurn:
    """Fill up to `room` places with those due soonest, and then with rejudges.

    `running` has the times at which those with the judges are due. One that would have `enough`
    ahead of it to keep the cores busy stays in the queue, where it does not hold its account's one
    place. Runs wait while more accounts have a new submission than there is room for."""
    chosen: dict[int, int] = {}
    for head in sorted(heads, key=lambda each: (each.is_rejudge, each.due, each.number)):
        ahead = len(chosen) + sum(head.is_rejudge or due <= head.due for due in running)
        if len(chosen) >= room or ahead >= enough:
            break
        if head.account not in chosen and (room_for_trials > 0 or not head.is_trial):
            chosen[head.account] = head.number
            room_for_trials -= head.is_trial
    new = {head.account for head in heads if not head.is_rejudge and not head.is_trial}
    return NextTurn([*chosen.values()], may_run=len(new) <= room)
