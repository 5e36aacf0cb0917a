"""New passwords, held in memory for a while so that their page can be loaded again."""

import threading
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from grader.web.limits import SLIPS_MINUTES
from grader.web.models import Account


class PasswordSlip(Struct, frozen=True):
    """An account and its new password, to be printed. It is never written to the disk."""

    account: Account
    password: str


class SlipBatch(Struct, frozen=True):
    """The slips that one form made."""

    key: str  # That form's receipt.
    owner: int  # The instructor who sent it.
    made: datetime
    slips: Sequence[PasswordSlip]
    known: int = 0  # How many on a roster had an account already.
    course: int | None = None  # The one that they were made in.


class RecentSlips:
    def __init__(self) -> None:
        self._batches: dict[str, SlipBatch] = {}
        self._lock = threading.Lock()

    def add(self, batch: SlipBatch) -> None:
        """Keep a batch. Call it before the transaction ends, so that a second click finds it."""
        with self._lock:
            self._batches[batch.key] = batch

    def of(self, owner: Account, now: datetime) -> dict[str, SlipBatch]:
        """Return an instructor's batches that have not expired, by key, the oldest first."""
        oldest = now - timedelta(minutes=SLIPS_MINUTES)
        with self._lock:
            self._batches = {k: each for k, each in self._batches.items() if each.made > oldest}
            return {k: each for k, each in self._batches.items() if each.owner == owner.pk}


def still_valid(batch: SlipBatch) -> list[PasswordSlip]:
    """Return the slips whose passwords still work, with the accounts' present names."""
    accounts = Account.objects.prefetch_related("groups").in_bulk(
        [slip.account.pk for slip in batch.slips]
    )
    return [
        PasswordSlip(account, slip.password)
        for slip in batch.slips
        if (account := accounts.get(slip.account.pk)) and account.password == slip.account.password
    ]
