"""Checking in the background that problems can be read, and that their own solutions pass.

Only those that a teacher's page asks about are checked, one at a time, and behind
students' submissions."""

import threading
import time
from collections.abc import Callable, Iterable
from itertools import groupby

from django.db import connection
from msgspec import Struct

from grader.app.library.entries import entry_named
from grader.app.library.own_solutions import SolutionJudge
from grader.app.serving.advice import for_browser
from grader.app.serving.loading import LoadedProblem, load_problem
from grader.app.serving.stamps import Stamps
from grader.app.session import Session
from grader.model.errors import InputError
from grader.model.messages import NO_MESSAGE, Message, in_languages, msg
from grader.web.database import describe
from grader.web.problems.ownership import entry_of
from grader.workspace.folders import problem_named

_BETWEEN_POLLS_S = 0.05
_BETWEEN_TRIES_S = 300  # A failure may pass with no change to the files.


class ProblemCheck(Struct, frozen=True, kw_only=True):
    """What a check found. One that is not `done` has only the title of an earlier one."""

    done: bool = False
    title: Message = NO_MESSAGE
    fault: Message = NO_MESSAGE  # Why it cannot be judged.
    failures: tuple[Message, ...] = ()  # Of its own solutions.
    warnings: tuple[Message, ...] = ()


class _Finished(Struct, frozen=True):
    check: ProblemCheck
    stamps: Stamps | None  # Of its entry's files, before the check.
    when: float


class ProblemChecks:
    def __init__(self, session: Session, in_use: Callable[[str], LoadedProblem | None]) -> None:
        self._session, self._in_use = session.in_spare_time(), in_use
        self._judge = SolutionJudge(self._session)
        self._finished: dict[str, _Finished] = {}
        self._wanted: dict[str, None] = {}  # In order. The one being checked is still here.
        self._lock = threading.Lock()

    def get(self, names: Iterable[str], *, first: bool = False) -> dict[str, ProblemCheck]:
        """Return what is known, and queue what has changed. `first` goes ahead of the others."""
        found, due = {}, dict[str, None]()
        for entry, members in groupby(names, entry_of):
            stamps = self._stamps(entry)
            for name in members:
                last = self._finished.get(name)
                if last and last.stamps == stamps:
                    found[name] = check = last.check
                    is_old = time.monotonic() - last.when > _BETWEEN_TRIES_S
                    due |= {name: None} if is_old and (check.fault or check.failures) else {}
                else:
                    found[name] = ProblemCheck(title=last.check.title if last else NO_MESSAGE)
                    due[name] = None
        with self._lock:
            if due and not self._wanted:
                threading.Thread(target=self._work, daemon=True).start()
            self._wanted = due | self._wanted if first else self._wanted | due
        return found

    def soon(self, name: str, wait_s: float) -> ProblemCheck:
        """Check one problem next, and wait at most `wait_s` for that."""
        check, until = self.get([name], first=True)[name], time.monotonic() + wait_s
        if check.done:
            return check
        while name in self._wanted and time.monotonic() < until:
            time.sleep(_BETWEEN_POLLS_S)
        return self.get([name], first=True)[name]

    def _work(self) -> None:
        with self._lock:
            name = next(iter(self._wanted), None)
        while name is not None:
            stamps = self._stamps(entry_of(name))
            self._finished[name] = _Finished(self._check(name), stamps, time.monotonic())
            with self._lock:
                del self._wanted[name]
                name = next(iter(self._wanted), None)
        connection.close()  # this thread's own

    def _stamps(self, name: str) -> Stamps | None:
        try:
            entry = entry_named(self._session.workspace, name)
            return entry.stamps() if entry else None
        except (OSError, InputError):  # The check will tell of it.
            return None

    def _check(self, name: str) -> ProblemCheck:
        session = self._session
        try:
            if not (loaded := self._in_use(name)):
                if not (folder := problem_named(session.workspace, name)):
                    raise InputError(msg("problems/{name} is gone. Put it back.", name=name))
                loaded = load_problem(session, name, folder)
            failures = [*self._judge.failures(loaded.snapshot)]
        except Exception as error:
            return ProblemCheck(done=True, fault=for_browser(describe(error), session))
        titles = loaded.snapshot.problem.titles
        return ProblemCheck(
            done=True,
            title=in_languages(titles) if titles else NO_MESSAGE,
            failures=tuple(for_browser(each, session) for each in failures),
            warnings=tuple(for_browser(each, session) for each in loaded.warnings),
        )
