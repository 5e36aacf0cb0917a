"""Backups, restoring them, and what becomes of a damaged database."""

import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.online import PASSWORD
from serving import ForkedServer, School, judged, make_workspace, verdict_of
from support import PYTHON_SUM, files_under, run, write

DATABASE = "server/judge.sqlite"
LATIN_1_NAME = os.fsdecode(b"anota\xe7\xf5es.txt")


@pytest.fixture(scope="module")
def used(tmp_path_factory, _own_environment):
    """A stopped server's workspace, a backup made while it ran, and a submission's address."""
    top = tmp_path_factory.mktemp("used")
    workspace = make_workspace(top / "course")
    (workspace / "problems/partes").rename(top / "kept-elsewhere")
    (workspace / "problems/partes").symlink_to(top / "kept-elsewhere")
    for end in ("in", "ans"):
        (workspace / f"problems/soma/data/secret/again.{end}").symlink_to(f"../sample/1.{end}")
    write(workspace / "problems/soma" / LATIN_1_NAME, "notes").chmod(0o700)
    with closing(School(workspace)) as school:
        submission = judged(*school.students(1), school.contest(), PYTHON_SUM)
        assert run("backup", top / "monday.sqlite", cwd=workspace).returncode == 0
        refused = run("restore", top / "monday.sqlite", cwd=workspace)
        assert (refused.returncode, "Stop it first" in refused.stderr) == (2, True)
        school.server.stop(9)  # What is recorded must not wait for a clean end.
    sql(workspace / DATABASE, "PRAGMA wal_checkpoint(TRUNCATE)")
    return workspace, top / "monday.sqlite", submission


@pytest.fixture
def course(used, tmp_path):
    return shutil.copytree(used[0], tmp_path / "course")


def sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def shows_the_submission(workspace, submission):
    with closing(ForkedServer(workspace)) as server:
        teacher = server.visitor()
        assert teacher.sign_in("teacher", PASSWORD).location == "/"
        return "/setup/" not in server.said() and verdict_of(teacher, submission) == "AC"


def test_a_backup_restores_everything_in_a_new_folder(used, tmp_path):
    workspace, backup, submission = used
    write("config.yaml", "format: 1")  # The new folder's parent is a workspace, and stays as it is.
    (new := tmp_path / "new").mkdir()
    shutil.copy(backup, new)
    done = run("restore", backup.name, cwd=new)
    assert (done.returncode, "replaced" in done.stdout + done.stderr) == (0, False)
    assert not (tmp_path / "server").exists()
    assert (new / "config.yaml").read_bytes() == (workspace / "config.yaml").read_bytes()
    for problem in ("problems/soma", "problems/partes"):
        assert files_under(new / problem) == files_under(workspace / problem) != {}
    assert os.readlink(new / "problems/soma/data/secret/again.in") == "../sample/1.in"
    modes = [backup, new / "server", new / "problems/soma" / LATIN_1_NAME]
    assert [each.stat().st_mode & 0o777 for each in modes] == [0o600, 0o700, 0o700]
    assert shows_the_submission(new, submission)


def test_restoring_keeps_whatever_it_replaces(used, course):
    write(course / "problems/soma/data/sample/1.ans", "edited since\n")
    write(course / "problems/later/problem.yaml", "name: Later\n")
    write(course / "config.yaml", "format: [damaged")
    sql(course / DATABASE, "UPDATE web_contest SET title = 'Renamed since'")
    write(course / "server/judge.sqlite-wal", "a stale log")
    before = files_under(course)
    done = run("restore", used[1], cwd=course)
    assert (done.returncode, "config.yaml, problems/soma" in " ".join(done.stderr.split())) == (
        0,
        True,
    )
    [kept] = course.glob("server/before-restore-*")
    assert (files_under(course) | files_under(kept)).items() >= before.items()
    assert (course / "problems/soma/data/sample/1.ans").read_text() == "3\n"
    assert not (course / "server/judge.sqlite-wal").exists()
    assert b"Renamed since" not in (course / DATABASE).read_bytes()
    assert sorted(os.listdir(kept / "problems")) == ["soma"]


def test_a_bare_database_of_the_first_version_restores_and_migrates(used, tmp_path):
    old = Path(shutil.copy(used[0] / DATABASE, tmp_path / "old backup.db"))
    back_to_the_first = (
        "import pathlib, sys; from grader.web import database as d;"
        "d.set_up_django(d.Database(pathlib.Path(sys.argv[1]), None));"
        "d.call_command('migrate', 'web', '0001', verbosity=0, skip_checks=True)"
    )
    subprocess.run([sys.executable, "-c", back_to_the_first, old], check=True)
    sql(old, "PRAGMA journal_mode=DELETE")
    (new := tmp_path / "new").mkdir()
    done = run("restore", old, cwd=new)
    assert (done.returncode, "problems/: soma" in " ".join(done.stderr.split())) == (0, True)
    shutil.copytree(used[0] / "problems/soma", new / "problems/soma")
    assert shows_the_submission(new, used[2])


def test_a_backup_that_was_copied_into_place_and_used_restores_as_a_database(used, tmp_path):
    live = Path(shutil.copy(used[1], tmp_path / "judge.sqlite"))
    sql(live, "PRAGMA journal_mode=WAL; UPDATE web_contest SET title = 'Renamed since'")
    (new := tmp_path / "new").mkdir()
    assert run("restore", live, cwd=new).returncode == 0
    assert b"Renamed since" in (new / DATABASE).read_bytes()


def with_entry(data, name):
    """Copy a backup, with one of its files under another name of the same length."""
    return data.replace(b"config.yaml", name)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def later(data):
    write("later", data)
    with zipfile.ZipFile("later", "a") as archive, pytest.warns(match="Duplicate"):
        archive.writestr("grader-backup.json", '{"format": 2}')
    return Path("later").read_bytes()


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda data: b"", "not made by"),
        (lambda data: data[:20_000], "malformed"),
        (lambda data: data[:-100], "end is missing"),
        (lambda data: flipped(data, data.index(b"Sample Teacher")), "has changed"),
        (lambda data: flipped(data, data.index(b"config.yaml") + 20), "has changed"),
        (lambda data: with_entry(data, b"../../c.yml"), "has changed"),
        (later, "newer grader"),
    ],
)
def test_a_spoilt_backup_changes_nothing(used, course, spoil, why):
    before = files_under(course)
    done = run("restore", write("spoilt", spoil(used[1].read_bytes())).absolute(), cwd=course)
    assert (done.returncode, why in " ".join(done.stderr.split())) == (2, True)
    assert files_under(course) == before


def overwrite_a_page(path):
    with closing(sqlite3.connect(path)) as database:
        [(page,)] = database.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = 'web_details'"
        )
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def empty_every_table(path):
    with closing(sqlite3.connect(path)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    sql(path, "".join(f"DELETE FROM {t};" for (t,) in tables if t != "django_migrations"))


def drop_every_table(path):
    path.unlink()
    sql(path, "CREATE TABLE t (a); DROP TABLE t")


@pytest.mark.parametrize(
    ("damage", "has_record"),
    [
        (Path.unlink, False),
        (lambda path: os.truncate(path, 0), False),
        (lambda path: os.truncate(path, 40_960), False),
        (overwrite_a_page, False),
        (drop_every_table, False),
        (lambda path: sql(path, "DROP TABLE web_announcement"), False),
        (lambda path: sql(path, "DELETE FROM web_account; DELETE FROM web_contest"), False),
        (lambda path: sql(path, "DELETE FROM web_submission"), False),
        (Path.unlink, True),
        (empty_every_table, True),
    ],
)
def test_a_damaged_database_is_neither_set_up_nor_backed_up(course, damage, has_record):
    if not has_record:  # as the first release leaves its folder
        (course / "server/databases.json").unlink()
    damage(database := course / DATABASE)
    before = database.exists() and database.read_bytes()
    done = run("serve", "--port=0", cwd=course)
    assert (done.returncode, "grader restore" in " ".join(done.stderr.split())) == (2, True)
    assert "/setup/" not in done.stdout + done.stderr
    assert run("backup", "tuesday", cwd=course).returncode == 2
    assert [*course.glob("*tuesday*")] == []
    assert (database.exists() and database.read_bytes()) == before


def test_a_server_that_was_never_set_up_still_offers_it(workspace):
    with closing(ForkedServer(workspace)) as server:
        server.stop()
        (workspace / "server/databases.json").unlink()
        server.start()
        assert server.first_instructor().get("/").status == 200


def test_a_backup_is_not_put_among_a_problem_s_files(course):
    done = run("backup", "problems/soma/attachments/copy", cwd=course)
    assert (done.returncode, "inside a problem" in " ".join(done.stderr.split())) == (2, True)
