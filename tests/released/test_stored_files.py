"""What each release stored opens whole, and shows what that release showed."""

import csv
import json
import re
import shutil
from contextlib import closing

import pytest
from released.record_release import CLASS_CALL, HERE, PARTIAL, RIGHT, results_of, scoreboard_of

from serving import Chosen, ForkedServer, form_in, judged, settled, verdict_of
from support import edit, files_under, need, run, run_json, write

RELEASES = sorted(path.parent.name for path in HERE.glob("*/shown.json"))
MEASURED = {"cpu_s", "wall_s", "memory_kib", "isolation", "worker"}
ADDED_TO_TESTS = {"output"}
ADDED_TO_COUNTEREXAMPLES = {"note"}


@pytest.fixture(params=RELEASES)
def release(request):
    need("python")
    return HERE / request.param


@pytest.fixture
def course(release, tmp_path):
    """A copy whose files are all dated now, since the server reads a later date as an edit."""
    return shutil.copytree(release, tmp_path / "course", copy_function=shutil.copy)


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def without(keys, value):
    if isinstance(value, dict):
        return {key: without(keys, each) for key, each in value.items() if key not in keys}
    return [without(keys, each) for each in value] if isinstance(value, list) else value


def assert_same_results(now, then, ignored=()):
    """A later release may add keys to a result."""
    now = [{key: new[key] for key in old} for new, old in zip(now, then, strict=True)]
    assert without(ignored, now) == without(ignored, then)


def test_the_plan_gives_the_same_tests(course):
    data = course / "problems/maior/data"
    before = files_under(data / "secret")
    assert run("generate", "--check", "maior", cwd=course).returncode == 0
    shutil.rmtree(data / "secret")
    assert run("generate", "maior", cwd=course).returncode == 0
    assert files_under(data / "secret") == before != {}


@pytest.mark.parametrize("lost", ["data/.generated.json", "generators/tests.sha256"])
def test_either_record_of_generation_tells_which_tests_were_generated(course, lost):
    problem = course / "problems/maior"
    (problem / lost).unlink()
    edit(problem / "generators/plan.yaml", "01-lowest", "01-renamed")
    assert run("generate", "maior", cwd=course).returncode == 0
    assert [path.name for path in problem.glob("data/secret/2-full/01-*.in")] == ["01-renamed.in"]


def test_a_boca_export_imports_with_its_groups_and_allowances(course):
    assert run("import", "boca.zip", "problems/again", cwd=course).returncode == 0
    [then] = [each for each in lines_of(course / "grades/results.jsonl") if each["id"] == "14"]
    now = run_json("judge", "again", write(course / "partial.py", PARTIAL), cwd=course)
    ignored = MEASURED | ADDED_TO_TESTS
    for key in ("verdict", "score", "limits", "allowance", "groups", "tests"):
        assert without(ignored, now[key]) == without(ignored, then[key])


def test_a_class_keeps_its_grades_policy_and_mapping(release, course):
    done = run(*CLASS_CALL, "--explain", cwd=course)
    assert (done.returncode, "moved" in done.stdout) == (0, False)
    for name in ("grades/grades.csv", "grades/class.yaml", "grades/mapping.yaml"):
        assert (course / name).read_text() == (release / name).read_text()
    now, then = (lines_of(each / "grades/results.jsonl") for each in (course, release))
    # The search for a counterexample ends by the clock, so it may find another.
    assert_same_results(now, then, MEASURED | ADDED_TO_TESTS | {"counterexample"})


def test_a_class_s_stored_grades_tell_which_moved(course):
    write(course / "download/student4sample_14_905_maior.text", RIGHT)
    assert re.findall(r"Sample.* -> .*", run(*CLASS_CALL, cwd=course).stdout) == [
        "Sample Student 4 (14), maior: 30 -> 100",
        "Sample Student 4 (14), total: 3 -> 10",
    ]


@pytest.mark.parametrize("stored", sorted(HERE.glob("*/grades/marking.zip")))
def test_a_class_s_marking_zip_gives_its_totals_to_a_term(stored, tmp_path):
    def totals(sheet):
        with sheet.open(encoding="utf-8-sig") as file:
            return {row["student"]: row["total"] for row in csv.DictReader(file)}

    shutil.copytree(stored.parent, tmp_path / "grades")
    assert run("term", "grades", "--out=term", cwd=tmp_path).returncode == 0
    assert totals(tmp_path / "term/term.csv") == totals(stored.with_name("grades.csv")) != {}


@pytest.mark.parametrize("stored", ["database", "backup"])
def test_the_server_shows_what_it_showed_and_goes_on_judging(course, stored, stack):
    if stored == "backup":
        shutil.rmtree(course / "server")
        assert run("restore", "backup.sqlite", cwd=course).returncode == 0
    shown = json.loads((course / "shown.json").read_text())
    server = stack.enter_context(closing(ForkedServer(course)))
    visitors = {username: server.visitor() for username in shown["passwords"]}
    for username, password in shown["passwords"].items():
        assert visitors[username].sign_in(username, password).location == "/"
    teacher = visitors["teacher"]
    assert visitors["s1"].get("/accounts/").status == 403

    for contest in shown["contests"].values():
        address = contest["address"]
        grades, results = results_of(teacher, address)
        assert grades == contest["grades"]
        # The times are compared too: they show that nothing was judged again.
        assert_same_results(results, contest["results"], ADDED_TO_COUNTEREXAMPLES)
        assert scoreboard_of(visitors["s1"], address) == contest["scoreboard"] != []
        assert "Sample announcement." in visitors["s1"].get(address).text
        assert "Graded on paper." in form_in(teacher.get(address + "grades"), "policy")["policy"][0]
        verdicts = {each["path"].split("/")[1]: each["verdict"] for each in contest["results"]}
        for submission, sent in contest["sources"].items():
            owner = visitors[sent["username"]]
            [source] = form_in(owner.get(submission), "text")["text"]
            assert source.replace("\r\n", "\n") == sent["text"]
            assert owner.get(f"{submission}/download").text == sent["text"]
            assert verdict_of(owner, submission) == verdicts[submission.split("/")[-1]]

    practice, icpc = (shown["contests"][kind]["address"] for kind in ("practice", "icpc"))
    assert "every value is negative" in settled(visitors["s2"], practice + "submissions/2")
    assert "3 of 3" in settled(teacher, shown["rejudge"])
    assert re.search(r"Sample Student 1.*\+45 min", teacher.get(icpc + "manage").text)
    assert verdict_of(teacher, judged(visitors["s3"], practice, RIGHT, "maior")) == "AC"
    project = Chosen({"main.py": "import maior_de_todos", "maior_de_todos.py": RIGHT})
    sent = visitors["s3"].post(practice + "problems/maior", {}, project).location
    assert verdict_of(teacher, sent) == "AC"
