"""Of the submissions that share the cores, the one due soonest goes first."""

import threading

from grader.judging import turns
from grader.judging.turns import CoreClaim, SharedCores, Turn
from support import wait_for


def queue_up(cores, order, due):
    def work():
        cores.take(due)
        order.append(due)
        cores.release()

    before, thread = len(cores._waiting), threading.Thread(target=work, daemon=True)
    thread.start()
    assert wait_for(lambda: len(cores._waiting) > before)
    return thread


def test_a_core_is_lent_only_to_those_who_are_due_sooner():
    cores, order = SharedCores(1), []
    cores.take(5)
    threads = [queue_up(cores, order, due) for due in (9, 3, 7, 1)]
    cores.offer(5)
    assert order == [1, 3]
    cores.release()
    for each in threads:
        each.join(10)
    assert order == [1, 3, 7, 9]


def test_what_takes_far_longer_than_expected_gives_way(monkeypatch):
    class Clock:
        now = 0
        monotonic = classmethod(lambda cls: cls.now)

    monkeypatch.setattr(turns, "time", Clock)
    cores, order = SharedCores(1), []
    turn = Turn(cores, claim := CoreClaim(expected_s=1))
    with turn:
        queue_up(cores, order, 8)
        Clock.now = 2
        turn.give_way()
        assert order == []
        Clock.now = 3
        turn.give_way()
        assert order == [8]
    assert claim.used_s == 3
