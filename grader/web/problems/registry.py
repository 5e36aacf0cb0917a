"""Each problem in use, read again in the background when its files change."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from django.db import connection
from msgspec import Struct, structs

from grader.app.library.entries import LibraryEntry, entry_named
from grader.app.library.own_solutions import SolutionJudge
from grader.app.serving.advice import for_browser
from grader.app.serving.loading import LoadedProblem, load_problem
from grader.app.serving.stamps import Stamps, stamp_of, stamps_of
from grader.app.session import Session
from grader.grading.policy import RESERVED
from grader.model.errors import InputError
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.web.database import describe
from grader.web.models import ProblemRecord
from grader.web.problems.checks import ProblemChecks
from grader.web.problems.records import record_reading
from grader.web.problems.uploads import RecentUploads
from grader.workspace.folders import is_shipped, known_problems, problem_named

_BETWEEN_CHECKS_S = 1
_BETWEEN_POLLS_S = 0.02
_BETWEEN_TRIES_S = 30  # A fault may pass with no change to the files.


class RegistryEntry(Struct, frozen=True, kw_only=True):
    """What is known of a problem at one moment."""

    loaded: LoadedProblem | None = None  # The last good reading, which pages go on showing.
    ready: bool = False  # It is up to date. Otherwise submissions wait.
    fault: Message = NO_MESSAGE
    warnings: tuple[Message, ...] = ()


class _Slot(Struct):
    entry: RegistryEntry = RegistryEntry()
    busy: bool = False  # It is being checked or read.
    checked: float = -math.inf  # When its files were last checked.
    failed: float = -math.inf  # When a reading last failed, and on which files.
    failed_on: Stamps | None = None
    cause: Message = NO_MESSAGE  # The fault, with its whole paths.
    blamed: str = ""  # The stamp of the files that the fault names, which `failed_on` may miss.


class ProblemRegistry:
    def __init__(self, session: Session, on_change: Callable[[], None]) -> None:
        self._session, self._workspace, self._on_change = session, session.workspace, on_change
        self._slots: dict[str, _Slot] = {}
        self._lock = threading.Lock()
        self._editing: dict[str, threading.Lock] = {}
        self.checks, self.uploads = ProblemChecks(session, self._in_use), RecentUploads()
        self.solution_judge = SolutionJudge(session)  # For a teacher who is waiting.

    def folders(self) -> dict[str, Path]:
        known = known_problems(self._workspace.folder).items()
        return {name: path for name, path in known if name.isprintable() and name not in RESERVED}

    def entry_named(self, name: str) -> LibraryEntry | None:
        return entry_named(self._workspace, name)

    def editing(self, entry: str) -> threading.Lock:
        """Return the lock to hold from reading an entry's files until they are changed."""
        with self._lock:
            return self._editing.setdefault(entry, threading.Lock())

    def get(self, name: str, *, check_now: bool = False) -> RegistryEntry:
        """Return what is known now, and begin a reading if its files have changed."""
        with self._lock:
            slot, now = self._slots.setdefault(name, _Slot()), time.monotonic()
            if slot.busy or (now - slot.checked < _BETWEEN_CHECKS_S and not check_now):
                return slot.entry
            slot.checked, slot.busy = now, True
        if self._is_outdated(name, slot):
            slot.entry = structs.replace(slot.entry, ready=False)
            threading.Thread(target=self._read, args=(name, slot), daemon=True).start()
        else:
            slot.busy = False
        return slot.entry

    def get_current(self, names: Sequence[str], wait_s: float) -> list[RegistryEntry]:
        """Check these problems' files now, and wait at most `wait_s` for any reading."""
        until = time.monotonic() + wait_s
        with self._lock:
            slots = {name: self._slots.setdefault(name, _Slot()) for name in names}
        for _ in range(2):  # A check that was under way may have missed the latest edit.
            for name in names:
                self.get(name, check_now=True)
            while any(slot.busy for slot in slots.values()) and time.monotonic() < until:
                time.sleep(_BETWEEN_POLLS_S)
        return [
            # The fault of a problem that has been edited since is no longer known to hold.
            structs.replace(slot.entry, fault=NO_MESSAGE)
            if slot.busy and self._is_edited(name, slot)
            else slot.entry
            for name, slot in slots.items()
        ]

    def read_inherited(self) -> None:
        """Begin to read the problems whose results have an inherited key. An edit before their
        first reading would go unnoticed."""
        inherited = ProblemRecord.objects.filter(is_inherited=True).values_list("name", flat=True)
        for name in self.folders().keys() & inherited:
            self.get(name)

    def _in_use(self, name: str) -> LoadedProblem | None:
        """Return a problem if it is up to date here. This begins no reading."""
        entry = self._slots.get(name, _Slot()).entry
        return entry.loaded if entry.ready and entry.loaded and entry.loaded.is_current() else None

    def _is_outdated(self, name: str, slot: _Slot) -> bool:
        if slot.entry.ready and slot.entry.loaded:
            return not slot.entry.loaded.is_current()
        is_due = time.monotonic() - slot.failed > _BETWEEN_TRIES_S
        return is_due or self._is_edited(name, slot)

    def _is_edited(self, name: str, slot: _Slot) -> bool:
        """Tell whether a problem's files have changed since its reading failed."""
        blamed = stamp_of(_paths_in(slot.cause))
        return slot.failed_on != self._stamp(name) or slot.blamed != blamed

    def _stamp(self, name: str) -> Stamps | None:
        try:
            folder = problem_named(self._workspace, name)
        except (OSError, InputError):  # The reading will tell of it.
            return None
        return stamps_of(folder) if folder else None

    def _read(self, name: str, slot: _Slot) -> None:
        stamp, warnings = self._stamp(name), []
        try:
            if not (folder := problem_named(self._workspace, name)):
                raise InputError(msg("problems/{name} is gone. Put it back.", name=name))
            if is_shipped(self._workspace, folder):
                warnings.append(msg("It is not in this workspace, so the shipped copy is used."))
            loaded = load_problem(self._session, name, folder)
            record_reading(loaded)
            shown = tuple(
                for_browser(each, self._session) for each in (*warnings, *loaded.warnings)
            )
            slot.entry = RegistryEntry(loaded=loaded, ready=True, warnings=shown)
            slot.cause = NO_MESSAGE
        except Exception as error:
            fault = describe(error)
            if fault != slot.cause:
                self._session.progress.warn(
                    msg("Submissions to {name} will wait. {why}", name=name, why=fault)
                )
            slot.entry = RegistryEntry(
                loaded=slot.entry.loaded, fault=for_browser(fault, self._session)
            )
            slot.failed, slot.failed_on = time.monotonic(), stamp
            slot.cause, slot.blamed = fault, stamp_of(_paths_in(fault))
        slot.busy = False
        self._on_change()
        connection.close()  # this thread's own


def _paths_in(message: Message) -> Iterator[str]:
    for key, value in message.arguments.items():
        if isinstance(value, Message):
            yield from _paths_in(value)
        elif key == "path" and "\0" not in str(value):
            yield str(value)
