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
    without_clock,
)
from support import PYTHON_SUM, make_problem, write

LIST_ROUTES = """
import json, pathlib
from django.core.management import call_command
from grader.web.database import Database, set_up_django
set_up_django(Database(pathlib.Path("none.sqlite"), None), SECRET_KEY="x")
from grader.web.routes import urlpatterns
call_command("makemigrations", "--check", verbosity=0)
print(json.dumps({each.name: str(each.pattern) for each in urlpatterns if each.name}))
"""
# The outsider is in the course, but in another class. The colleague teaches another course.
ROLES = (
    "stranger",
    "disabled",
    "colleague",
    "outsider",
    "classmate",
    "owner",
    "assistant",
    "teacher",
)
IN, NO, HIDDEN, WRONG_KIND = "sign-in", 403, 404, 405


def anybody(status):
    return (status,) * 8


def accounts(status):
    return IN, IN, *(status,) * 6


def instructors(status, colleague=None):
    return IN, IN, colleague or status, NO, NO, NO, NO, status


def members(status, staff=None):
    return IN, IN, HIDDEN, status, status, status, staff or status, staff or status


def course_staff(status, teacher=None):
    return IN, IN, HIDDEN, NO, NO, NO, status, teacher or status


def course_teachers(status):
    return course_staff(NO, status)


def the_class(status, staff=None):
    return IN, IN, HIDDEN, HIDDEN, *members(status, staff)[4:]


def its_owner(status, staff=None):
    return IN, IN, HIDDEN, HIDDEN, HIDDEN, *members(status, staff)[5:]


def list_staff(status, teacher=None):
    return IN, IN, HIDDEN, HIDDEN, *course_staff(status, teacher)[4:]


def list_teachers(status):
    return list_staff(NO, status)


def routes(names, who, get=WRONG_KIND, post=WRONG_KIND):
    """What each role gets from a GET, and from a POST of an empty form."""
    both = tuple(each if isinstance(each, tuple) else who(each) for each in (get, post))
    return dict.fromkeys(names.split(), both)


EXPECTED = {
    **routes("asset", anybody, 200),
    **routes("setup", anybody, HIDDEN, HIDDEN),
    **routes("sign_in join", anybody, 200, 400),
    **routes("home", accounts, 200),
    **routes("password tokens", accounts, 200, 400),
    **routes("revoke_token", accounts, post=HIDDEN),

    **routes("accounts slips", instructors, 200),
    **routes("new_course roster_in_newest new_account_in_newest new_contest_in_newest", instructors, 200, 400),
    **routes("passwords", instructors, post=400),
    **routes("account", instructors, instructors(200, HIDDEN), instructors(400, HIDDEN)),
    **routes("delete_account", instructors, post=instructors(409, HIDDEN)),

    **routes("course joined", members, 200),
    **routes("own_term", members, members(200, 303)),
    **routes("progress log", course_staff, 200),
    **routes("term", course_staff, 200, 400),
    **routes("student_term", course_staff, 200, course_teachers(303)),
    **routes("filled", course_staff, HIDDEN),
    **routes("course_settings copy_course people new_account roster new_contest import_download weights", course_teachers, 200, 400),
    **routes("give_role new_class rename_class", course_teachers, post=400),
    **routes("delete_course undo_roster remove_class", course_teachers, post=409),
    **routes("course_code class_code", course_teachers, post=303),

    **routes("library exercise download_exercise", course_teachers, 200),
    **routes("new_exercise upload_exercises edit_exercise", course_teachers, 200, 400),
    **routes("exercise_files exercise_file", course_teachers, 200, 400),
    **routes("upload_report", course_teachers, HIDDEN),
    **routes("undone_edit", course_teachers, HIDDEN, 303),
    **routes("add_to_list", course_teachers, post=400),
    **routes("duplicate_exercise try_exercise", course_teachers, post=303),
    **routes("delete_exercise", course_teachers, post=409),

    **routes("contest news scoreboard file submissions conditions run", the_class, 200),
    **routes("problem draft", the_class, 200, 400),
    **routes("own_marks", the_class, the_class(200, 303)),
    **routes("sent submission", the_class, its_owner(200)),
    **routes("reopen", the_class, its_owner(200, HIDDEN)),
    **routes("explain", the_class, post=its_owner(303)),
    **routes("marking marking_queue", list_staff, 200),
    **routes("review", list_staff, 200, 303),
    **routes("find_repairs find_repair forget_comment", list_staff, post=303),
    **routes("grades student_grades", list_staff, 200, list_teachers(303)),
    **routes("manage changes", list_teachers, 200),
    **routes("settings", list_teachers, 200, 400),
    **routes("rubric", list_teachers, 200, 303),
    **routes("announce extra_time", list_teachers, post=400),
    **routes("retract freeze rejudge keep release", list_teachers, post=303),
    **routes("delete", list_teachers, post=409),

    **routes("public_scoreboard", anybody, HIDDEN),
    **routes("start", the_class, post=303),
    **routes("editorial", the_class, the_class(HIDDEN)),
    **routes("clarifications", the_class, 200, 400),
    **routes("reveal feed", list_staff, 200),
    **routes("balloons", list_staff, 200, 400),
    **routes("answer", list_staff, HIDDEN, HIDDEN),
    **routes("jury", list_staff, 200, list_teachers(303)),
    **routes("labels import_teams competitor correct withdraw", list_teachers, 200, 400),
    **routes("undo_act", list_teachers, post=HIDDEN),
    **routes("apply_rejudge discard_rejudge", list_teachers, post=303),
    **routes("import_contest", course_teachers, 200, 400),

    **routes("lti", course_teachers, 200, 400),
    **routes("lti_platform lti_grades", course_teachers, HIDDEN, HIDDEN),
    **routes("lti_delete", course_teachers, post=HIDDEN),
    **routes("lti_untie", course_teachers, post=303),
    **routes("lti_login lti_enter", anybody, NO, NO),
    **routes("lti_launch", anybody, post=NO),
    **routes("lti_keys", anybody, HIDDEN),

    **routes("sign_out", anybody, post=IN),
}  # fmt: skip


def test_every_route_against_every_role(school):
    """Check that each route is in the table, and that the migrations make the models."""
    listed = subprocess.run([sys.executable, "-c", LIST_ROUTES], capture_output=True, check=True)
    patterns = json.loads(listed.stdout)
    assert patterns.keys() == EXPECTED.keys()
    colleague, school = school.colleague().teacher, school.colleague("whispered-course")
    (owner, classmate, disabled), [outsider] = school.students(3, "Matrix"), school.students(1)
    teacher, group, assistant = school.teacher, school.group_key("Matrix"), school.assistant()
    contest = school.contest(group=group, shows_scoreboard="on", explains="on")
    submission = judged(owner, contest, PYTHON_SUM + "# whispered-source")
    teacher.post(f"/accounts/{school.key_of(disabled)}", {"name": disabled.name})
    rejudge = teacher.post(contest + "rejudges/").location
    slips = teacher.post("/accounts/new", {"name": "Sample Matrix"}).location
    exercise = school.exercise("whispered-exercise")
    school.change(contest, problems=["soma", exercise])
    visitors = (
        school.server.visitor(),
        disabled,
        colleague,
        outsider,
        classmate,
        owner,
        assistant,
        teacher,
    )
    asset = re.search(r"/assets/([^.]+\.js)", owner.get("/").text)[1]
    of_a_student = (
        "account delete_account student_term student_grades review find_repair competitor"
    )
    numbers = dict.fromkeys(of_a_student.split(), school.key_of(owner))
    numbers |= dict.fromkeys(("rename_class", "remove_class", "class_code"), group)
    numbers |= {
        "changes": rejudge.split("/")[-1],
        "undo_roster": 0,
        "undo_act": 0,
        "answer": 0,
        **dict.fromkeys(("lti_platform", "lti_delete", "lti_grades"), 0),
        "revoke_token": 0,
    }

    def outcome(reply):
        return IN if reply.headers.get("Location", "").startswith("/sign-in") else reply.status

    wrong = []
    for name, expected in EXPECTED.items():
        values = {
            "course": school.course.split("/")[2],
            "contest": contest.split("/")[2],
            "number": numbers.get(name, submission.split("/")[-1]),
            "name": exercise if "exercises/" in patterns[name] else "soma",
            "file": "tool.py",
            "key": slips.split("/")[-1],
            "token": school.server.setup_path().split("/")[-1],
        } | ({"name": asset} if name == "asset" else {})
        path = "/" + re.sub(r"<\w+:|<", "{", patterns[name]).replace(">", "}").format(**values)
        path += "?path=grader.yaml" * (name == "exercise_file")
        got, parts = [v.get(path) for v in visitors], [v.get(path, part=True) for v in visitors]
        forged = teacher.send("POST", path, *multipart({"text": "x"}, {})).status
        posted = [v.post(path) for v in visitors]
        found = [tuple(map(outcome, each)) for each in (got, parts, posted)]
        if (found, forged) != ([expected[0], *expected], 403):
            wrong.append((name, found, forged))
        for role, reply in zip(ROLES * 3, (*got, *parts, *posted), strict=True):
            assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
            assert "unsafe" not in reply.headers["Content-Security-Policy"]
            assert (reply.headers["Cache-Control"] == "no-store") or name == "asset"
            for secret, first in (("", 3), ("-statement", 4), ("-attachment", 4), ("-source", 5)):
                assert f"whispered{secret}".encode() not in reply.body or role in ROLES[first:], (
                    name
                )
            assert b"Sample Student" not in reply.body or role in ROLES[3:], name
    assert wrong == []
    assert teacher.get("/accounts/").status == 303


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
    make_problem(school.workspace / "problems/unchecked", TESTS)
    checked = make_problem(school.workspace / "problems/checked", TESTS)
    write(checked / "output_validator/check.py", QUOTING_CHECKER)
    [ana] = school.students(1)
    contest = school.contest(problems=["unchecked", "checked"], explains="on")
    start = "import sys\nline = input()\nif line == '1 2': print(3); sys.exit()\n"
    for problem, rest in (
        ("unchecked", "print(line)"),
        ("unchecked", "print(line, file=sys.stderr); sys.exit(1)"),
        ("unchecked", "raise type('E' + line[:5], (Exception,), {})(line)"),
        ("unchecked", "print('It is', line, ':', sum(map(int, line.split())))"),
        ("checked", "print(line)"),
    ):
        address = judged(ana, contest, start + rest, problem)
        secrets = f"{SECRET_INPUT[:5]}|{SECRET_ANSWER}|trick"
        assert not re.search(secrets, without_clock(ana.get(address).text))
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
