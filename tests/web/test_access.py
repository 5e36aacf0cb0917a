"""Nobody gets in where they do not belong."""

import json
import os
import re
import subprocess
import sys

from benchmarks.online import multipart
from serving import (
    SECRET_ANSWER,
    SECRET_INPUT,
    TESTS,
    WRONG,
    judged,
    minutes_from_now,
    rows_of,
    send,
    settled,
    verdict_of,
)
from support import PYTHON_SUM, make_problem, write

LIST_ROUTES = """
import json, pathlib
from django.core.management import call_command
from grader.web.database import Database, set_up_django
set_up_django(Database(pathlib.Path("none.sqlite"), None), SECRET_KEY="x")
from grader.web.routes import urlpatterns
call_command("makemigrations", "--check", verbosity=0)
print(json.dumps({each.name: str(each.pattern) for each in urlpatterns}))
"""
ROLES = ("stranger", "disabled", "outsider", "classmate", "owner", "instructor")
IN, NO, HIDDEN, WRONG_KIND = "sign-in", 403, 404, 405


def for_instructors(status):
    return IN, IN, NO, NO, NO, status


def for_the_class(status):
    return IN, IN, HIDDEN, status, status, status


def for_its_owner(status):
    return IN, IN, HIDDEN, HIDDEN, status, status


def for_accounts(status):
    return IN, IN, status, status, status, status


# What each role gets from a GET, and from a POST of an empty form.
EXPECTED = {
    "asset": ((200,) * 6, (WRONG_KIND,) * 6),
    "setup": ((HIDDEN,) * 6, (HIDDEN,) * 6),
    "sign_in": ((200,) * 6, (400,) * 6),
    "home": (for_accounts(200), for_accounts(WRONG_KIND)),
    "password": (for_accounts(200), for_accounts(400)),
    **dict.fromkeys(("contest", "news", "scoreboard", "file", "submissions"), (for_the_class(200), for_accounts(WRONG_KIND))),
    "problem": (for_the_class(200), for_the_class(400)),
    "sent": (for_its_owner(200), for_accounts(WRONG_KIND)),
    "submission": (for_its_owner(200), for_accounts(WRONG_KIND)),
    "explain": (for_accounts(WRONG_KIND), for_its_owner(303)),
    **dict.fromkeys(("accounts", "manage", "changes", "slips"), (for_instructors(200), for_instructors(WRONG_KIND))),
    **dict.fromkeys(("roster", "new_account", "account", "new_contest", "settings"), (for_instructors(200), for_instructors(400))),
    **dict.fromkeys(("passwords", "announce", "extra_time"), (for_instructors(WRONG_KIND), for_instructors(400))),
    **dict.fromkeys(("retract", "freeze", "rejudge", "keep"), (for_instructors(WRONG_KIND), for_instructors(303))),
    "grades": (for_instructors(200), for_instructors(303)),
    **dict.fromkeys(("delete", "delete_account"), (for_instructors(WRONG_KIND), for_instructors(409))),
    "sign_out": ((WRONG_KIND,) * 6, (IN,) * 6),
}  # fmt: skip


def test_every_route_against_every_role(school):
    """Check that each route is in the table, and that the migrations make the models."""
    listed = subprocess.run([sys.executable, "-c", LIST_ROUTES], capture_output=True, check=True)
    patterns = json.loads(listed.stdout)
    assert patterns.keys() == EXPECTED.keys()
    (owner, classmate, disabled), [outsider] = school.students(3, "Matrix"), school.students(1)
    contest = school.contest(group=school.group_key("Matrix"), shows_scoreboard="on", explains="on")
    submission = judged(owner, contest, PYTHON_SUM + "# whispered-source")
    school.teacher.post(f"/accounts/{school.key_of(disabled)}", {"name": disabled.name})
    rejudge = school.teacher.post(contest + "rejudges/").location
    slips = school.teacher.post("/accounts/new", {"name": "Sample Matrix"}).location
    instructor = school.server.visitor()
    instructor.sign_in("teacher", "a sample password")
    visitors = school.server.visitor(), disabled, outsider, classmate, owner, instructor
    asset = re.search(r"/assets/([^.]+\.js)", owner.get("/").text)[1]
    numbers = dict.fromkeys(("account", "delete_account"), school.key_of(owner))
    numbers["changes"] = rejudge.split("/")[-1]

    def outcome(reply):
        return IN if reply.headers.get("Location", "").startswith("/sign-in") else reply.status

    for name, expected in EXPECTED.items():
        values = {
            "contest": contest.split("/")[2],
            "number": numbers.get(name, submission.split("/")[-1]),
            "name": asset if name == "asset" else "soma",
            "file": "tool.py",
            "key": slips.split("/")[-1],
            "token": school.server.setup_path().split("/")[-1],
        }
        path = "/" + re.sub(r"<\w+:|<", "{", patterns[name]).replace(">", "}").format(**values)
        got, parts = [v.get(path) for v in visitors], [v.get(path, part=True) for v in visitors]
        forged = [v.send("POST", path, *multipart({"text": "x"}, {})).status for v in visitors]
        posted = [v.post(path) for v in visitors]
        assert (name, *map(outcome, got)) == (name, *expected[0])
        assert (name, *map(outcome, parts)) == (name, *expected[0])
        assert (name, *map(outcome, posted)) == (name, *expected[1])
        assert (name, set(forged)) == (name, {403})
        for role, reply in zip(ROLES * 3, (*got, *parts, *posted), strict=True):
            assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
            assert "unsafe" not in reply.headers["Content-Security-Policy"]
            assert (reply.headers["Cache-Control"] == "no-store") or name == "asset"
            assert "whispered-source" not in reply.text or role in ROLES[4:]
            assert "whispered" not in reply.text or role in ROLES[3:]
    assert instructor.get("/accounts/").status == 303


def test_a_submission_is_not_reached_through_another_contest_or_a_filter(school):
    ana, bia = school.students(2)
    first, second = school.contest(), school.contest()
    address = judged(ana, first, WRONG)
    assert ana.get(address.replace(first, second)).status == 404
    for query in (
        f"student={school.key_of(ana)}",
        f"number={address.split('/')[-1]}",
        "before=99999999999999999999",
        "problem=%00",
    ):
        assert rows_of(bia.get(f"{first}submissions/?{query}").text) == []
    assert bia.get(first + "scoreboard").status == 404
    assert ana.post(address + "/explain").status == 404
    for name in ("../../data/secret/trick.in", "%2e%2e/data/secret/trick.ans", "problem.en.md"):
        assert ana.get(f"{first}problems/soma/files/{name}").status == 404
    assert (
        ana.get(first + "problems/partes").status == send(ana, first, WRONG, "partes").status == 404
    )


def test_before_the_start_not_even_the_names_of_the_problems_are_shown(school):
    [ana] = school.students(1)
    contest = school.contest(kind="obi", end=minutes_from_now(90), shows_scoreboard="on")
    earlier = judged(ana, contest, WRONG)
    school.change(contest, start=minutes_from_now(30))
    for path in (
        "problems/soma",
        "problems/soma/files/tool.py",
        "scoreboard",
        earlier.removeprefix(contest),
    ):
        assert (ana.get(contest + path).status, school.teacher.get(contest + path).status) == (
            404,
            200,
        )
    assert (
        send(ana, contest, PYTHON_SUM).status
        == send(ana, contest, PYTHON_SUM, trial="").status
        == 404
    )
    for path in ("/", contest, contest + "news", contest + "submissions/"):
        assert not re.search(r"soma|\bSum\b", ana.get(path).text)
    assert verdict_of(school.teacher, send(school.teacher, contest, PYTHON_SUM).location) == "AC"


def test_after_the_end_only_extra_time_submits_and_the_code_comes_back(school):
    ana, bia = school.students(2)
    contest = school.contest(kind="obi", end=minutes_from_now(-5))
    school.teacher.post(contest + "extra-time", {"student": school.key_of(bia), "minutes": 10})
    late = send(ana, contest, "print('my evening')")
    assert (late.status, "Your time is over" in late.text, "my evening" in late.text) == (
        403,
        True,
        True,
    )
    assert send(bia, contest, PYTHON_SUM).status == 303
    assert "with your extra time" in bia.get(contest).text
    school.teacher.post(contest + "extra-time", {"student": school.key_of(bia), "minutes": 0})
    assert send(bia, contest, PYTHON_SUM).status == 403


def test_a_frozen_scoreboard_is_the_same_whatever_the_results_behind_it(school):
    ana, bia = school.students(2, "Frozen")
    timed = {
        "group": school.group_key("Frozen"),
        "end": minutes_from_now(10),
        "freeze_minutes": 30,
        "shows_scoreboard": "on",
    }
    for kind in ("icpc", "obi"):
        boards = []
        for sources in ((PYTHON_SUM, WRONG), ("(", WRONG)):
            contest = school.contest(kind=kind, **timed)
            own = [judged(ana, contest, source) for source in sources]
            assert "pending" not in school.teacher.get(contest + "scoreboard").text
            boards.append(bia.get(contest + "scoreboard", part=True).text.replace(contest, ""))
        assert boards[0] == boards[1]
        assert "2 pending" in boards[0]
        assert verdict_of(ana, own[1]) == "WA"
        for _ in range(2):
            school.change(contest, end=minutes_from_now(90))
        assert "2 pending" in bia.get(contest + "scoreboard").text
        assert "2 pending" in school.teacher.get(contest + "scoreboard?as-student").text
        school.teacher.post(contest + "freeze", {"unfreeze": ""})
        assert "pending" not in bia.get(contest + "scoreboard").text


QUOTING_CHECKER = """\
import sys
said, given, answer = sys.stdin.read(), open(sys.argv[1]).read(), open(sys.argv[2]).read()
for name in ("judgemessage.txt", "teammessage.txt"):
    open(f"{sys.argv[3]}/{name}", "w").write(f"{given} wants {answer}, not {said}")
sys.exit(42 if said == answer else 43)
"""


def test_secret_data_reaches_no_student_by_output_stderr_exception_or_checker(school):
    checked = make_problem(school.workspace / "problems/checked", TESTS)
    write(checked / "output_validator/check.py", QUOTING_CHECKER)
    [ana] = school.students(1)
    contest = school.contest(problems=["soma", "checked"], explains="on")
    start = "import sys\nline = input()\nif line == '1 2': print(3); sys.exit()\n"
    for problem, rest in (
        ("soma", "print(line)"),
        ("soma", "print(line, file=sys.stderr); sys.exit(1)"),
        ("soma", "raise type('E' + line[:5], (Exception,), {})(line)"),
        ("soma", "print('It is', line, ':', 80000 + 808)"),
        ("checked", "print(line)"),
    ):
        address = judged(ana, contest, start + rest, problem)
        secrets = f"{SECRET_INPUT[:5]}|{SECRET_ANSWER}|trick"
        assert not re.search(secrets, re.sub(r'data-now="[^"]*"', "", ana.get(address).text))
        assert re.search(secrets, settled(school.teacher, address))
    assert "1 2\n wants 3" in settled(ana, judged(ana, contest, "print(4)", "checked"))


def test_a_submission_cannot_read_the_database_or_the_secret(school):
    [ana] = school.students(1)
    folder = school.workspace / "server"
    paths = [str(folder / name) for name in ("judge.sqlite", "judge.sqlite-wal", "secret")]
    paths += [
        f"/proc/{school.server.process.pid}/environ",
        f"{school.workspace}/problems/soma/data/secret/trick.ans",
    ]
    assert all(map(os.path.exists, paths))
    source = f"for path in {paths}:\n    try: open(path, 'rb'); print('opened')\n    except OSError: pass\nprint(3)"
    contest = school.contest()
    assert verdict_of(ana, send(ana, contest, source, trial="").location) == "AC"
    included = send(ana, contest, f'#include "{folder}/secret"', language="c").location
    assert verdict_of(ana, included) == "CE"
    assert (folder / "secret").read_text()[:8] not in ana.get(included).text
    assert folder.stat().st_mode & 0o077 == 0


def test_other_names_and_other_origins_are_refused(school):
    [ana] = school.students(1)
    assert ana.send("GET", "/", None, {"Host": "elsewhere.example"}).status == 400
    ana.headers["Origin"] = "http://elsewhere.example"
    assert ana.post("/sign-out").status == 403
    ana.headers.clear()
    for back, expected in (
        ("/password", "/password"),
        ("//elsewhere.example", "/"),
        ("/\\elsewhere.example", "/"),
    ):
        fields = {"username": ana.username, "password": ana.password}
        assert ana.post(f"/sign-in?next={back}", fields).location == expected


def test_no_page_gives_a_student_the_time_or_memory_of_a_secret_test(school):
    [ana] = school.students(1)
    contest = school.contest(shows_scoreboard="on", explains="on")
    source = "a, b = map(int, input().split())\nif a > 1: x = b'x' * 2**20 * 70\nprint(3)"
    address = judged(ana, contest, source)
    figures = r"\b\d+ (?:ms|MiB)\b"
    whole = re.findall(figures, school.teacher.get(address).text)
    [hog] = [each for each in whole if "MiB" in each and 70 <= int(each.split()[0]) < 128]
    pages = ("", "news", "submissions/", "scoreboard", "problems/soma")
    for path in ("/", address, *(contest + end for end in pages)):
        for part in (False, True):
            text = ana.get(path, part=part).text
            assert hog not in text
            assert len(re.findall(r"\d ms\b", text)) == (path == address)  # the sample's
