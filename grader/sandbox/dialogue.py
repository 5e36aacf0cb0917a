"""Two programs that talk to each other, each in its own sandbox."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable

import psutil
from msgspec import Struct, structs

from grader.sandbox.box import Sandbox
from grader.sandbox.channel import Channel
from grader.sandbox.command import Command, Facts, Stop

_TICK_S = 0.05
_GRACE_S = 2.0  # for the host to end, once its guest is gone
_BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Party(Struct, frozen=True):
    sandbox: Sandbox
    command: Command
    listener: Callable[[bytes], None] | None = None


class Dialogue(Struct, frozen=True, kw_only=True):
    """One that was killed for waiting too long has `Stop.WALL`."""

    guest: Facts
    host: Facts
    host_ended_first: bool


_Ended = tuple[Party, Facts | Exception]


def converse(
    guest: Party, host: Party, patience_s: float, guest_may_go_on: Callable[[Facts], bool]
) -> Dialogue:
    """The guest is killed once both have been idle for `patience_s` in all, so that neither the
    host's work nor a busy machine counts against it. The host's scratch folder is kept."""
    ends: queue.SimpleQueue[_Ended] = queue.SimpleQueue()
    with contextlib.ExitStack() as stack:
        to_host = stack.enter_context(contextlib.closing(Channel(guest.listener)))
        to_guest = stack.enter_context(contextlib.closing(Channel(host.listener)))
        # Whatever goes wrong, these let the threads end.
        stack.callback(_join, threads := list[threading.Thread]())
        stack.callback(_abandon, threads, (guest, host), (to_host, to_guest))
        for party, given, said in ((host, to_host, to_guest), (guest, to_guest, to_host)):
            command = structs.replace(party.command, direct=True)
            party.sandbox.start(command, given.reader(), said.writer, keep=party is host)
            threads.append(threading.Thread(target=_attend, args=(party, given, said, ends)))
            threads[-1].start()
        first, first_facts, guest_stalled = _next_end(ends, guest, host, patience_s)
        if first is host and not guest_may_go_on(first_facts):
            guest.sandbox.stop()
        if first is host:
            _, second_facts, stalled = _next_end(ends, guest, host, patience_s)
            guest_facts, host_facts = _marked(second_facts, guest_stalled or stalled), first_facts
        else:
            grace_s = _GRACE_S if guest_stalled else host.command.cpu_s
            _, second_facts, stalled = _next_end(ends, host, guest, grace_s)
            guest_facts = _marked(first_facts, guest_stalled)
            host_facts = _marked(second_facts, stalled)
        _join(threads)
    return Dialogue(guest=guest_facts, host=host_facts, host_ended_first=first is host)


def _attend(party: Party, given: Channel, said: Channel, ends: queue.SimpleQueue[_Ended]) -> None:
    try:
        ends.put((party, party.sandbox.finish(party.command)))
    except Exception as error:
        ends.put((party, error))
    said.writer.close()
    given.drain()


def _next_end(
    ends: queue.SimpleQueue[_Ended], victim: Party, other: Party, patience_s: float
) -> tuple[Party, Facts, bool]:
    """Who ends next, and whether the victim had to be killed."""
    idle_s, before, since = 0.0, None, time.monotonic()
    while True:
        try:
            party, facts = ends.get(timeout=_TICK_S)
        except queue.Empty:
            used, now = _time_used(victim, other), time.monotonic()
            if used is not None and used == before:
                idle_s += min(now - since, 2 * _TICK_S)  # A laptop may have been asleep.
            before, since = used, now
            if idle_s > patience_s:
                victim.sandbox.stop()
            continue
        if isinstance(facts, Exception):
            raise facts
        return party, facts, idle_s > patience_s


def _time_used(*parties: Party) -> float | None:
    """None where one of them is at work, or waits for a core."""
    total = 0.0
    for pid in filter(None, (party.sandbox.launcher_pid for party in parties)):
        with contextlib.suppress(psutil.Error):
            for process in psutil.Process(pid).children(recursive=True):
                if process.status() in _BUSY:
                    return None
                total += sum(process.cpu_times()[:2])
    return total


def _marked(facts: Facts, stalled: bool) -> Facts:
    return structs.replace(facts, stopped=Stop.WALL) if stalled and facts.signal else facts


def _abandon(
    threads: list[threading.Thread], parties: tuple[Party, ...], channels: tuple[Channel, ...]
) -> None:
    if any(thread.is_alive() for thread in threads):
        for party in parties:
            party.sandbox.stop()
    for channel in channels:
        channel.writer.close()


def _join(threads: list[threading.Thread]) -> None:
    for thread in threads:
        thread.join()
