"""Writing, uploading and fixing exercises in the browser."""

import html
import io
import re
import shutil
import zipfile

import pytest

from serving import Chosen, form_in, judged, send, settled, verdict_of
from support import make_problem, wait_for, write

LIBRARY = "/courses/1/exercises/"
SUM = "print(sum(map(int, input().split())))\n"
BY_HAND = """\
# Written by hand.
exit_status: check
solution: certa.py  # the only one
limits: {time_limit: 3, output: 2}
tests:
  # The first test.
  - input: 1 2
    args: [a, 'b c']
  - {input: {file: big.in}, points: 2}
"""


def text_of(reply):
    return html.unescape(reply.text)


def new_exercise(teacher, title, kind="program", **fields):
    """Its address."""
    reply = try_new(teacher, title, kind, **fields)
    assert reply.status == 303, text_of(reply)
    return reply.location.removesuffix("edit?saved")


def try_new(teacher, title, kind="program", **fields):
    given = {"title": title, "statement": "Add.", "language": "python", "solution": SUM}
    given |= {"tests-0-input": "5 6"} | {k.replace("_0_", "-0-"): v for k, v in fields.items()}
    return teacher.post(f"{LIBRARY}new?kind={kind}", given)


def opened(teacher, address):
    return form_in(teacher.get(address + "edit"), "version")


def name_of(address):
    return address.split("/")[-2]


def folder_of(school, address):
    return school.workspace / "problems" / name_of(address)


def zipped(files, links=()):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system, info.external_attr = 3, (0o120777 if name in links else 0o644) << 16
            archive.writestr(info, content)
    return data.getvalue()


def report_of(teacher, name, data):
    reply = teacher.post(LIBRARY + "upload", {}, {"file": (name, data)})
    return html.unescape(settled(teacher, reply.location))


@pytest.fixture(scope="module")
def stranger(school):
    """The teacher of another course, with the address of its `library`."""
    [visitor] = school.students(1)
    [(account,)] = school.sql("select id from web_account where username = ?", visitor.username)
    school.sql("update web_account set is_instructor = 1 where id = ?", account)
    school.sql("create table another as select * from web_course where id = 1")
    school.sql("update another set id = 900, join_code = ''")
    school.sql("insert into web_course select * from another")
    school.sql("drop table another")
    [(role,)] = school.sql("select max(role) from web_membership")
    school.sql(
        "update web_membership set course_id = 900, role = ? where account_id = ?", role, account
    )
    visitor.library = "/courses/900/exercises/"
    return visitor


def test_an_exercise_is_stored_as_typed_and_its_answers_are_shown(school):
    texts = ["007", "no", "  é: #1\n\n x \n\n", "null", "a\\nb"]
    rows = {f"tests-{n}-input": text.replace("\n", "\r\n") for n, text in enumerate(texts)}
    echo = "print(repr(open(0).read()))"
    address = new_exercise(school.teacher, "Média: 1", solution=echo, **rows)
    assert name_of(address) == "media-1-c1"
    page = school.teacher.get(address + "edit")
    for text in texts:
        assert repr(text.removesuffix("\n") + "\n") in text_of(page)
    form, file = form_in(page, "version"), folder_of(school, address) / "grader.yaml"
    assert {name: form[name][0] for name in rows} == rows
    before = file.stat().st_ino
    assert school.teacher.post(address + "edit", form).status == 303
    assert file.stat().st_ino == before


def test_a_function_and_code_tests_can_be_written_and_tried_as_a_student(school):
    address = new_exercise(
        school.teacher,
        "Code",
        "function",
        function="pad(n: int) -> str",
        solution="def pad(n):\n    return f'{n:06}'",
        tests_0_input="7",
        tests_0_output="000007",
    )
    assert opened(school.teacher, address)["tests-0-output"] == ["'000007'"]
    page = school.teacher.post(address + "try").location
    contest, _, name = page.partition("problems/")
    sent = send(school.teacher, contest, "def pad(n): return 'x'", name).location
    assert verdict_of(school.teacher, sent) == "WA"
    assert "000007" not in settled(school.teacher, sent)
    assert school.students(1)[0].get(page).status == 404
    assert contest not in school.teacher.get("/").text

    fields = {"solution": "def f(): return 41", "tests_0_code": "print(f() + 1)", "do": "run"}
    assert "<pre>\n42" in try_new(school.teacher, "Snippet", "code", **fields).text
    assert not [*school.workspace.glob("problems/snippet*")]


def test_a_fault_keeps_what_was_typed_and_never_reaches_students(school):
    teacher, address = school.teacher, new_exercise(school.teacher, "In use")
    contest = school.contest(problems=[name_of(address)])
    before = (folder_of(school, address) / "grader.yaml").read_text()
    for change, told in (
        ({"tests-0-output": "12"}, "does not give the answer that is written here"),
        ({"forbid": "sum"}, "would get RV"),
        ({"time_limit": "soon"}, "must be a number"),
    ):
        reply = teacher.post(address + "edit", opened(teacher, address) | change | {"do": "anyway"})
        assert reply.status == 400
        assert told in text_of(reply)
        assert all(form_in(reply, "version")[key] == [value] for key, value in change.items())
    assert (folder_of(school, address) / "grader.yaml").read_text() == before
    assert teacher.post(address + "delete").status == 409
    assert "Ready" in teacher.get(contest + "manage").text


def test_a_failing_solution_is_flagged_everywhere(school):
    teacher = school.teacher
    assert "Keep it with the fault" in try_new(teacher, "Draft", forbid="sum").text
    address = new_exercise(teacher, "Draft", forbid="sum", do="anyway")
    assert "Its solution fails" in settled(teacher, address)
    assert "Its solution fails" in teacher.get(address + "edit").text
    assert re.search(r"draft-c1</span>.*\n.*Its solution fails", teacher.get(LIBRARY).text)

    package = make_problem(school.workspace / "problems/wrongly-accepted")
    write(package / "submissions/accepted/bad.py", "print(-1)")
    manage = school.contest(problems=[package.name]) + "manage"
    assert wait_for(lambda: "accepted/bad.py would get WA" in teacher.get(manage).text)
    assert f"{LIBRARY}{package.name}/edit" in teacher.get(manage).text


def test_editing_what_was_written_by_hand_loses_nothing(school):
    folder = school.workspace / "problems/by-hand"
    for name, text in {"grader.yaml": BY_HAND, "certa.py": SUM, "big.in": "3 4\n"}.items():
        write(folder / name, text)
    form = opened(school.teacher, address := f"{LIBRARY}by-hand/")
    form |= {"tests-0-input": "8 9", "tests-1-points": "3", "time_limit": "2,5", "title": "Hand"}
    assert school.teacher.post(address + "edit", form).status == 303
    text = (folder / "grader.yaml").read_text()
    kept = "# Written by hand.", "exit_status: check", "# the only one", "# The first test."
    for part in (*kept, "output: 2", "args: [a, 'b c']", "{file: big.in}"):
        assert part in text
    assert all(part in text for part in ("input: 8 9", "points: 3", "time_limit: 2.5"))


def test_two_teachers_saves_are_merged_and_not_overwritten(school):
    teacher, address = school.teacher, new_exercise(school.teacher, "Together")
    form = opened(teacher, address)
    assert teacher.post(address + "edit", form | {"tests-0-input": "7 7"}).status == 303
    reply = teacher.post(address + "edit", form | {"statement": "Mine."})
    merged = form_in(reply, "version")
    assert (reply.status, merged["tests-0-input"], merged["statement"]) == (409, ["7 7"], ["Mine."])
    assert teacher.post(address + "edit", merged).status == 303

    page = address + "file?path=statement.md"
    form = form_in(teacher.get(page), "version")
    assert teacher.post(page, form | {"text": "First."}).status == 303
    reply = teacher.post(page, form | {"text": "Second."})
    assert (reply.status, "First." in reply.text, "Second." in reply.text) == (409, True, True)


def test_a_save_tells_of_outdated_results_and_a_rejudge_of_the_other_lists(school):
    teacher, address = school.teacher, new_exercise(school.teacher, "Shared")
    [student], name = school.students(1), name_of(address)
    first, second = school.contest(problems=[name]), school.contest()
    teacher.post(LIBRARY + "add", {"problems": name, "contest": second.split("/")[2]})
    for contest in (first, second):
        judged(student, contest, SUM, name)
    teacher.post(address + "edit", opened(teacher, address) | {"tests-1-input": "1 1"})
    assert settled(teacher, address).count("Judged before the problem changed: 1.") == 2
    changes = teacher.post(first + "rejudges/", {"problem": name}).location
    assert f'action="{second}rejudges/"' in settled(teacher, changes)
    teacher.post(second + "grades/keep", form_in(teacher.get(changes), "edition"))
    assert "Judged before" not in settled(teacher, address)


def test_another_courses_teacher_reaches_nothing_of_it(school, stranger):
    address = new_exercise(school.teacher, "Private", solution=f"# decoy-secret\n{SUM}")
    theirs = f"{stranger.library}{name_of(address)}/"
    assert "private-c1" not in stranger.get(stranger.library).text
    for page in ("", "edit", "files", "file?path=solution.py", "download"):
        assert stranger.get(theirs + page).status == 404
    for page in ("edit", "files", "duplicate", "delete", "try"):
        assert stranger.post(theirs + page).status == 404
    assert stranger.get(f"{stranger.library}soma/edit").status == 403
    assert "soma-c900" in stranger.post(f"{stranger.library}soma/duplicate").location

    fields = {"title": "private-c1", "language": "python", "solution": SUM, "tests-0-input": "1"}
    own = stranger.post(stranger.library + "new", fields).location.removesuffix("edit?saved")
    assert name_of(own) == "private-c900"
    for path in ("../private-c1/solution.py", folder_of(school, address) / "solution.py"):
        text = f"solution: solution.py\ninclude: {path}\ntests:\n  - input: {{file: {path}}}\n"
        stranger.post(own + "file?path=grader.yaml", {"text": text, "do": "anyway"})
        assert "is outside" in settled(stranger, own)
        assert stranger.get(f"{own}file?path={path}").status == 404
        assert stranger.post(own + "file", {"path": str(path), "text": "x"}).status == 400
        assert "decoy-secret" not in stranger.get(own + "edit").text
    assert "decoy-secret" in (folder_of(school, address) / "solution.py").read_text()


def test_the_editor_tells_that_a_copied_course_shares_the_exercise(school):
    other = school.colleague()
    teacher, name = other.teacher, other.exercise("Copied")
    other.contest(problems=[name])
    warning, page = "Lists in other courses have it: 1.", f"exercises/{name}/edit"
    assert warning not in teacher.get(other.course + page).text
    copy = teacher.post(other.course + "copy", {"name": "Next", "first_day": "2030-03-01"}).location
    assert warning in teacher.get(copy + page).text


def test_a_deleted_exercises_name_is_not_used_again(school):
    address = new_exercise(school.teacher, "Brief")
    school.teacher.post(address + "try")
    assert school.teacher.post(address + "delete").location == LIBRARY
    assert not folder_of(school, address).exists()
    assert name_of(new_exercise(school.teacher, "Brief")) == "brief-2-c1"


def test_uploads_are_imported_with_a_report(school):
    teacher = school.teacher
    listed = "exercises:\n  a:\n    solution: s/a.py\n    tests: [input: 1 2]\n"
    listed += "  b:\n    solution: s/a.py  # the same\n    tests: [input: 2 2]\n"
    report = report_of(teacher, "week.zip", zipped({"week.yaml": listed, "s/a.py": SUM}))
    assert "Imported: 2" in report
    form = opened(teacher, address := f"{LIBRARY}week-c1:a/")
    assert teacher.post(address + "edit", form | {"solution": "print(0)"}).status == 303
    assert opened(teacher, f"{LIBRARY}week-c1:b/")["solution"] == [SUM.replace("\n", "\r\n")]
    assert "week-2-c1:b" in report_of(teacher, "week.zip", teacher.get(address + "download").body)

    files = {
        "x/grader.yaml": "tests: [{input: {file: in}, output: 1}]",
        "x/in": "../../config.yaml",
    }
    report = report_of(teacher, "link.zip", zipped(files, links=["x/in"]))
    assert "link.zip: 'x/in' leads outside the archive" in report
    assert str(school.workspace) not in report
    assert "Zip the problem's folder" in report_of(teacher, "notes.txt", b"Hello")
    assert not [*school.workspace.glob("problems/.*")]


def test_an_edit_to_a_generated_test_is_explained(school, _sound):
    teacher, address = school.teacher, f"{LIBRARY}planned/"
    folder = shutil.copytree(_sound, school.workspace / "problems/planned")
    manage = school.contest(problems=["planned"]) + "manage"
    test = min(folder.glob("data/secret/**/*.in"))
    name, before = str(test.relative_to(folder)), test.read_text()
    reply = teacher.post(f"{address}file?path={name}", {"text": "1\n2\n"})
    assert (reply.status, "would be undone" in reply.text) == (400, True)
    fields = {"folder": name.rpartition("/")[0], "replace": "on"}
    assert (
        "would be undone" in teacher.post(address + "files", fields, Chosen({test.name: "1"})).text
    )

    test.write_text("by hand\n")
    assert wait_for(lambda: "an edit to it was undone" in teacher.get(manage).text)
    assert test.read_text() == before
    assert teacher.get(f"{address}undone?path={name}").text == "by hand\n"
    teacher.post(address + "undone")
    assert "was undone" not in teacher.get(manage).text


def test_saving_a_plan_records_its_tests(school, _sound):
    folder = shutil.copytree(_sound, school.workspace / "problems/replanned")
    before, plan = (folder / "generators/tests.sha256").read_text(), "generators/plan.yaml"
    text = (folder / plan).read_text().replace("seed: 2", "seed: 3")
    page = f"{LIBRARY}replanned/file?path={plan}"
    assert school.teacher.post(page, {"text": text}).status == 303
    assert (folder / "generators/tests.sha256").read_text() != before
    assert "tests differ" not in settled(school.teacher, f"{LIBRARY}replanned/")


def test_files_are_added_and_removed_together_and_never_replaced_unasked(school):
    teacher, page = school.teacher, f"{LIBRARY}filed/files"
    folder = make_problem(school.workspace / "problems/filed")
    school.contest(problems=["filed"])
    both, into = {"new.in": "4 4\n", "new.ans": "8\n"}, {"folder": "data/secret"}
    assert "cannot be saved" in teacher.post(page, into, Chosen({"new.in": "4 4\n"})).text
    assert teacher.post(page, into, Chosen(both)).status == 303
    assert "already exists" in teacher.post(page, into, Chosen(both)).text
    assert teacher.post(page, {"folder": "../soma"}, Chosen(both)).status == 400
    assert teacher.post(page, {"remove": [f"data/secret/{name}" for name in both]}).status == 303
    assert not [*folder.rglob("new.*")]


def test_a_lone_list_is_edited_in_the_form_and_names_no_other_problems_file(school):
    problems, address = school.workspace / "problems", f"{LIBRARY}lone:a/"
    write(problems / "lone.yaml", "exercises:\n  a:\n    tests: [{input: 1 2, output: 3}]\n")
    write(problems / "decoy/grader.yaml", "tests: [input: 1 2]")
    write(problems / "decoy/s.py", SUM)
    form = opened(school.teacher, address) | {"solution": SUM, "starter_c": "int main() {}"}
    assert school.teacher.post(address + "edit", form).status == 303
    assert {path.name for path in problems.glob("lone/a/*")} == {"solution.py", "starter.c"}
    text = (problems / "lone.yaml").read_text().replace("lone/a/solution.py", "decoy/s.py")
    page = address + "file?path=lone.yaml"
    assert school.teacher.post(page, {"text": text, "do": "anyway"}).status == 400
    copy = school.teacher.post(address + "duplicate").location.removesuffix("edit")
    assert opened(school.teacher, copy)["starter_c"] == ["int main() {}"]
    assert school.teacher.post(address + "delete").status == 303
    assert [path.name for path in problems.glob("lone*")] == ["lone-c1"]


def test_the_form_works_without_a_script(school):
    reply = try_new(school.teacher, "Plain", statement="$x^2$ ![](/etc/a.png)", do="preview")
    assert "<math" in reply.text
    assert "outside the problem's folder" in text_of(reply)
    assert "tests-3-input" in form_in(try_new(school.teacher, "Plain", do="more"), "version")
    assert "Type one, or write a solution" in try_new(school.teacher, "Plain", solution="").text


def test_writing_an_exercise_in_chromium(school, browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda each: each.type == "error" and errors.append(each.text))
    base = f"http://127.0.0.1:{school.server.port}"
    page.context.add_cookies(
        [{"name": k, "value": v, "url": base} for k, v in school.teacher.cookies.items()]
    )
    page.goto(f"{base}{LIBRARY}new")
    page.get_by_label("Title", exact=True).fill("Typed")
    page.get_by_role("textbox", name="Statement").fill("Print $a^2$.")
    page.locator("[data-preview] math").wait_for()
    page.get_by_role("textbox", name="Solution").fill("print(int(input()) ** 2)")
    page.get_by_role("button", name="Add a test").click()
    page.keyboard.type("12")
    page.fill("#tests-1-input", "3")
    page.locator("#tests-2").get_by_role("button", name="Move up").click()
    page.get_by_role("button", name="Save").click()
    assert page.locator("#tests-0 .given pre").inner_text().strip() == "144"
    page.get_by_role("button", name="Try it as a student").click()
    page.locator(".statement math").wait_for()
    assert not errors
