"""The HTTP API."""

import base64
import json
import re

from contesting import MockContest
from serving import PROJECT, SECRET_ANSWER, SECRET_INPUT, WRONG, form_in, minutes_from_now
from support import PYTHON_SUM, run, wait_for


class Caller:
    """A program with a token, and no cookie."""

    def __init__(self, school, visitor=None, token=""):
        self._visitor = school.server.visitor()
        if visitor:
            given = {"username": visitor.username, "password": visitor.password}
            token = self.send("POST", "tokens", given)[1]["secret"]
        self._visitor.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def send(self, method, path, body=None, **headers):
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        path = "/api/v1/" + path.removeprefix("/api/v1/").lstrip("/")
        reply = self._visitor.send(method, path, data, headers)
        assert reply.headers["Content-Type"] == "application/json"
        return reply.status, json.loads(reply.body or "null")

    def get(self, path):
        status, value = self.send("GET", path)
        assert status == 200, value
        return value

    def submit(self, contest, text, problem="soma", **headers):
        body = {"problem": problem, "files": [{"name": "a.py", "text": text}]}
        return self.send("POST", contest + "submissions", body, **headers)

    def judged(self, sent):
        path = f"submissions/{sent[1]['id']}"
        return wait_for(lambda: (found := self.get(path))["result"] and found)


def token_of(school, username):
    return run("token", username, cwd=school.workspace).stdout.strip()


ROLES = "stranger disabled colleague outsider classmate owner assistant teacher"
EXPECTED = {
    "describe_api": "200 200 200 200 200 200 200 200",
    "create_token": "400 400 400 400 400 400 400 400",
    "get_caller list_tokens list_courses list_contests": "401 401 200 200 200 200 200 200",
    "revoke_token": "401 401 404 404 404 404 404 404",
    "get_course list_course_contests": "401 401 404 200 200 200 200 200",
    "list_term_grades": "401 401 404 403 403 403 200 200",
    "get_contest get_scoreboard list_submissions": "401 401 404 404 200 200 200 200",
    "list_problems get_problem get_materials": "401 401 404 404 200 200 200 200",
    "submit": "401 401 404 404 201 201 201 201",
    "list_grades": "401 401 404 404 403 403 200 200",
    "get_submission get_files": "401 401 404 404 404 200 200 200",
}


def test_every_operation_against_every_role(school):
    colleague, school = school.colleague().teacher, school.colleague("whispered-course")
    (owner, classmate, disabled), [outsider] = school.students(3, "Api"), school.students(1)
    contest = school.contest(group=school.group_key("Api"), shows_scoreboard="on")
    people = disabled, colleague, outsider, classmate, owner, school.assistant(), school.teacher
    callers = [Caller(school), *(Caller(school, each) for each in people)]
    number = callers[5].judged(callers[5].submit(contest, WRONG + " # whispered-source"))["id"]
    school.teacher.post(f"/accounts/{school.key_of(disabled)}", {"name": disabled.name})
    values = {"course": school.course.split("/")[2], "contest": contest.split("/")[2]}
    body, found = {"problem": "soma", "files": [{"name": "a.py", "text": "("}]}, {}
    for path, methods in callers[0].get("openapi.json")["paths"].items():
        path = path.format(**values, name="soma", number=0 if "tokens" in path else number)
        for method, operation in methods.items():
            replies = [c.send(method.upper(), path, body if method == "post" else None) for c in callers]  # fmt: skip
            found[operation["operationId"]] = " ".join(str(status) for status, _ in replies)
            for role, (status, value) in zip(ROLES.split(), replies, strict=True):
                text, at = json.dumps(value), ROLES.split().index(role)
                assert str(status) in operation["responses"]
                assert not re.search(f"{SECRET_INPUT}|{SECRET_ANSWER}|trick", text) or at > 5
                for secret, first in (("", 3), ("-statement", 4), ("-source", 5)):
                    assert f"whispered{secret}" not in text or at >= first, (path, role)
    assert found == {name: row for names, row in EXPECTED.items() for name in names.split()}
    assert owner.get("/api/v1/me").status == 401  # A session is no token.
    feed = contest + "event-feed.ndjson"
    statuses = [each._visitor.get(feed).status for each in callers[1:]]
    assert statuses == [401, 404, 404, 403, 403, 200, 200]


def test_a_token_is_stored_hashed_and_ends_when_revoked_or_with_the_password(school):
    [ana] = school.students(1)
    printed, by_password = token_of(school, ana.username), Caller(school, ana)
    form = form_in(ana.get("/tokens/"), "current") | {"name": "<i>laptop"}
    assert ana.post("/tokens/", form).status == 400
    page = ana.post("/tokens/", form | {"current": ana.password}).text
    by_page = Caller(school, token=re.search(r"grader_\w{48}", page)[0])
    assert "&lt;i&gt;laptop" in page
    assert printed[7:] not in str(school.sql("SELECT * FROM web_apitoken"))

    def alive():
        callers = Caller(school, token=printed), by_password, by_page
        return [each.send("GET", "me")[0] == 200 for each in callers]

    assert alive() == [True, True, True]
    assert by_page.send("DELETE", f"tokens/{by_password.get('me')['token_id']}")[0] == 204
    ana.post(f"/tokens/{by_page.get('me')['token_id']}/revoke")
    assert alive() == [True, False, False]
    run("password", ana.username, cwd=school.workspace)
    assert alive() == [False, False, False]
    printed = token_of(school, ana.username)
    assert "1" in run("token", ana.username, "--revoke", cwd=school.workspace).stdout
    assert alive() == [False, False, False]
    wrong = {"username": ana.username, "password": "x"}
    assert [Caller(school).send("POST", "tokens", wrong)[0] for _ in range(11)] == [401] * 10 + [
        429
    ]


def test_a_key_makes_one_submission_and_the_lists_limits_hold(school):
    ana, bia = (Caller(school, each) for each in school.students(2))
    contest = school.contest(most_attempts=2)
    first = ana.submit(contest, WRONG, Idempotency_Key="k")
    assert first[0] == 201
    assert ana.submit(contest, PYTHON_SUM, Idempotency_Key="k")[0] == 409
    assert bia.submit(contest, WRONG, Idempotency_Key="k")[1]["id"] != first[1]["id"]
    files = [{"name": k, "data": base64.b64encode(v.encode()).decode()} for k, v in PROJECT.items()]
    right = ana.judged(
        ana.send("POST", contest + "submissions", {"problem": "soma", "files": files})
    )
    assert (right["result"]["verdict"], right["result"]["score"]) == ("AC", 100)
    assert {e["name"]: e["text"] for e in ana.get(f"submissions/{right['id']}/files")} == PROJECT
    assert ana.submit(contest, PYTHON_SUM)[0] == 403
    school.change(contest, end=minutes_from_now(-1))
    assert bia.submit(contest, PYTHON_SUM)[0] == 403
    assert ana.submit(contest, WRONG, Idempotency_Key="k")[1]["id"] == first[1]["id"]
    page = ana.get(contest + "submissions?limit=1")
    rest = ana.get(page["next"])
    assert [e["verdict"] for e in page["items"] + rest["items"]] == ["WA", "AC"]
    assert rest["next"] is None
    [sample], [secret] = (g["tests"] for g in ana.judged(first)["result"]["groups"])
    assert (sample["texts"][0]["text"], secret["texts"], secret["cpu_s"]) == ("1 2\n", [], None)


def test_bad_requests_get_json_that_names_the_cause(school):
    [ana], contest = (Caller(school, each) for each in school.students(1)), school.contest()
    path, file = contest + "submissions", {"name": "a.py", "text": "x"}
    for body, status, cause in (
        (b"[" * 100_000, 400, "not the JSON"),
        (b'{"problem": "\xff"}', 400, "not the JSON"),
        ({"problem": "soma"}, 400, "files"),
        ({"problem": "partes", "files": [file]}, 404, "no such"),
        ({"problem": "soma", "files": [file], "language": "cobol"}, 400, "python"),
        ({"problem": "soma", "files": [{"name": "a.py"}]}, 400, "'text' or 'data'"),
        ({"problem": "soma", "files": [file | {"text": " "}]}, 400, "a.py is empty"),
        ({"problem": "soma", "files": [file | {"name": "a.xyz"}]}, 400, "a.xyz"),
        ({"problem": "soma", "files": [file | {"text": "x" * 200_000}]}, 400, "KiB"),
    ):
        found = ana.send("POST", path, body)
        assert (found[0], cause in found[1]["error"]) == (status, True), found
    assert ana.send("POST", path, None, Content_Length=str(9 << 20))[0] == 413
    assert [ana.send("GET", each)[0] for each in ("courses?limit=0", "nothing")] == [400, 404]
    assert ana.send("PUT", "me")[0] == 405
    assert "não" in ana.send("GET", "nothing", Accept_Language="pt-BR")[1]["error"].lower()


def test_the_scoreboard_holds_the_freeze_and_a_withheld_grade_is_null(school):
    mock = MockContest(school, 2)
    (ana, bia), jury = mock.teams, Caller(school, token=token_of(school, "teacher"))
    mock.run(ana, 10, PYTHON_SUM)
    mock.run(ana, 150, PYTHON_SUM, mock.own)
    rival = Caller(school, bia)
    for caller, expected in ((rival, (1, 1, False)), (jury, (2, 0, True))):
        row = caller.get(mock.address + "scoreboard")["items"][0]
        assert (row["total"], row["cells"][1]["pending"], row["cells"][1]["is_solved"]) == expected

    def totals(caller):
        return [each["total"] for each in caller.get(mock.address + "grades")["items"]]

    assert totals(jury) == [200, None]
    mock.end()
    assert totals(jury) == [200, 0]
    mock.post("release", release="")
    assert totals(rival) == [0]
    mock.accept_three()
    assert totals(jury) == [None, 0]


def test_the_description_says_that_a_file_has_text_or_data(school):
    schemas = json.loads(school.teacher.get("/api/v1/openapi.json").text)["components"]["schemas"]
    assert [each["required"] for each in schemas["ApiFile"]["oneOf"]] == [["text"], ["data"]]
