"""What the editor asks of the server: projects, runs on one's own input, notes and drafts."""

import json
import re

import pytest

from grader.web.limits import RUNS_A_MINUTE
from serving import PROJECT, SECRET_ANSWER, SECRET_INPUT, Chosen, form_in, send, settled
from support import PYTHON_SUM, make_exercise, write


@pytest.fixture(scope="module")
def contest(school):
    settings = "function: 'mais(a: int, b: int) -> int'\ntests: [{args: [1, 2], returns: 3}]"
    make_exercise(school.workspace / "problems/chamada", settings, None)
    return school.contest(problems=["soma", "chamada"])


@pytest.fixture(scope="module")
def pair(school):
    return school.students(2)


def as_script(visitor, address, fields, files=None):
    visitor.headers["X-Part"] = "1"
    try:
        return json.loads(visitor.post(address, fields, files).text)
    finally:
        visitor.headers.clear()


def tabs(files):
    return [{"name": name, "text": text} for name, text in files.items()]


def sent(visitor, contest, files, problem="soma", **fields):
    fields = {"project": json.dumps(tabs(files)), "language": "python"} | fields
    return as_script(visitor, f"{contest}problems/{problem}", fields)


def notes_in(part):
    return re.findall(r'data-file="(.*?)" data-line="(\d+)" data-kind="(\w+)"', part)


def start_of(page):
    return json.loads(re.search(r"data-start>(.*?)</script>", page.text)[1])


def test_tabs_are_judged_as_a_project_and_open_again(contest, pair):
    ana, bia = pair
    address = sent(ana, contest, PROJECT, text="print('not this')")["outcome"]
    assert "Accepted" in settled(ana, address)
    assert start_of(ana.get(address))["opened"]["files"] == tabs(PROJECT)
    assert bia.get(address).status == 404
    data = {"main.py": f"# open('t.bin')\n{PYTHON_SUM}", "t.bin": b"\0\r\n"}
    reply = as_script(ana, contest + "problems/soma", {"use": "file"}, Chosen(data))
    assert reply["uploaded"]["files"][1] == {"name": "t.bin", "data": "AA0K"}
    for project in ("[", '[{"name": 1}]', "[]"):
        assert as_script(ana, contest + "problems/soma", {"project": project})["fault"]


def test_a_crash_has_its_line_on_a_sample_and_not_on_a_secret_test(contest, pair):
    ana, code = pair[0], "a, b = map(int, input().split())\nassert a {} 1\nprint(a + b)"
    on_sample, on_secret = (
        settled(ana, sent(ana, contest, {"a.py": code.format(sign)})["outcome"])
        for sign in ("!=", "==")
    )
    assert notes_in(on_sample) == [("a.py", "2", "error")]
    assert ("Run-time error" in on_secret, notes_in(on_secret)) == (True, [])


def test_a_run_shows_its_output_to_its_student_alone_and_is_no_submission(school, contest, pair):
    ana, bia = pair
    problem = str(school.workspace / "problems/soma/data/secret")
    code = f"import glob\nprint(input()[::-1], [open(f).read() for f in glob.glob({problem!r} + '/*')])\n1/0"
    address = send(bia, contest, code, run="", input="<olá>").location
    part = settled(bia, address)
    assert ("&gt;álo&lt; []" in part, notes_in(part)) == (True, [("solution.py", "3", "error")])
    assert SECRET_INPUT not in part and SECRET_ANSWER not in part
    assert form_in(bia.get(address), "ticket")["text"] == [code.replace("\n", "\r\n")]
    assert "no longer kept" in ana.get(address, part=True).text
    assert "No submissions" in bia.get(contest + "submissions/").text


def test_a_new_student_gets_the_starter_code_in_the_solution_s_language(school):
    solution = "def mais(a, b):\n    return a + b\n"
    settings = "function: 'mais(a: int, b: int) -> int'\ntests: [{args: [1, 2]}]"
    make_exercise(school.workspace / "problems/inicio", settings, solution)
    [caio], contest = school.students(1), school.contest(problems=["inicio"])
    form = form_in(caio.get(contest + "problems/inicio"), "ticket")
    assert (form["language"], "def mais(" in form["text"][0]) == (["python"], True)


def test_a_function_is_run_on_a_call(contest, pair):
    def run(call):
        files = {"main.py": "def mais(a, b):\n    return a * b"}
        return sent(pair[0], contest, files, "chamada", run="", input=call)

    assert "\n42" in settled(pair[0], run("mais(6, 7)")["outcome"])
    assert "is not a call of" in run("mais(6, ")["fault"]
    assert run("mais('a', 7)")["fault"] == "'a' is not of the type int."


def test_no_run_could_print_the_teacher_s_files(school, pair):
    problems, code = school.workspace / "problems", "def mais(a, b):\n    return a + b\n"
    unit = make_exercise(problems / "unidade", "unit_tests: test_a.py\nvisible: [test_a]", code)
    write(unit / "test_a.py", "from solucao import mais\ndef test_a(): assert mais(1, 2) == 3\n")
    settings = "support_files: a.txt\ntests: [{input: 1 2, output: '3'}]"
    write(make_exercise(problems / "apoio", settings, None) / "a.txt", "whispered")
    ana, contest = pair[0], school.contest(problems=["unidade", "apoio"])
    files = {"main.py": code.replace("+ b", "+ c")}
    for name in ("unidade", "apoio"):
        assert "cannot be run on an input" in sent(ana, contest, files, name, run="")["fault"]
    visible = settled(ana, sent(ana, contest, files, "unidade")["outcome"])
    assert notes_in(visible) == [("main.py", "2", "error")]


def test_runs_are_limited_and_leave_submitting_free(school, contest):
    [ana] = school.students(1)
    assert "256 KiB" in sent(ana, contest, {"a.py": "1"}, run="", input="9" * 300_000)["fault"]
    replies = [sent(ana, contest, {"a.py": "1"}, run="") for _ in range(RUNS_A_MINUTE + 1)]
    assert ["fault" in each for each in replies] == [False] * RUNS_A_MINUTE + [True]
    assert "Accepted" in settled(ana, send(ana, contest, PYTHON_SUM).location)


def test_a_draft_is_never_put_over_work_that_its_editor_has_not_seen(contest, pair):
    (ana, bia), address = pair, contest + "problems/soma/draft"

    def save(text, *bases):
        codes = [{"language": "python", "files": tabs({"main.py": text})}]
        change = {"version": {"id": text, "language": "python", "codes": codes}, "bases": bases}
        draft = as_script(ana, address, {"change": json.dumps(change)})["draft"]
        return [
            code["files"][0]["text"] for code in (*draft["current"]["codes"], *draft["earlier"])
        ]

    assert (save("first"), save("at home", "first")) == (["first"], ["at home"])
    assert save("in the lab", "first") == ["at home", "in the lab"]
    assert save("more", "first", "in the lab") == ["at home", "more"]
    assert save("</script>", "at home") == ["</script>", "more"]
    own, other = (each.get(contest + "problems/soma") for each in (ana, bia))
    assert form_in(own, "ticket")["text"] == ["</script>"]
    assert start_of(other)["draft"]["current"] is None
    assert start_of(own)["key"] != start_of(other)["key"]
    assert as_script(ana, address, {"change": "{}"})["fault"]


def test_attempts_and_the_cost_of_lateness_stand_beside_submit(school, pair):
    ana, contest = pair[0], school.contest()
    school.sql(
        "UPDATE web_contest SET most_attempts = 1, late_penalty = 10, late_per_day = 5, "
        "start = datetime('now', '-9 days'), end = datetime('now', '-25 hours'), "
        "late_end = datetime('now', '+1 day') WHERE id = ?",
        int(contest.split("/")[2]),
    )
    page = ana.get(contest + "problems/soma").text
    assert "it loses 20% of its score" in page and "1 attempt left" in page
    for address in ("problems/soma", "submissions/"):
        assert ana.get(contest + address, part=True).headers["X-Again"] != "0"
    send(ana, contest, PYTHON_SUM)
    assert "no attempts left" in ana.get(contest + "problems/soma/conditions").text
    assert "outcome" in sent(ana, contest, {"a.py": PYTHON_SUM}, trial="")
