"""The runs on students' own inputs. They never count, so they are kept only in memory."""

import math
import secrets
import threading
import time
from collections import defaultdict

from msgspec import Struct, field

from grader.app.run import OwnRun
from grader.app.serving.judges import StoredProgram
from grader.model.messages import msg
from grader.web.errors import HttpError
from grader.web.limits import RUNS_A_MINUTE, RUNS_KEPT, RUNS_KEPT_MINUTES, RUNS_WAITING

_MINUTE_S = 60


class AskedRun(Struct, kw_only=True):
    account: int
    contest: int
    problem: str
    program: StoredProgram
    files: list[str]  # The names of its files of code, the entry first.
    input: str
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    asked: float = field(default_factory=time.monotonic)
    is_started: bool = False
    outcome: OwnRun | None = None


class RunQueue:
    """Holds each account's latest runs, from when they are asked for until they are forgotten."""

    def __init__(self) -> None:
        self._runs: dict[str, AskedRun] = {}  # By token, the oldest first.
        self._times: defaultdict[int, list[float]] = defaultdict(list)  # By account.
        self._lock = threading.Lock()

    def add(self, run: AskedRun) -> list[str]:
        """Queue a run in the place of the account's waiting one, and return the tokens of those
        that are no longer kept. Raises HttpError at a limit."""
        with self._lock:
            times = [each for each in self._times[run.account] if each > run.asked - _MINUTE_S]
            if len(times) >= RUNS_A_MINUTE:
                why = msg(
                    "The limit is {count} a minute. Send it again in {seconds} s.",
                    count=RUNS_A_MINUTE,
                    seconds=math.ceil(times[0] + _MINUTE_S - run.asked),
                )
                raise HttpError(429, why)
            own = [each for each in self._runs.values() if each.account == run.account]
            for at, each in enumerate(reversed(own), 1):
                if not each.is_started or at >= RUNS_KEPT:
                    del self._runs[each.token]
            if sum(not each.is_started for each in self._runs.values()) >= RUNS_WAITING:
                raise HttpError(429, msg("Too many runs are waiting. Try again in a minute."))
            self._times[run.account], self._runs[run.token] = [*times, run.asked], run
            return [each.token for each in own if each.token not in self._runs]

    def find(self, token: str, account: int, contest: int, problem: str) -> AskedRun | None:
        run = self._runs.get(token)
        is_own = run and (run.account, run.contest, run.problem) == (account, contest, problem)
        return run if is_own else None

    def waiting(self) -> list[AskedRun]:
        """List the runs that have not started, the oldest first, and forget the old ones."""
        oldest = time.monotonic() - RUNS_KEPT_MINUTES * _MINUTE_S
        with self._lock:
            self._runs = {token: run for token, run in self._runs.items() if run.asked > oldest}
            return [run for run in self._runs.values() if not run.is_started]
