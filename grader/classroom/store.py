"""results.sqlite: each result within a second of being known, and the grades that last went out."""

import errno
import fcntl
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from grader.model.errors import InputError, JudgeError, describe_os_error, file_error
from grader.model.explanation import Explanation
from grader.model.messages import msg
from grader.model.results import Judgement, Result

STORE = "results.sqlite"
FORMAT = 1
_KEPT_BYTES = 2_000_000
_BETWEEN_SAVES_S = 0.5
_SCHEMA = f"""
BEGIN;
CREATE TABLE results (key TEXT PRIMARY KEY, worker TEXT NOT NULL, result BLOB NOT NULL);
CREATE TABLE explanations (key TEXT PRIMARY KEY, explanation BLOB NOT NULL);
CREATE TABLE grades (student TEXT, part TEXT, points REAL, PRIMARY KEY (student, part));
PRAGMA user_version = {FORMAT};
COMMIT;
"""
Grades = Mapping[tuple[str, str], float | None]


class ResultStore:
    """Results and explanations by key. They are MessagePack, since JSON has no infinity."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._decoder = msgspec.msgpack.Decoder(Result)
        self._kept: dict[str, Judgement] = {}  # Each is asked for several times in a run.
        self._room = _KEPT_BYTES
        self._saved_at = time.monotonic()

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def get(self, key: str) -> Judgement | None:
        if key in self._kept:
            return self._kept[key]
        query = "SELECT result, worker FROM results WHERE key = ?"
        row = self._database.execute(query, [key]).fetchone()
        try:
            judgement = Judgement(self._decoder.decode(row[0]), row[1]) if row else None
        except (msgspec.DecodeError, ValueError, TypeError):  # It will be judged again.
            return None
        if judgement and len(row[0]) < self._room:
            self._kept[key], self._room = judgement, self._room - len(row[0])
        return judgement

    def put(self, key: str, judgement: Judgement) -> None:
        """Add a result, which is on the disk after the next `save`."""
        self._kept.pop(key, None)
        row = key, judgement.worker, msgspec.msgpack.encode(judgement.result)
        self._database.execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", row)

    def save(self) -> None:
        self._database.commit()
        self._saved_at = time.monotonic()

    def save_if_due(self) -> None:
        """Save now and then: the wait for the disk is as long as judging a small program."""
        if time.monotonic() - self._saved_at > _BETWEEN_SAVES_S:
            self.save()

    def explanation(self, key: str) -> Explanation | None:
        query = "SELECT explanation FROM explanations WHERE key = ?"
        row = self._database.execute(query, [key]).fetchone()
        try:
            return msgspec.msgpack.decode(row[0], type=Explanation) if row else None
        except (msgspec.DecodeError, ValueError, TypeError):  # It will be explained again.
            return None

    def put_explanation(self, key: str, explanation: Explanation) -> None:
        row = key, msgspec.msgpack.encode(explanation)
        with self._database:
            self._database.execute("INSERT OR REPLACE INTO explanations VALUES (?, ?)", row)

    def forget_results(self) -> None:
        self._kept.clear()
        with self._database:
            self._database.execute("DELETE FROM results")
            self._database.execute("DELETE FROM explanations")

    def grades(self) -> Grades:
        """Return the last run's grades, by student's key and by problem or total."""
        rows = self._database.execute("SELECT * FROM grades")
        return {(student, part): points for student, part, points in rows}

    def keep_grades(self, grades: Grades) -> None:
        rows = ((*key, points) for key, points in grades.items())
        with self._database:
            self._database.execute("DELETE FROM grades")
            self._database.executemany("INSERT INTO grades VALUES (?, ?, ?)", rows)


@contextmanager
def open_store(folder: Path) -> Iterator[ResultStore]:
    """Open or create a folder's store. Only one command may have it at a time."""
    path = folder / STORE
    try:
        with _locked(folder), closing(sqlite3.connect(path)) as database:
            [version] = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise file_error(path, msg("this file is for a newer grader. Upgrade grader."))
            if not version:
                database.executescript(_SCHEMA)
            try:
                yield ResultStore(database)
            finally:
                database.commit()
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise JudgeError(describe_os_error(OSError(errno.ENOSPC, "", str(path)))) from None
        raise InputError(
            msg(
                "{path} cannot be used: {detail}. Check its permissions, or move it away to "
                "judge everything again.",
                path=path,
                detail=error,
            )
        ) from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    fd = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        try:
            fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                msg("Another grader is writing to {path}. Wait for it to end.", path=folder)
            ) from None
        except OSError:  # Some network folders have no locks. SQLite still has its own.
            pass
        yield
    finally:
        os.close(fd)
