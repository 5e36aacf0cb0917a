"""The simulated students of the load run.

Each is a thread with a connection of its own. They sign in, read and submit. Each verdict is then
watched in another tab, as the page's script does, after which they look at the scoreboard.
"""

import http.client
import math
import random
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from benchmarks.bench import CHECKOUT
from benchmarks.online import Reply, Visitor


class SampleSource(NamedTuple):
    problem: str
    language: str
    path: str
    share: int  # Of the submissions.
    verdict: str


_PENALIDADE_WA = "problems/penalidade/submissions/wrong_answer/zero_is_free.cpp"
SOURCES = (
    SampleSource("estojo", "cpp", "tests/plain/estojo/plain.cpp", 3, "AC"),
    SampleSource("estojo", "c", "tests/plain/estojo/plain.c", 4, "AC"),
    SampleSource("estojo", "python", "tests/plain/estojo/plain.py", 1, "AC"),
    SampleSource("penalidade", "c", "tests/plain/penalidade/plain.c", 1, "AC"),
    SampleSource("penalidade", "cpp", _PENALIDADE_WA, 1, "WA"),
)
EACH = 5
NEWS_S = 20
MOST_S = 3600
INTERRUPTED = "any that met the restart, from its last sending"


@dataclass
class Sent:
    """A submission. Its wait is from pressing the button to having the verdict on the page."""

    source: SampleSource
    is_first: bool  # The student's first to that problem.
    pressed: float
    wait_s: float = 0


@dataclass
class Run:
    """`times` has each request's kind and seconds. `sent` is by a submission's address."""

    contest: str
    students: int
    seconds: float
    started: float = field(default_factory=time.monotonic)
    times: list[tuple[str, float]] = field(default_factory=list)
    sent: dict[str, Sent] = field(default_factory=dict)
    unanswered: list[str] = field(default_factory=list)
    halfway: threading.Event = field(default_factory=threading.Event)
    killed: float = math.inf
    back: float = math.inf  # When the server said that it was serving again.


def play_student(run: Run, visitor: Visitor, username: str, password: str) -> None:
    """They submit at their own times, whether or not their last verdict has come."""
    rng, tried, news_due = random.Random(username), set[str](), 0.0
    time.sleep(rng.uniform(0, run.seconds / 10))
    _timed(run, "signing in", partial(visitor.sign_in, username, password))
    _timed(run, "contest", partial(visitor.get, run.contest))
    due = sorted(run.started + rng.uniform(run.seconds / 10, run.seconds) for _ in range(EACH))
    with ThreadPoolExecutor(EACH) as threads:
        tabs: list[Future[None]] = []
        while due or not all(each.done() for each in tabs):
            if due and time.monotonic() > due[0]:
                due.pop(0)
                [source] = rng.choices(SOURCES, [each.share for each in SOURCES])
                address = _submit(run, visitor, source, is_first=source.problem not in tried)
                tried.add(source.problem)
                tabs.append(threads.submit(_watch, run, visitor.another_tab(), address))
            if time.monotonic() > news_due:
                news_due, news = time.monotonic() + NEWS_S, run.contest + "news"
                _timed(run, "announcements, as they are polled", partial(visitor.get, news))
            time.sleep(max(0, min(news_due, due[0]) - time.monotonic()) if due else 1)
    for each in tabs:
        each.result()


def _submit(run: Run, visitor: Visitor, source: SampleSource, *, is_first: bool) -> str:
    address = f"{run.contest}problems/{source.problem}"
    page = _timed(run, "problem", partial(visitor.get, address))
    [ticket] = re.findall(r'name="ticket" value="(\w+)"', page.text)
    comment = "#" if source.language == "python" else "//"  # so that each must be compiled
    text = f"{(CHECKOUT / source.path).read_text()}\n{comment} {ticket}\n"
    fields = {"text": text, "language": source.language, "ticket": ticket}
    sent = Sent(source, is_first, time.monotonic())
    stored = _timed(run, "submitting", partial(visitor.post, address, fields)).location
    run.sent[stored] = sent
    if len(run.sent) >= run.students * EACH / 2:
        run.halfway.set()
    return stored


def _watch(run: Run, tab: Visitor, address: str) -> None:
    """Do what static/live.js does, until the verdict is there."""
    with closing(tab.connection):
        reply = _timed(run, "submission", partial(tab.get, address))
        while again_s := float(reply.headers["X-Again"]):
            if not (hold := reply.headers.get("X-Hold", "")):
                time.sleep(again_s)
            poll = partial(tab.get, address, part=True, hold=hold)
            reply = _timed(run, "verdict, as it is polled", poll)
        run.sent[address].wait_s = time.monotonic() - run.sent[address].pressed
        _timed(run, "history", partial(tab.get, run.contest + "submissions/"))
        _timed(run, "scoreboard", partial(tab.get, run.contest + "scoreboard"))


def _timed(run: Run, kind: str, request: Callable[[], Reply]) -> Reply:
    """While the server is down, it is sent again each second. The time for which a poll was held
    is left out, since that is the wait for its verdict.

    A starting server listens long before it answers, and then has a whole room's requests at once.
    So one that was under way while it was down tells of the restart, and has its own kind."""
    first = time.monotonic()
    while (start := time.monotonic()) < run.started + MOST_S:
        try:
            reply = request()
        except (OSError, http.client.HTTPException):
            run.unanswered.append(kind)
            time.sleep(1)
        else:
            end = time.monotonic()
            is_interrupted = first < run.back and end > run.killed
            run.times.append((INTERRUPTED if is_interrupted else kind, end - start - reply.held_s))
            if reply.status >= http.HTTPStatus.BAD_REQUEST:
                raise RuntimeError(f"{kind}: status {reply.status}")
            return reply
    raise TimeoutError(kind)
