"""What was acknowledged is judged once, whatever happens, and everybody gets a turn."""

import shutil
import signal
import sqlite3
from contextlib import closing
from functools import partial
from itertools import count

import psutil

from grader.web.work.costs import JudgingKind, RecentCosts
from grader.web.work.turns import NextTurn, QueueHead, next_turn
from serving import WRONG, judged, minutes_from_now, rows_of, send, verdict_of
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


def chosen(heads, running=(), **limits):
    return next_turn(heads, running, **{"room": 9, "room_for_trials": 9, "enough": 9} | limits)


def head(number, since=0, **more):
    return QueueHead(**{"number": number, "account": number, "since": since} | more)


def test_cheap_and_first_submissions_go_first_and_rejudges_last():
    heads = [
        head(1, since=-999, is_rejudge=True),
        head(2, expected_s=1),
        head(3, expected_s=0.1, is_repeat=True),
        head(4, expected_s=0.1, is_trial=True),
        head(5, expected_s=0.1, is_trial=True),
        head(6, since=5, expected_s=0.1),
        head(7, since=6, expected_s=0.2, account=2),
    ]
    assert chosen(heads).numbers == [6, 7, 3, 4, 5, 1]
    assert chosen(heads, room_for_trials=1).numbers == [6, 7, 3, 4, 1]
    assert chosen(heads, room=2) == NextTurn([6, 7], may_run=False)
    assert chosen(heads, room=3) == NextTurn([6, 7, 3], may_run=True)


def test_nothing_is_overtaken_by_what_came_more_than_260_s_later():
    dearest = head(1, expected_s=3600, is_repeat=True)
    assert chosen([dearest, head(2, since=259)]).numbers == [2, 1]
    assert chosen([dearest, head(2, since=261)]).numbers == [1, 2]


def test_a_submission_is_handed_over_only_when_a_core_is_near():
    heads = [head(1, expected_s=1), head(2), head(3, is_rejudge=True)]
    assert chosen(heads, [50, 60], enough=2).numbers == [2]
    assert chosen(heads, [500, 600], enough=2).numbers == [2, 1]
    assert chosen(heads, [-1, -2], enough=2).numbers == []


def test_one_student_s_endless_loops_do_not_make_a_problem_look_dear():
    costs, kind = RecentCosts(), JudgingKind("soma", "c", is_trial=False)
    for _ in range(20):
        costs.note(kind, 1, 60)
    assert costs.expected_s(kind) < 1
    for account in range(2, 12):
        costs.note(kind, account, 1.5)
    assert costs.expected_s(kind) == 1.5


def test_the_order_of_judging_changes_no_result_penalty_or_first_solution(school):
    students, contest = school.students(3), school.contest(kind="icpc", end=minutes_from_now(60))
    (ana, bia, caio), sent = students, []
    for each, text in ((ana, WRONG), (ana, PYTHON_SUM), (bia, PYTHON_SUM), (caio, WRONG)):
        sent.append((each, send(each, contest, text).location))

    def outcome():
        verdicts = [verdict_of(*each) for each in sent]
        # Any act of the jury has the board drawn anew.
        school.teacher.post(contest + "announcements/", {"text": "Hello"})
        return verdicts, rows_of(school.teacher.get(contest + "scoreboard").text)

    verdicts, board = outcome()
    assert verdicts == ["WA", "AC", "AC", "WA"]
    assert [ana.name in row for row in board if "★" in row] == [True]
    # Ana's solution now ends last of all, after Bia's, which came later.
    number = sent[1][1].split("/")[-1]
    school.sql("UPDATE web_submission SET verdict = '', score = 0 WHERE id = ?", number)
    school.teacher.post(contest + "announcements/", {"text": "Hello"})
    assert "★" not in "".join(rows_of(school.teacher.get(contest + "scoreboard").text))
    school.sql("UPDATE web_submission SET waiting = 1 WHERE id = ?", number)
    assert outcome() == (verdicts, board)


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
