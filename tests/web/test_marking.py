"""Deadlines, marks, the term, and a graded download."""

import csv
import html
import io
import re
from pathlib import Path

import pytest

from benchmarks.term import fill_course
from serving import (
    WRONG,
    form_in,
    judged,
    minutes_from_now,
    only_for,
    rows_of,
    send,
    settled,
    without_clock,
)
from support import PYTHON_SUM, run, write

DAY = 24 * 60
MOODLE = "Identifier,Full name,ID number,Grade,Maximum Grade,Feedback comments\n"


@pytest.fixture
def own(school):
    return school.colleague()


def sheet_of(reply):
    return [*csv.reader(io.StringIO(reply.text))]


def totals(own, address):
    """From a list's address, or the gradebook's."""
    to = address if address.endswith("gradebook/") else address + "grades"
    return [row[-1] for row in sheet_of(own.teacher.post(to, {"download": "csv"}))[1:]]


def term_cells(own):
    return [row[2:] for row in sheet_of(own.teacher.post(own.course + "gradebook/", {"download": "csv"}))[1:]]  # fmt: skip


def give_rubric(own, contest, problem="soma"):
    lines = {"title-new0": "Style", "worth-new0": "20"}
    assert own.teacher.post(f"{contest}marking/{problem}/rubric", lines).status == 303


def mark(marker, page, style=None, **fields):
    form = form_in(marker.get(page), "last_seen")
    earned = {name: style for name in form if name.startswith("criterion") and style is not None}
    return marker.post(page.partition("?")[0], form | earned | fields)


def test_late_work_loses_its_penalty_and_an_extension_moves_both_ends(own):
    ana, bia, caio = own.students(3)
    late = {"late_end": minutes_from_now(9), "late_penalty": 20, "late_per_day": "2,5"}
    contest = own.contest(start=minutes_from_now(-3 * DAY), end=minutes_from_now(-DAY - 9), **late)
    extension = {"student": own.key_of(bia), "until": minutes_from_now(5)}
    assert own.teacher.post(contest + "extra-time", extension).status == 303
    for each in (ana, bia):
        judged(each, contest, PYTHON_SUM)
    assert totals(own, contest) == ["75", "100", "0"]
    assert term_cells(own) == [["75", "7.5"], ["100", "10"], ["", ""]]  # Caio may still hand in.
    assert rows_of(ana.get(contest).text)[0].endswith("75")
    own.change(contest, late_end=minutes_from_now(-1))
    assert [send(each, contest, WRONG).status for each in (caio, bia)] == [403, 303]
    assert term_cells(own)[2] == ["0", "0"]
    assert own.teacher.post(contest + "grades", {"policy": "late: {penalty: 5}"}).status == 400
    for fault in ({"late_end": ""}, {"end": ""}, {"kind": "obi"}, {"late_penalty": 101}):
        form = form_in(own.teacher.get(contest + "settings"), "version")
        assert own.teacher.post(contest + "settings", form | fault).status == 400


def test_attempts_are_limited_but_samples_and_compile_errors_are_free(own):
    [ana], contest = own.students(1), own.contest(most_attempts=1)
    judged(ana, contest, "(")
    judged(ana, contest, WRONG)
    refused = send(ana, contest, PYTHON_SUM)
    assert (refused.status, "no attempts left" in refused.text) == (403, True)
    assert send(ana, contest, PYTHON_SUM, trial="").status == 303
    own.teacher.post(contest + "extra-time", {"student": own.key_of(ana), "attempts": 1})
    assert [send(ana, contest, PYTHON_SUM + end).status for end in ("", "#")] == [303, 403]


def test_a_mark_is_hidden_until_released_outlasts_a_rejudge_and_goes_to_moodle(own):
    (ana, _), assistant, teacher = own.students(2), own.assistant(), own.teacher
    contest = own.contest()
    submission = judged(ana, contest, PYTHON_SUM)
    give_rubric(own, contest)
    assert totals(own, contest) == ["", "0"]
    page = f"{contest}marking/soma/{own.key_of(ana)}"
    said = {
        "comment": "whispered <b>\nTwo",
        "new_line": 1,
        "new_text": "whispered line",
        "keep": "on",
    }
    for fault in ({"style": 21}, {"adjustment": -5}, {"new_line": 9}, {"points": "+5", "reason": "x"}):  # fmt: skip
        refused = mark(assistant, page, **said | fault)
        assert (refused.status, "whispered line" in refused.text) == (400, True)
    stale = form_in(teacher.get(page), "last_seen")
    assert mark(assistant, page, "12,5", adjustment="\u22122", reason="whispered why", **said).status == 303  # fmt: skip
    assert teacher.post(page, stale | {"comment": "Mine"}).status == 409
    seen = contest, contest + "marks", submission, own.course + "grades", contest + "submissions/"
    for each in seen:
        assert re.findall(r".*(?:whispered[ <]|90\.5).*", without_clock(ana.get(each).text)) == []

    settled(teacher, teacher.post(contest + "rejudges/").location)
    teacher.post(contest + "release", {"release": ""})
    shown = ana.get(contest + "marks").text
    assert all(each in shown for each in ("90.5 / 100", "whispered &lt;b&gt;", "whispered line", "whispered why"))  # fmt: skip
    log = " ".join(rows_of(teacher.get(own.course + "gradebook/log").text))
    assert re.search(rf"{assistant.name}.*{ana.name}.*Rubric \(Style\): \S → 12.5", log)

    sheet = f"{MOODLE}Participant 1,{ana.name},{ana.username},,10,<p>Mine</p>\n".encode()
    for _ in range(2):  # The second time, it has our comments already.
        reply = teacher.post(contest + "grades", {"download": "sheet"}, {"gradebook": ("a.csv", sheet)})  # fmt: skip
        sheet = reply.body
        assert sheet_of(reply)[1][3:6:2] == [
            "9.05",
            '<p>Mine</p><div class="grader">Sum:<br>Style: 12.5 / 20<br>Adjusted by -2: whispered why<br>'
            "whispered &lt;b&gt;<br>Two<br>solution.py, line 1: whispered line</div>",
        ]
    assert teacher.get(contest + "marking/").text.count("/remove") == 2

    judged(ana, contest, PYTHON_SUM + "# newer")
    assert (totals(own, contest)[0], term_cells(own)[0]) == ("", ["", ""])
    assert "not a zero" in ana.get(contest + "marks").text


def test_a_sheet_loses_our_comments_once_they_are_deleted(own):
    [ana], contest = own.students(1), own.contest()
    judged(ana, contest, PYTHON_SUM)
    row = f'Participant 1,{ana.name},{ana.username},,10,"Mine<div class=""grader"">Old</div>"\n'
    files = {"gradebook": ("a.csv", (MOODLE + row).encode())}
    assert (
        sheet_of(own.teacher.post(contest + "grades", {"download": "sheet"}, files))[1][5] == "Mine"
    )


def test_one_mark_goes_to_those_ticked_who_fail_alike(own):
    students, contest = own.students(4), own.contest(problems=["partes"])
    for each, source in zip(students, (only_for(2), only_for(2, 9), only_for(2, 8), only_for(5)), strict=True):  # fmt: skip
        judged(each, contest, source, "partes")
    queue = own.teacher.get(contest + "marking/partes/").text
    [page] = re.findall(r'href="([^"]*\?alike)">Mark these 3', queue)
    stale = form_in(own.teacher.get(page), "last_seen")
    judged(students[2], contest, only_for(2, 7), "partes")
    given = {"adjustment": "+10", "reason": "Nearly.", "next": ""}
    assert own.teacher.post(page, stale | given).status == 400
    following = mark(own.teacher, page, **given).location
    assert following.endswith(f"/{own.key_of(students[3])}")
    assert totals(own, contest) == ["40", "40", "40", "70"]
    progress = own.teacher.get(own.course + "progress").text
    assert re.search(r"<b>3</b> Wrong answer on: secret/b/1.*?" + students[1].name, progress, re.S)


def test_the_term_has_weights_drops_excuses_and_overrides_and_fills_in_canvas(own):
    (ana, bia), [caio], teacher = own.students(2, "A"), own.students(1, "B"), own.teacher
    first, second = own.contest(title="Lista 1"), own.contest(title="Lista 2", group=own.group_key("A"))  # fmt: skip
    exam = own.contest(title="Prova", problems=["partes"])
    own.contest(title="Later", end=minutes_from_now(60))
    for student, contest in ((ana, first), (bia, second), (caio, first)):
        judged(student, contest, PYTHON_SUM)
    judged(ana, exam, only_for(2), "partes")
    book = own.course + "gradebook/"
    assert totals(own, book) == ["4.33", "3.33", "5"]
    form = form_in(teacher.get(book + "weights"), "version")
    drop = next(name for name in form if name.startswith("drop"))
    changes = {drop: 1, "name-new": "Provas", "weight-new": 3, f"category-of-{exam.split('/')[2]}": "new"}  # fmt: skip
    assert teacher.post(book + "weights", form | changes).status == 303
    excuse = {"is_excused": "on", "reason": "Ill."}
    assert teacher.post(f"{exam}grades/{own.key_of(bia)}", excuse).status == 303
    assert [teacher.post(book + own.key_of(caio), {"points": "6,5", "reason": why}).status for why in ("", "Oral.")] == [400, 303]  # fmt: skip
    assert term_cells(own) == [
        ["100", "0", "30", "", "4.75"], ["0", "100", "EX", "", "10"], ["100", "N/A", "0", "", "6.5"],
    ]  # fmt: skip
    assert rows_of(teacher.get(book).text)[1].endswith(
        "A 10 0 missing dropped 100 excused still open"
    )
    assert "Provas the mean of the percentages, by their weights · weight 3 30%" in rows_of(teacher.get(book + own.key_of(ana)).text)  # fmt: skip

    canvas = "Student,ID,SIS User ID,Lista 1 (7),Quiz (8),Total (9)\nPoints Possible,,,5,5,100\n"
    canvas += f"{ana.name},1,{ana.username},,3,\n"
    page = teacher.post(book, {"download": "sheet"}, {"sheet": ("a.csv", canvas.encode())}).text
    assert ("Quiz (8) is left as it was" in page, f"no row for: {bia.name}" in page) == (True, True)
    filled = teacher.get(re.search(r'href="([^"]*/sheets/\w+)"', page)[1])
    assert sheet_of(filled)[2][3:] == ["5.00", "3", "47.50"]

    teacher.post(own.course + "settings", {"name": "C", "scale": 10, "shows_term": "on"})
    for contest in (first, second, exam):
        assert "4.75" not in without_clock(ana.get(own.course + "grades").text)
        teacher.post(contest + "release", {"release": ""})
    assert "4.75 / 10" in ana.get(own.course + "grades").text


def test_a_graded_download_comes_in_with_the_same_grades_and_can_be_marked(own):
    (ana, bia, caio, _), teacher = own.students(4), own.teacher
    for who, files in {
        ana.name: {"soma.py": PYTHON_SUM, "partes.py": only_for(2)},
        bia.name.upper(): {"soma.py": PYTHON_SUM, "partes.rar": "Rar!"},
        "caiozinho": {"partes.py": only_for(5)},
        "Sample Newcomer": {"soma.py": WRONG},
    }.items():
        for name, text in files.items():
            write(f"turma/{who}/{name}", text)
    overrides = f"{ana.name}: {{days_late: 1, adjust: 0.5}}, caiozinho: {{soma: 40, note: Oral.}}"
    write("class.yaml", f"scale: 10\nweights: {{soma: 3}}\nlate: {{penalty: 10}}\noverrides: {{{overrides}}}\n")  # fmt: skip
    problems = (f"--problem={own.workspace}/problems/{name}" for name in ("soma", "partes"))
    assert run("class", "turma", *problems, "--out=notas", "--policy=class.yaml").returncode == 0
    graded = {row[0].lower(): row[2:] for row in csv.reader(Path("notas/grades.csv").read_text().splitlines())}  # fmt: skip

    to, fields = own.course + "downloads/", {"title": "Moodle 1", "preview": ""}
    assert "not a graded class" in teacher.post(to, fields, {"file": ("a.zip", b"PK")}).text
    shown = teacher.post(to, fields, {"file": ("marking.zip", Path("notas/marking.zip").read_bytes())})  # fmt: skip
    answers = form_in(shown, "plan") | {"row-0": own.key_of(caio), "row-1": "new"}
    contest = teacher.post(to, answers).location.removesuffix("marking/")
    assert teacher.post(to, answers).location == own.course
    here = {row[0].lower(): row[2:] for row in sheet_of(teacher.post(contest + "grades", {"download": "csv"}))}  # fmt: skip
    graded[caio.name.lower()] = graded.pop("caiozinho")
    assert {name: here[name] for name in graded} == graded
    assert (graded[ana.name.lower()], graded[bia.name.lower()]) == (["90", "27", "7.93"], ["100", "", ""])  # fmt: skip

    page = f"{contest}marking/partes/{own.key_of(bia)}"
    assert "partes.rar was not judged" in html.unescape(teacher.get(page).text)
    mark(teacher, page, points=100, reason="Opened by hand.")
    mark(teacher, f"{contest}marking/partes/{own.key_of(ana)}", new_line=2, new_text="Why only 2?")
    teacher.post(contest + "release", {"release": ""})
    assert "10 / 10" in bia.get(contest + "marks").text
    shown = ana.get(ana.get(contest).location).text
    assert ("Why only 2?" in shown, "Wrong answer" in shown, "secret/" in shown) == (
        True,
        True,
        False,
    )
    assert send(ana, contest, PYTHON_SUM).status == 404
    assert teacher.post(contest + "grades", {"download": "zip"}).body.startswith(b"PK")
    assert teacher.post(contest + "delete").status == 409


def test_the_term_s_quick_grades_equal_each_list_s_own_under_every_rule(own):
    """The gradebook leaves attempts out, and shares work between students. A list's page does not."""
    rules = ("last", "best", "best-of-each-subtask")
    lists = fill_course(own.workspace, own.teacher, [["quick-a", "quick-b"]] * 3, 40, 900)
    course = own.course.split("/")[2]
    for contest, rule in zip(lists, rules, strict=True):
        overrides = f"t{course}-1: {{days_late: 2}}, t{course}-2: {{late: false, quick-a: 7}}, t{course}-3: {{deadline: 2000-01-01, adjust: 1}}"  # fmt: skip
        policy = f"attempts: {rule}\nweights: {{quick-b: 2}}\noverrides: {{{overrides}}}\n"
        assert own.teacher.post(contest + "grades", {"policy": policy}).status == 303
    own.sql("UPDATE web_submission SET verdict = 'JE' WHERE problem = 'quick-a' AND id % 37 = 0")
    own.sql("UPDATE web_submission SET edition = 'old' WHERE problem = 'quick-b' AND id % 41 = 0")
    expected = [*map(list, zip(*(totals(own, each) for each in lists), strict=True))]
    assert [row[:-1] for row in term_cells(own)] == expected
    assert len({cell for row in expected for cell in row}) > 50
    assert any("" in row for row in expected)


def test_the_lms_gets_no_grade_for_who_is_excused_or_may_still_hand_in(own):
    students, teacher = own.students(3), own.teacher
    past = own.contest(title="Past", end=minutes_from_now(-1))
    own.contest(title="Next", start=minutes_from_now(DAY))
    _, extended, excused = map(own.key_of, students)
    teacher.post(past + "extra-time", {"student": extended, "minutes": 60})
    mark(teacher, f"{past}marking/soma/{excused}", points=50, reason="Oral.")
    teacher.post(f"{past}grades/{excused}", {"is_excused": "on", "reason": "Ill."})
    canvas = "Student,ID,SIS User ID,Past (7),Next (8)\nPoints Possible,,,5,5\n"
    canvas += "".join(f"{each.name},{n},{each.username},,\n" for n, each in enumerate(students, 1))
    for to, field in ((own.course + "gradebook/", "sheet"), (past + "grades", "gradebook")):
        page = teacher.post(to, {"download": "sheet"}, {field: ("a.csv", canvas.encode())}).text
        filled = teacher.get(re.search(r'href="([^"]*/sheets/\w+)"', page)[1])
        assert [row[3:] for row in sheet_of(filled)[2:]] == [["0.00", ""], ["", ""], ["", ""]]


def test_points_given_by_hand_count_after_a_change_of_class_and_on_a_hidden_list(own):
    keys = [*map(own.key_of, own.students(3, "A"))]
    contest = own.contest(group=own.group_key("A"), is_hidden="on")
    mark(own.teacher, f"{contest}marking/soma/{keys[0]}", points=70, reason="On paper.")
    own.teacher.post(f"{contest}grades/{keys[1]}", {"points": 80, "reason": "On paper."})
    assert own.teacher.post(own.course + "people/", {"members": keys, "group": ""}).status == 303
    assert term_cells(own) == [["70", "7"], ["80", "8"], ["N/A", ""]]


def test_a_shared_mark_replaces_nobody_s_own(own):
    students, contest = own.students(3), own.contest()
    pages = [f"{contest}marking/soma/{own.key_of(each)}" for each in students]
    mark(own.teacher, pages[2], points=90, reason="Oral.")
    for each in students:
        judged(each, contest, WRONG)
    assert mark(own.teacher, pages[0] + "?alike", adjustment=10, reason="Nearly.").status == 303
    assert totals(own, contest) == ["10", "10", "90"]


def test_a_late_try_that_gains_nothing_costs_none_of_the_rubric(own):
    [ana], contest = own.students(1), own.contest()
    judged(ana, contest, WRONG)
    give_rubric(own, contest)
    mark(own.teacher, f"{contest}marking/soma/{own.key_of(ana)}", 20)
    own.change(contest, end=minutes_from_now(0), late_end=minutes_from_now(9), late_penalty=50)
    judged(ana, contest, WRONG + "# late")
    assert (totals(own, contest), term_cells(own)) == (["20"], [["20", "2"]])


def test_a_hidden_list_with_a_grade_by_hand_is_neither_deleted_nor_named_to_its_student(own):
    [ana], contest = own.students(1), own.contest(title="Whispered", is_hidden="on")
    own.teacher.post(f"{contest}grades/{own.key_of(ana)}", {"points": 80, "reason": "On paper."})
    assert own.teacher.post(contest + "delete").status == 409
    own.teacher.post(contest + "release", {"release": ""})
    own.teacher.post(own.course + "settings", {"name": "C", "scale": 10, "shows_term": "on"})
    shown = ana.get(own.course + "grades").text
    assert ("8 / 10" in shown, "Whispered" in shown) == (True, False)
