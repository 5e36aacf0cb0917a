"""A poll is answered when there is news, and a hold never changes what it may see."""

import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from benchmarks.contest_students import INTERRUPTED, Run, _timed
from grader.web import held_polls
from grader.web.held_polls import HOLD_S, HeldPolls
from grader.web.own_runs import AskedRun, RunQueue
from serving import WRONG, judged, settled
from support import PYTHON_SUM

WAIT_AS = "UPDATE web_submission SET waiting = ?, verdict = '' WHERE id = ?"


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
    school.sql(WAIT_AS, 99, number := address.split("/")[-1])  # Which the queue passes over.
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
    school.sql(WAIT_AS, 1, number)
    *own, others = (each.getresponse() for each in polls)
    assert others.status == 404
    for reply in own:
        assert (reply.headers["X-Again"], reply.headers["X-Hold"]) == ("0", None)
        assert b"verdict AC" in reply.read()


def test_an_explanation_that_gives_way_to_another_is_news(school):
    [ana], contest = school.students(1), school.contest(explains="on")
    first, second = (judged(ana, contest, text) for text in (WRONG, "print(4)"))
    numbers = [each.split("/")[-1] for each in (first, second)]
    for each in (first, second):
        settled(ana, each)
    school.sql("UPDATE web_details SET explanation = x'' WHERE submission_id = ?", numbers[1])
    school.sql(
        "UPDATE web_submission SET waiting = 99, explanation_wanted = received WHERE id = ?",
        numbers[0],
    )
    permit = ana.get(first).headers["X-Hold"]
    assert ana.post(second + "/explain").status == 303
    reply = ana.get(first, part=True, hold=permit)
    assert (reply.held_s, "Looking for" in reply.text) == (0, False)
    school.sql("UPDATE web_submission SET waiting = NULL WHERE id = ?", numbers[0])


def test_a_run_that_is_replaced_is_named():
    runs = RunQueue()
    first, second = (
        AskedRun(account=1, contest=1, problem="soma", program=None, files=[], input="")
        for _ in range(2)
    )
    assert (runs.add(first), runs.add(second)) == ([], [first.token])


def test_a_hidden_tab_gives_its_connection_up_and_asks_again_when_shown(school, browser):
    [ana], contest = school.students(1), school.contest()
    address, home = judged(ana, contest, PYTHON_SUM), f"http://127.0.0.1:{school.server.port}"
    school.sql(WAIT_AS, 99, number := address.split("/")[-1])
    page = browser.new_page(locale="en")
    page.context.add_cookies([{"name": k, "value": v, "url": home} for k, v in ana.cookies.items()])
    hide = """value => {
        Object.defineProperty(document, "hidden", {value, configurable: true});
        document.dispatchEvent(new Event("visibilitychange", {bubbles: true}));
    }"""
    with page.expect_request(lambda request: "x-hold" in request.headers):
        page.goto(home + address)
    with page.expect_event("requestfailed"):
        page.evaluate(hide, True)
    school.sql(WAIT_AS, 1, number)
    page.evaluate(hide, False)
    expect(page.locator(".outcome")).to_contain_text("Accepted", timeout=60_000)
    expect(page.locator("#offline")).to_be_hidden()


def test_the_load_run_keeps_apart_the_requests_that_met_the_restart():
    run, reply = Run("", 1, 1), SimpleNamespace(status=200, held_s=0)

    def restart():
        run.killed = run.back = time.monotonic()
        return reply

    for request in (lambda: reply, restart, lambda: reply):
        _timed(run, "poll", request)
    assert [kind for kind, _ in run.times] == ["poll", INTERRUPTED, "poll"]
