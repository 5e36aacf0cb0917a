"""Putting a backup in place. Whatever it replaces is kept, in a folder under server/."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from grader.model.errors import InputError, JudgeError
from grader.model.messages import msg
from grader.storage.files import file_digest
from grader.web import postgres_programs
from grader.web.backup import PROBLEMS, TEMPORARY, problem_entries
from grader.web.backup_file import is_of_postgres, unpack
from grader.web.database import Database
from grader.web.folder import CERTIFICATE, RESTORED, SECRET, SERVER, locked
from grader.web.soundness import (
    DamagedError,
    Stage,
    examine,
    querying,
    record_stage,
    require_known,
    tables_in,
)
from grader.workspace.folders import CONFIG, known_problems, shipped_folder

_OUR_TABLES = ("web_", "auth_", "django_")
_SQLITE_LOGS = ("-wal", "-shm", "-journal")


class Restored(Struct, frozen=True):
    """What a restore did."""

    kept_in: Path | None  # The folder with what was replaced, if anything was.
    changed: list[str]  # The problems and settings that were replaced.
    missing: list[str]  # The problems that contests use and the workspace lacks.


def restore(workspace: Path, database: Database, backup: Path) -> Restored:
    was_new = not os.path.lexists(workspace / SERVER)
    try:
        _require_same_kind(backup, database)
        with (
            locked(workspace / SERVER),
            tempfile.TemporaryDirectory(prefix=".restoring-", dir=workspace / SERVER) as staging,
        ):
            return _restore(workspace, database, backup, Path(staging))
    except DamagedError as error:
        if was_new:
            shutil.rmtree(workspace / SERVER, ignore_errors=True)
        raise InputError(
            msg(
                "{path} cannot be restored: {why}. Nothing was changed. Try another backup.",
                path=backup,
                why=error.message,
            )
        ) from None


def _restore(workspace: Path, database: Database, backup: Path, staging: Path) -> Restored:
    dump, files = staging / "dump", staging / "files"
    files.mkdir()
    unpack(backup, dump, files)
    read = _read_postgres_dump if database.postgres else _read_sqlite_dump
    stage, used = read(dump, backup)
    if not (files / CONFIG).exists() and not os.path.lexists(workspace / CONFIG):
        shutil.copyfile(shipped_folder() / CONFIG, files / CONFIG)
    names = [CONFIG, *problem_entries(files)]
    names = [name for name in names if _differs(files / name, workspace / name)]
    changed = [name for name in names if os.path.lexists(workspace / name)]

    changes: dict[str, Path | None] = {name: files / name for name in names}
    if _differs(files / SERVER / CERTIFICATE, workspace / SERVER / CERTIFICATE):
        changes[f"{SERVER}/{CERTIFICATE}"] = files / SERVER / CERTIFICATE
    if not database.postgres:
        name = f"{SERVER}/{database.file.name}"
        changes |= dict.fromkeys(name + log for log in _SQLITE_LOGS) | {name: dump}
    changes[f"{SERVER}/{SECRET}"] = None
    (staging / RESTORED).touch()
    changes[f"{SERVER}/{RESTORED}"] = staging / RESTORED

    prefix = f"before-restore-{datetime.now():%Y-%m-%d-%H%M%S}-"
    kept_in = Path(tempfile.mkdtemp(prefix=prefix, dir=workspace / SERVER))
    with ExitStack() as undo:
        undo.callback(_remove_if_no_files, kept_in)
        old_tables = _keep_postgres(database, kept_in)
        for name, new in changes.items():
            if os.path.lexists(workspace / name):
                _move(workspace / name, kept_in / name, undo)
            if new:
                _move(new, workspace / name, undo)
        if database.postgres:
            postgres_programs.load(database.postgres, dump.with_suffix(".sql"), old_tables)
        undo.pop_all()
    record_stage(workspace / SERVER, database, stage)
    os.sync()
    _remove_if_no_files(kept_in)
    known = known_problems(workspace)
    return Restored(kept_in if kept_in.exists() else None, changed, sorted(used - known.keys()))


def _require_same_kind(backup: Path, database: Database) -> None:
    if is_of_postgres(backup) and not database.postgres:
        raise InputError(
            msg("{path} is a backup of PostgreSQL. Name a database with --database.", path=backup)
        )
    if database.postgres and not is_of_postgres(backup):
        raise InputError(
            msg(
                "{path} is a backup of SQLite. Leave out --database, and unset GRADER_DATABASE.",
                path=backup,
            )
        )


def _read_sqlite_dump(dump: Path, backup: Path) -> tuple[Stage, set[str]]:
    """Check a dump, and give its stage and the problems that its contests use."""
    copy = Database(dump, None)
    with querying(copy) as query:
        if "django_migrations" in tables_in(copy, query):
            applied = query("SELECT name FROM django_migrations WHERE app = 'web'")
            require_known(backup, (name for (name,) in applied))
    stage = examine(copy, Stage.HAS_TABLES)
    with querying(copy) as query:
        return stage, _names_in(text for (text,) in query("SELECT problems FROM web_contest"))


def _read_postgres_dump(dump: Path, backup: Path) -> tuple[Stage, set[str]]:
    """Check a dump, and give its stage and its contests' problems. Its SQL is left beside it."""
    try:
        postgres_programs.write_script(dump, dump.with_suffix(".sql"))
    except JudgeError as error:
        raise DamagedError(error.message) from None
    migrations, accounts, contests = (
        postgres_programs.rows_in(dump, table)
        for table in ("django_migrations", "web_account", "web_contest")
    )
    if not (applied := [row["name"] for row in migrations if row["app"] == "web"]):
        raise DamagedError(msg("its tables are gone"))
    require_known(backup, applied)
    if any(row["is_instructor"] == "t" for row in accounts):
        return Stage.HAS_INSTRUCTOR, _names_in(row["problems"] for row in contests)
    if accounts or contests:
        raise DamagedError(msg("its instructors' accounts are gone"))
    return Stage.HAS_TABLES, set()


def _names_in(json_lists: Iterable[str]) -> set[str]:
    return {name for text in json_lists for name in json.loads(text)}


def _keep_postgres(database: Database, kept_in: Path) -> set[str]:
    """Dump what the database holds now, and give its tables. Refuse one that is in use."""
    if not database.postgres:
        return set()
    with querying(database) as query:
        tables = tables_in(database, query)
        others = query(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND pid <> pg_backend_pid() AND usename IS NOT NULL"
        )
    if others:
        raise InputError(
            msg(
                "A server or another program is using {database}. Stop it first.", database=database
            )
        )
    if not all(name.startswith(_OUR_TABLES) for name in tables):
        raise InputError(
            msg("{database} has another program's tables. Name an empty one.", database=database)
        )
    if tables:
        postgres_programs.dump(database.postgres, kept_in / "postgresql.dump")
    return tables


def _differs(new: Path, old: Path) -> bool:
    """Tell whether `new` exists, and holds anything other than `old` does."""
    try:
        return new.exists() and _contents(new) != _contents(old)
    except OSError:  # What cannot be read is replaced.
        return True


def _contents(top: Path) -> dict[Path, str]:
    if not top.is_dir():
        return {Path(): file_digest(top)}
    return {
        name: os.readlink(path) if path.is_symlink() else file_digest(path)
        for path in top.rglob("*")
        if path.is_symlink() or path.is_file()
        if set((name := path.relative_to(top)).parts).isdisjoint(TEMPORARY)
    }


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
    undo.callback(shutil.move, target, source)


def _remove_if_no_files(folder: Path) -> None:
    for each in (folder / SERVER, folder / PROBLEMS, folder):
        with suppress(OSError):
            each.rmdir()
