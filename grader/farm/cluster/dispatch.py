"""Which worker gets which task. All of it runs on Dask's thread."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from msgspec import Struct

from grader.farm.cluster.member import Member
from grader.farm.cluster.parcels import Parcel, parcel_of
from grader.farm.tasks import Outcome, Prepared, Task, unjudged
from grader.model.errors import describe_os_error
from grader.model.messages import Message, msg
from grader.model.results import Verdict
from grader.storage.text import path_text

GRACE_S = 10
_LEAVING_S = 2  # A dead worker's calls fail a moment before the scheduler stops listing it.
_MOST_LOSSES = 5
_MOST_FAULTS = 2
_PARCELS_KEPT = 64


class Ticket(Struct, eq=False):
    task: Task
    future: Future[Outcome]
    refusals: dict[Member, Message] = {}
    losses: int = 0
    stranded: float | None = None


class _Seat(Struct):
    member: Member
    running: dict[asyncio.Task[None], Ticket] = {}
    faults: int = 0

    @property
    def load(self) -> float:
        return 1 if self.member.unfit else len(self.running) / self.member.capacity


class Dispatch:
    """A ticket is either waiting or with one worker, so none is lost or answered twice."""

    def __init__(self, warn: Callable[[Message], None]) -> None:
        self._warn = warn
        self._waiting: deque[Ticket] = deque()
        self._seats: dict[str, _Seat] = {}
        self._parcels: dict[str, Parcel] = {}
        self._changed = time.monotonic()
        self.capacity = 0

    @property
    def deserted(self) -> bool:
        return bool(self._waiting) and not self._seats

    def add(self, ticket: Ticket) -> None:
        self._waiting.append(ticket)
        self._assign()

    def roll_call(self, present: Mapping[str, Callable[[], Member]]) -> None:
        """Only here is a task given up, since the scheduler has just shown that it is alive."""
        for address in self._seats.keys() ^ present.keys():
            self._changed = time.monotonic()
            if address in present:
                self._seats[address] = _Seat(member := present[address]())
                self._report(member)
            else:
                self._take_back(self._seats.pop(address))
        members = [seat.member for seat in self._seats.values()]
        self.capacity = sum(member.capacity for member in members if not member.unfit)
        self._waiting = deque(each for each in self._waiting if not self._give_up(each, members))
        self._assign()

    def stop(self) -> None:
        while self._seats:
            self._take_back(self._seats.popitem()[1])
        self._waiting.clear()

    def _report(self, member: Member) -> None:
        if member.unfit:
            self._warn(msg("Worker {name} is not used. {why}", name=member.name, why=member.unfit))

    def _take_back(self, seat: _Seat) -> None:
        while seat.running:
            attempt, ticket = seat.running.popitem()
            attempt.cancel()
            ticket.losses += 1
            self._waiting.appendleft(ticket)

    def _give_up(self, ticket: Ticket, members: list[Member]) -> bool:
        if ticket.losses >= _MOST_LOSSES:
            _fail(ticket, msg("{count} workers were lost while judging it.", count=ticket.losses))
            return True
        if not members or not all(each.unfit or each in ticket.refusals for each in members):
            ticket.stranded = None
            return False
        now = time.monotonic()
        ticket.stranded = ticket.stranded or now
        # Counted from the last coming or going too, so that a thousand tasks share one wait.
        if now - min(ticket.stranded, self._changed) < GRACE_S:
            return False
        member = min(members, key=lambda each: (bool(each.unfit), each.name))
        why = member.unfit or ticket.refusals[member]
        _fail(ticket, msg("No worker can judge it. On {name}: {why}", name=member.name, why=why))
        return True

    def _assign(self) -> None:
        passed = []
        while self._waiting and (free := [s for s in self._seats.values() if s.load < 1]):
            ticket = self._waiting.popleft()
            willing = [seat for seat in free if seat.member not in ticket.refusals]
            if ticket.future.done():  # Its caller cancelled it.
                continue
            if willing and ticket.losses < _MOST_LOSSES:
                seat = min(willing, key=lambda each: each.load)
                seat.running[asyncio.create_task(self._attempt(seat, ticket))] = ticket
            else:
                passed.append(ticket)
        self._waiting.extendleft(reversed(passed))

    async def _attempt(self, seat: _Seat, ticket: Ticket) -> None:
        try:
            parcel = self._parcel_of(ticket.task.prepared)
        except OSError as error:
            _fail(ticket, describe_os_error(error))
        else:
            await self._hand_over(seat, ticket, parcel)
        this = asyncio.current_task()
        if this and seat.running.pop(this, None) and not ticket.future.done():
            self._waiting.appendleft(ticket)
        self._assign()

    async def _hand_over(self, seat: _Seat, ticket: Ticket, parcel: Parcel) -> None:
        member = seat.member
        try:
            answer = await member.judge(ticket.task, parcel)
        except Exception as error:
            await asyncio.sleep(_LEAVING_S)
            seat.faults += 1
            if seat.faults >= _MOST_FAULTS and not member.unfit:
                member.unfit = msg(
                    "It does not answer ({error}). Let the scheduler through its firewall, "
                    "install the same Dask on both, and start it again.",
                    error=repr(error),
                )
                self._report(member)
            return
        seat.faults = 0
        if isinstance(answer, Message):
            ticket.refusals[member] = answer
        else:
            _settle(ticket, Outcome(answer, member.name))

    def _parcel_of(self, prepared: Prepared) -> Parcel:
        parcel = self._parcels.pop(prepared.key, None) or parcel_of(prepared)
        self._parcels[prepared.key] = parcel
        if len(self._parcels) > _PARCELS_KEPT:
            del self._parcels[next(iter(self._parcels))]
        return parcel


def _fail(ticket: Ticket, why: Message) -> None:
    prepared, source = ticket.task.prepared, ticket.task.source
    result = unjudged(prepared, path_text(source.path), source.language.key, Verdict.JE, why)
    _settle(ticket, Outcome(result, ""))


def _settle(ticket: Ticket, outcome: Outcome) -> None:
    with suppress(InvalidStateError):  # Its caller cancelled it.
        ticket.future.set_result(outcome)
