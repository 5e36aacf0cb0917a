"""What was acknowledged is judged once, whatever happens, and everybody gets a turn."""

import shutil
import signal
import sqlite3
from contextlib import closing
from functools import partial
from itertools import count

import psutil

from grader.web.work.turns import NextTurn, QueueHead, next_turn
from serving import WRONG, judged, rows_of, send, verdict_of
from support import PYTHON_SUM, make_problem, run, wait_for, write

SLOW = f"import time\ntime.sleep(0.15)\n{PYTHON_SUM}"


def have_ended(processes):
    return not any(each.is_running() and each.status() != "zombie" for each in processes)


def test_a_kill_or_an_interrupt_loses_and_doubles_nothing_and_a_backup_restores(
    own_school, tmp_path
):
    school = own_school()
    server, students, contest = school.server, school.students(4), school.contest()
    sent = []
    for how, status in ((signal.SIGKILL, -9), (signal.SIGINT, 130)):
        sent += [
            (each, send(each, contest, SLOW, ticket=f"{how}-{n}").location)
            for n in range(2)
            for each in students
        ]
        children = psutil.Process(server.process.pid).children(recursive=True)
        assert server.stop(how) == status
        assert school.sql("SELECT 1 FROM web_submission WHERE waiting")
        assert wait_for(partial(have_ended, children))
        server.start()
        assert "/setup/" not in server.said()
    assert send(students[0], contest, SLOW, ticket=f"{signal.SIGKILL}-0").location == sent[0][1]
    backup = tmp_path / "backup.sqlite"
    assert run("backup", backup, cwd=school.workspace).returncode == 0
    assert run("backup", backup, cwd=school.workspace).returncode == 2
    assert backup.stat().st_mode & 0o077 == 0
    assert "Another 'grader serve'" in run("serve", "--port=0", cwd=school.workspace).stderr
    server.stop()
    alone = shutil.copy(school.workspace / "server/judge.sqlite", tmp_path)
    with closing(sqlite3.connect(alone)) as copy:
        assert copy.execute("SELECT count(*) FROM web_submission").fetchone() == (16,)

    shutil.rmtree(school.workspace / "server")
    (school.workspace / "server").mkdir()
    shutil.copy(backup, school.workspace / "server/judge.sqlite")
    server.start()
    for each in students:
        each.sign_in(each.username, each.password)
    assert [verdict_of(*each) for each in sent] == ["AC"] * 16
    assert school.sql("SELECT count(*), max(round) FROM web_submission") == [(16, 1)]

    server.stop()
    school.sql(
        "INSERT INTO django_migrations (app, name, applied) VALUES ('web', '9999_later', '2040-01-01')"
    )
    done = run("serve", "--port=0", cwd=school.workspace)
    assert (done.returncode, "newer grader" in done.stderr) == (2, True)


def test_submissions_go_before_runs_and_tries_and_those_before_rejudges():
    heads = [
        QueueHead(number=1, account=1, is_rejudge=True),
        QueueHead(number=2, account=2, is_trial=True),
        QueueHead(number=3, account=3, is_trial=True),
        QueueHead(number=4, account=4, is_trial=True),
        QueueHead(number=5, account=4),
        QueueHead(number=6, account=5),
    ]
    turn = partial(next_turn, heads, {4: 1})  # Only that account has been served.
    assert turn(room=1, room_for_trials=1) == NextTurn([6], may_run=False)
    assert turn(room=2, room_for_trials=1) == NextTurn([6, 5], may_run=True)
    assert turn(room=9, room_for_trials=1).numbers == [6, 5, 2, 1]
    assert turn(room=9, room_for_trials=9).numbers == [6, 5, 2, 3, 1]


def test_one_student_cannot_starve_the_queue_even_on_one_core(own_school):
    school = own_school("--jobs=1")
    make_problem(
        school.workspace / "problems/long",
        {f"secret/{n}": (f"{n} 1\n", f"{n + 1}\n") for n in range(500)},
    )
    (hog, ana), contest = school.students(2), school.contest(problems=["soma", "long"])
    first, *_ = [send(hog, contest, SLOW, "long").location for _ in range(10)]
    assert verdict_of(ana, judged(ana, contest, WRONG)) == "WA"
    assert "In the queue" in hog.get(first).text
    assert school.sql("SELECT count(*) FROM web_submission WHERE waiting") == [(10,)]


def test_writing_the_statement_or_an_editor_s_own_files_delays_no_result(school):
    problem = make_problem(school.workspace / "problems/edited")
    [ana], contest = school.students(1), school.contest(problems=["edited"])
    address, saves = send(ana, contest, SLOW, "edited").location, count()

    def judged_meanwhile():
        for name in ("statement/problem.en.md", ".problem.yaml.swp", "problem.yaml~"):
            write(problem / name, f"Draft {next(saves)}")
        return "In the queue" not in ana.get(address, part=True).text

    assert wait_for(judged_meanwhile)
    write(problem / "statement/problem.en.md", "The last draft")
    assert wait_for(lambda: "The last draft" in ana.get(contest + "problems/edited").text)


def test_a_judge_error_is_no_zero_and_hides_its_cause(school):
    problem = make_problem(school.workspace / "problems/faulty")
    (problem / "output_validator").mkdir()
    (problem / "output_validator/check.py").write_text("raise SystemExit('whispered-cause')")
    [ana], contest = school.students(1), school.contest(problems=["faulty"])
    address = judged(ana, contest, PYTHON_SUM, "faulty")
    assert (verdict_of(ana, address), "whispered" in ana.get(address).text) == ("JE", False)
    assert "whispered-cause" in school.teacher.get(address).text
    assert rows_of(ana.get(contest).text) == ["A. Sum 1 pending"]
    assert (
        f"{ana.name},{ana.username},,\n"
        in school.teacher.post(contest + "grades", {"download": "csv"}).text
    )
    assert "as the judge failed: 1" in school.teacher.get(contest + "manage").text


def test_what_cannot_be_stored_is_not_acknowledged_and_the_queue_goes_on(own_school):
    school = own_school()
    [ana], contest = school.students(1), school.contest()
    refuse = "CREATE TRIGGER full BEFORE {} ON web_details BEGIN SELECT RAISE(ABORT, 'disk is full'); END"
    school.sql(refuse.format("INSERT"))
    reply = send(ana, contest, "print('my evening')")
    assert (reply.status, "my evening" in reply.text) == (500, True)
    assert school.sql("SELECT * FROM web_submission") == []
    school.sql("DROP TRIGGER full")
    school.sql(refuse.format("UPDATE"))
    address = send(ana, contest, PYTHON_SUM).location
    assert wait_for(lambda: "The queue waits" in school.server.said())
    school.sql("DROP TRIGGER full")
    assert verdict_of(ana, address) == "AC"
