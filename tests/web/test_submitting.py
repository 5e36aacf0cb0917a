"""What is sent, and what comes back."""

import shutil
import socket
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest

from benchmarks.online import multipart
from serving import (
    TESTS,
    WRONG,
    form_in,
    judged,
    minutes_from_now,
    rows_of,
    send,
    settled,
    verdict_of,
)
from support import PYTHON_SUM, edit, make_problem, run, wait_for, write

HOSTILE = "</textarea><img src=x onerror=alert(1)>"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_it_was_saved_takes_the_place_of_the_text(school, encoding):
    [ana] = school.students(1)
    data = f"# solução\n{PYTHON_SUM}".replace("\n", "\r\n").encode(encoding)
    contest = school.contest()
    page = form_in(ana.get(send(ana, contest, WRONG).location), "ticket")
    reply = ana.post(
        contest + "problems/soma", page | {"language": ""}, {"file": ("Minha Solução.PY.txt", data)}
    )
    assert verdict_of(ana, reply.location) == "AC"
    shown = ana.get(reply.location).text
    assert "# solução\nprint" in shown
    assert ("is not in UTF-8" in shown) == (encoding != "utf-8-sig")


def test_what_cannot_be_judged_is_refused_with_the_text_kept(school):
    [ana] = school.students(1)
    contest = school.contest()
    for fields, files, why in (
        ({"text": " \r\n", "language": "python"}, {}, "There is no code"),
        ({"text": "my evening"}, {}, "Choose the language"),
        ({"text": "my evening", "language": "cobol"}, {}, "valid choice"),
        (
            {"text": "my evening", "use": "file"},
            {"file": ("a.exe", b"MZ\0")},
            "Choose the language",
        ),
        ({"text": "my evening" * 14_000, "language": "python"}, {}, "limit of 128 KiB"),
    ):
        reply = ana.post(contest + "problems/soma", fields, files)
        assert (reply.status, why in reply.text, fields["text"][:10].strip() in reply.text) == (
            400,
            True,
            True,
        )
    assert rows_of(ana.get(contest + "submissions/").text) == []
    with closing(socket.create_connection(("127.0.0.1", school.server.port))) as raw:
        raw.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n")
        assert raw.recv(12) == b"HTTP/1.1 413"
    stale = send(ana, contest, "my evening", csrfmiddlewaretoken="x" * 32)
    del ana.cookies["grader_session"]
    for reply in (stale, send(ana, contest, "my evening")):
        assert (reply.status, "my evening" in reply.text) == (403, True)


def test_the_rate_is_limited_and_a_form_sent_twice_is_one_submission(school):
    ana, bia = school.students(2)
    contest = school.contest()
    replies = [send(ana, contest, WRONG, ticket=f"t{n}") for n in range(11)]
    assert [reply.status for reply in replies] == [303] * 10 + [429]
    assert send(ana, contest, WRONG, ticket="t3").location == replies[3].location
    assert send(ana, contest, WRONG, trial="").status == 303
    edited = {send(bia, contest, text, ticket="t3").location for text in (WRONG, PYTHON_SUM)}
    assert len(edited - {replies[3].location}) == 2


def test_a_try_on_the_samples_shows_why_and_never_counts(school):
    [ana] = school.students(1)
    contest = school.contest()
    assert verdict_of(ana, send(ana, contest, WRONG, trial="").location) == "AC"
    shown = settled(ana, judged(ana, contest, "print(4)", trial=""))
    assert "expected &#34;3&#34;, found &#34;4&#34;" in shown
    assert "Not run" not in shown
    assert rows_of(ana.get(contest).text) == ["A. Sum"]


def test_the_time_is_that_of_receipt_even_while_every_thread_waits(school):
    students = school.students(10)
    contest = school.contest()
    with closing(sqlite3.connect(school.workspace / "server/judge.sqlite", timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        for each in students:
            fields = {
                "text": WRONG,
                "language": "python",
                "csrfmiddlewaretoken": each.cookies["grader_csrf"],
            }
            body, headers = multipart(fields, {})
            cookies = {"Cookie": "; ".join(map("=".join, each.cookies.items()))}
            each.connection.request("POST", contest + "problems/soma", body, headers | cookies)
        time.sleep(1)
        released = datetime.now(UTC).replace(tzinfo=None)
    for each in students:
        with each.connection.getresponse() as reply:
            assert reply.status == 303
    times = school.sql(
        "SELECT received FROM web_submission WHERE contest_id = ?", contest.split("/")[2]
    )
    assert [datetime.fromisoformat(each) < released for [each] in times] == [True] * 10


def test_users_text_stays_text_on_every_page(school):
    [ana] = school.students(1)
    school.teacher.post(
        f"/accounts/{school.key_of(ana)}",
        {"name": HOSTILE, "username": ana.username, "is_active": "on"},
    )
    school.teacher.post(school.course + "classes/", {"name": HOSTILE})
    contest = school.contest(title=HOSTILE, shows_scoreboard="on")
    school.teacher.post(contest + "announcements/", {"text": HOSTILE})
    source = f"import sys\nprint('{HOSTILE}')\nprint('{HOSTILE}', file=sys.stderr)\n"
    address = ana.post(
        contest + "problems/soma", {}, {"file": ("<img src=x>.py", source.encode())}
    ).location
    settled(ana, address)
    pages = [
        "/",
        address,
        *(contest + end for end in ("", "submissions/", "scoreboard", "problems/soma")),
    ]
    own = [
        "/accounts/",
        "/accounts/new",
        "/accounts/roster",
        *(contest + end for end in ("manage", "settings", "grades")),
    ]
    for reply in (*map(ana.get, pages), *map(school.teacher.get, pages + own)):
        assert (reply.status, "<img" in reply.text, "&lt;img" in reply.text) == (200, False, True)


def test_pages_follow_the_browser_s_language_until_one_is_chosen(school):
    [ana] = school.students(1)
    contest = school.contest()
    address = judged(ana, contest, "print(4)")
    ana.headers["Accept-Language"] = "fr, pt-BR;q=0.8, en;q=0.5"
    assert "Some " in ana.get(contest + "problems/soma").text
    assert "esperado" in ana.get(address).text
    assert "Este campo é obrigatório" in ana.post("/password").text
    ana.get("/?language=en")
    assert "Wrong answer" in ana.get(address).text


def test_a_contest_s_form_says_what_is_wrong_and_keeps_the_order(school):
    good = {
        "title": "T",
        "kind": "icpc",
        "problems": ["partes", "soma"],
        "start": minutes_from_now(0),
        "end": minutes_from_now(60),
    }
    for fault, why in (
        ({"end": ""}, "needs an end"),
        ({"end": minutes_from_now(-1)}, "must come after"),
        ({"start": "0001-01-01T00:00"}, "Give a date"),
        ({"freeze_minutes": 61}, "A freeze needs"),
        ({"problems": ["../server"]}, "valid choice"),
        ({"title": "a\0"}, "Null characters"),
    ):
        reply = school.teacher.post("/contests/new", good | fault)
        assert (reply.status, why in reply.text) == (400, True)
    contest = school.contest(**good, **{"place-soma": 1})
    assert school.teacher.get(contest).text.index("problems/soma") < school.teacher.get(
        contest
    ).text.index("problems/partes")
    assert school.teacher.post(contest + "delete").location == school.course
    assert school.teacher.get(contest).status == 404


def test_a_broken_problem_keeps_its_submissions_and_a_rejudge_shows_what_a_fix_changed(school):
    problem = make_problem(
        school.workspace / "problems/fixed", TESTS | {"secret/trick": ("2 2\n", "3\n")}
    )
    ana, bia, caio = school.students(3)
    contest = school.contest(problems=["fixed"])
    right, wrong = judged(ana, contest, PYTHON_SUM, "fixed"), judged(bia, contest, WRONG, "fixed")
    judged(caio, contest, "print(0)", "fixed")
    edit(problem / "problem.yaml", "time_limit", "time_limt")
    waiting = send(caio, contest, PYTHON_SUM, "fixed").location
    assert wait_for(lambda: "time_limt" in school.teacher.get(contest + "manage").text)
    assert "In the queue" in caio.get(waiting).text
    assert f"{caio.name} {caio.username} Ungraded Ungraded" in rows_of(
        school.teacher.get(contest + "grades").text
    )
    write(problem / "data/secret/trick.ans", "4\n")
    edit(problem / "problem.yaml", "time_limt", "time_limit")
    assert [verdict_of(*each) for each in ((caio, waiting), (ana, right), (bia, wrong))] == [
        "AC",
        "WA",
        "AC",
    ]
    assert "problem changed: 3." in school.teacher.get(contest + "manage").text
    changes = settled(
        school.teacher, school.teacher.post(contest + "rejudges/", {"problem": "fixed"}).location
    )
    assert "Judged again: 4 of 4. Changed: 2." in changes
    assert rows_of(changes) == [
        f"{ana.name} A. Sum Wrong answer 0 → Accepted 100",
        f"{bia.name} A. Sum Accepted 100 → Wrong answer 0",
    ]
    assert "problem changed" not in school.teacher.get(contest + "manage").text


def test_a_counterexample_is_shown_only_where_it_is_allowed(school, sound):
    problem = shutil.copytree(sound, school.workspace / "problems/lista")
    [ana] = school.students(1)
    contest = school.contest(problems=["lista"])
    source = "input()\nprint(sum(set(map(int, input().split()))))"
    before = judged(ana, contest, source, "lista")
    assert run("generate", problem).returncode == 0  # The server holds no lock on it.
    school.change(contest, explains="on")
    assert "Find what went wrong" in ana.get(before).text
    after = judged(ana, contest, source, "lista")
    assert "\n2\n1 1\n</pre>" in ana.get(after).text
    assert ("Look at line 2" in ana.get(after).text, "<ins>" in ana.get(after).text) == (
        True,
        False,
    )
    assert "<ins>" in school.teacher.get(after).text
    school.change(contest, explains=None)
    assert "\n1 1\n" not in ana.get(after).text
