"""A copy of the database as it was at one moment, made while the server runs."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from grader.model.errors import InputError, JudgeError
from grader.model.messages import Message, msg
from grader.storage.files import replacing
from grader.web.database import Database


def back_up(database: Database, out: Path) -> None:
    if os.path.lexists(out):
        raise InputError(msg("{path} already exists. Choose another name.", path=out))
    with replacing(out) as partial:
        partial.touch(mode=0o600)
        if database.postgres:
            _dump(database.postgres, partial)
        else:
            _copy(database.file, partial)
        with partial.open("rb") as written:
            os.fsync(written.fileno())


def _copy(source: Path, target: Path) -> None:
    try:
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
            live.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # One file, which opens read-only too.
    except sqlite3.Error as error:
        raise JudgeError(_failed(str(error))) from None


def _dump(parameters: dict[str, str], target: Path) -> None:
    from psycopg.conninfo import make_conninfo

    if not (program := shutil.which("pg_dump")):
        raise InputError(msg("pg_dump was not found. Install PostgreSQL's client programs."))
    # Other users can read a process's arguments.
    shown = {key: value for key, value in parameters.items() if key != "password"}
    hidden = {"PGPASSWORD": parameters["password"]} if "password" in parameters else {}
    options = ["--format=custom", "--no-owner", "--no-password", f"--file={target}"]
    done = subprocess.run(
        [program, *options, f"--dbname={make_conninfo('', **shown)}"],
        env=os.environ | hidden,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        raise JudgeError(_failed(done.stderr.decode(errors="replace").strip()))


def _failed(detail: str) -> Message:
    return msg("No backup was made: {detail}", detail=detail)
