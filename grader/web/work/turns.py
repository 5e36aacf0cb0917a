"""The order in which submissions, tries on the samples and runs are served."""

from collections.abc import Mapping, Sequence

from msgspec import Struct


class QueueHead(Struct, frozen=True, kw_only=True):
    """An account's oldest waiting submission of one kind to one problem."""

    number: int
    account: int
    is_rejudge: bool = False
    is_trial: bool = False


class NextTurn(Struct, frozen=True):
    numbers: list[int]  # The submissions to judge now, each of another account.
    may_run: bool  # Whether runs on students' own inputs may start.


def next_turn(
    heads: Sequence[QueueHead], served: Mapping[int, int], *, room: int, room_for_trials: int
) -> NextTurn:
    """Fill `room` places with new submissions, then tries, then rejudges. Among equals, the account
    whose last turn in `served` is the oldest goes first. Runs wait while a new submission does."""
    chosen: dict[int, int] = {}
    for head in sorted(
        heads, key=lambda h: (h.is_rejudge, h.is_trial, served.get(h.account, 0), h.number)
    ):
        if head.account not in chosen and (room_for_trials > 0 or not head.is_trial):
            chosen[head.account] = head.number
            room_for_trials -= head.is_trial
    new = {head.account for head in heads if not head.is_rejudge and not head.is_trial}
    return NextTurn([*chosen.values()][:room], may_run=len(new) <= room)
