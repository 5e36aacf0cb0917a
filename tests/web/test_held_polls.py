"""A poll is answered when there is news, and a hold never changes what it may see."""

import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from grader.web import held_polls
from grader.web.held_polls import HOLD_S, HeldPolls
from serving import judged
from support import PYTHON_SUM


def test_a_poll_waits_for_its_own_news_or_the_jury_s_or_the_time(monkeypatch):
    polls, served = HeldPolls(), []

    def hold(awaited):
        return polls.hold(polls.permit(awaited, datetime.now(UTC)), lambda: served.append(awaited))

    assert [hold("a"), hold("b"), hold("a")] == [True] * 3
    polls.release()
    assert served == []
    polls.tell("a")
    assert served == ["a", "a"]
    polls.tell_all()
    assert served == ["a", "a", "b"]
    assert hold("c")
    later = time.time() + HOLD_S
    monkeypatch.setattr(held_polls, "time", SimpleNamespace(time=lambda: later))
    polls.release()
    assert served == ["a", "a", "b", "c"]


def test_none_is_held_for_news_that_has_come_or_on_a_wrong_permit():
    polls, now = HeldPolls(), datetime.now(UTC)
    overtaken, good = polls.permit("a", now), polls.permit("b", now)
    polls.tell("a")
    old = polls.permit("b", now - timedelta(seconds=HOLD_S))
    wrong = ["c" + good[1:], HeldPolls().permit("b", now), "b", " ", "é é é"]
    assert not any(polls.hold(each, pytest.fail) for each in (overtaken, old, *wrong))
    assert polls.hold(good, pytest.fail)


def test_one_poll_gets_the_verdict_and_held_ones_take_no_thread(school, stack):
    (ana, bia), contest = school.students(2), school.contest()
    address = judged(ana, contest, PYTHON_SUM)
    wait_as = "UPDATE web_submission SET waiting = ?, verdict = '' WHERE id = ?"
    school.sql(wait_as, 99, number := address.split("/")[-1])  # Which the queue passes over.
    page = ana.get(address)
    permit = page.headers["X-Hold"]
    assert f'data-hold="{permit}"' in page.text

    def poll(visitor):
        connection = stack.enter_context(closing(visitor.another_tab().connection))
        cookie = f"grader_session={visitor.cookies['grader_session']}"
        connection.request("GET", address, None, {"X-Part": 1, "X-Hold": permit, "Cookie": cookie})
        return connection

    polls = [*map(poll, [ana] * 12 + [bia])]  # More than the server has threads.
    assert "In the queue" in ana.get(address).text
    school.sql(wait_as, 1, number)
    *own, others = (each.getresponse() for each in polls)
    assert others.status == 404
    for reply in own:
        assert (reply.headers["X-Again"], reply.headers["X-Hold"]) == ("0", None)
        assert b"verdict AC" in reply.read()
