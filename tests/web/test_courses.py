"""Courses, rosters, classes and codes."""

import html
import re
from datetime import date

import pytest

from serving import WRONG, form_in, judged, minutes_from_now, rows_of, send

PASSWORD = {"password": "a sample password", "again": "a sample password"}


@pytest.fixture
def own(school):
    return school.colleague()


def preview(own, text, group=""):
    fields, files = {"preview": "", "group": group, "ticket": text[:60]}, {"file": ("a.csv", text.encode())}  # fmt: skip
    return own.teacher.post(own.course + "rosters/", fields, files)


def confirm(own, shown, **answers):
    answers = {name.replace("_", "-"): value for name, value in answers.items()}
    return own.teacher.post(own.course + "rosters/", form_in(shown, "plan") | answers)


def people(own):
    """Each student's name, id and classes."""
    query = """SELECT a.name, a.roster_id, (SELECT group_concat(name) FROM (SELECT g.name FROM web_group g JOIN web_account_groups m ON m.group_id = g.id WHERE m.account_id = a.id ORDER BY g.name))
        FROM web_account a JOIN web_membership ON account_id = a.id WHERE course_id = ? AND role = 1 ORDER BY a.id"""  # fmt: skip
    return own.sql(query, own.course.split("/")[2])


def undo(own):
    page = own.teacher.get(own.course + "people/").text
    return own.teacher.post(re.search(r'action="([^"]*/undo)"', page)[1])


def test_a_roster_sent_again_with_ids_or_classes_adds_them_and_each_import_can_be_undone(own):
    shown = preview(own, "nome\nAna Exemplo\nBia Exemplo\nAssinatura do professor\n")
    assert ("New accounts: 2" in shown.text, people(own)) == (True, [])
    confirm(own, shown)
    plain = [("Ana Exemplo", "", None), ("Bia Exemplo", "", None)]
    assert people(own) == plain
    shown = preview(own, "nome;ra;turma\nANA EXEMPLO;c1;A\nBia Exemplo;c2;B\nCaio Exemplo;c3;Turma A\n")  # fmt: skip
    assert ("New accounts: 1" in shown.text, "Gets this id" in shown.text) == (True, True)
    slips = own.teacher.get(confirm(own, shown).location).text
    assert re.search(r"Caio Exemplo.*Sample course · Class: (Turma )?A", slips, re.S)
    assert [(id, classes[-1]) for _, id, classes in people(own)] == [("c1", "A"), ("c2", "B"), ("c3", "A")]  # fmt: skip
    assert (undo(own).status, people(own)) == (303, plain)
    assert "Turma" not in own.teacher.get("/contests/new").text
    assert (undo(own).status, people(own)) == (303, [])
    assert (
        own.sql("SELECT 1 FROM web_account WHERE name LIKE '% Exemplo' AND roster_id = 'c3'") == []
    )


def test_undoing_spares_whoever_has_begun_to_work(own):
    ana, _ = own.students(2, "A")
    send(ana, own.contest(), WRONG)
    assert ana.name in undo(own).text
    assert people(own) == [(ana.name, ana.username, "A")]


def test_the_teacher_must_say_who_a_namesake_or_a_renamed_student_is(own):
    confirm(own, preview(own, "nome,ra\nEva Exemplo,\nEva Exemplo,\nIvo Exemplo,d9\n"))
    shown = preview(own, "nome,ra\nEva Exemplo,d1\nEva Exemplo,d2\nIvo Exemplo Filho,d9\n")
    first, second, ivo = dict.fromkeys(re.findall(r'<option value="(\d+)"', shown.text))
    assert confirm(own, shown).status == 400
    assert "cannot both be" in confirm(own, shown, row_0=first, row_1=first, row_2=ivo).text
    assert confirm(own, shown, row_0=second, row_1=first, row_2=ivo).status == 303
    assert [row[:2] for row in people(own)] == [("Eva Exemplo", "d2"), ("Eva Exemplo", "d1"), ("Ivo Exemplo Filho", "d9")]  # fmt: skip
    contest = own.contest(shows_scoreboard="on")
    for page in (own.course + "gradebook/", contest + "marking/soma/", contest + "scoreboard", contest + "grades"):  # fmt: skip
        namesakes = [
            row.lstrip("1 ") for row in rows_of(own.teacher.get(page).text) if "Eva" in row
        ]
        assert len({*namesakes}) == 2, page


def test_a_preview_that_is_out_of_date_is_shown_again(own):
    shown = preview(own, "nome,ra\nLia Exemplo,e1\n")
    own.teacher.post("/accounts/new", {"name": "Lia Exemplo"})
    again = confirm(own, shown)
    assert (again.status, "changed meanwhile" in again.text) == (400, True)
    confirm(own, again)
    assert people(own) == [("Lia Exemplo", "e1", None)]


def test_a_code_lets_a_student_into_its_class_until_it_is_withdrawn(school, own):
    [ana], [known] = own.students(1, "A"), school.students(1)
    to = f"{own.course}classes/{own.group_key('A')}/code"
    own.teacher.post(to, {"open": ""})
    code = re.search(r'join-code">([^<]*)', own.teacher.get(own.course + "people/").text)[1]
    new, fields = school.server.visitor(), {"code": f" {code.upper()}", **PASSWORD}
    for taken in ({"name": ana.name}, {"name": "Sample Other", "roster_id": ana.username}):
        assert new.post("/join", fields | taken).status == 409
    assert "sample.joiner" in new.get(new.post("/join", fields | {"name": "Sample Joiner"}).location).text  # fmt: skip
    assert known.post("/join", {"code": code}).location == own.course
    assert [classes for *_, classes in people(own)] == ["A"] * 3
    # With a new password, the teacher would reach the other course as that student.
    key = school.key_of(known)
    assert own.teacher.get(f"/accounts/{key}").status == 403
    assert own.teacher.post("/accounts/passwords", {"account": key}).status == 400
    reset = own.teacher.post("/accounts/passwords", {"sure": "on"})
    assert own.passwords_from(reset).keys() == {ana.username, "sample.joiner"}
    own.teacher.post(to)
    assert school.server.visitor().post("/join", fields | {"name": "Sample Late"}).status == 400


def test_a_class_is_renamed_or_removed_and_a_removed_student_s_work_is_kept(own):
    (ana, bia), teacher = own.students(2, "A"), own.teacher
    group = own.group_key("A")
    contest, to = own.contest(group=group), f"{own.course}classes/{group}/"
    judged(ana, contest, WRONG)
    teacher.post(to + "rename", {"name": "Morning"})
    assert all("Class: Morning" in ana.get(page).text for page in ("/", contest))
    assert "Sample list" in teacher.post(to + "remove").text
    own.change(contest, group=None)
    assert (teacher.post(to + "remove").status, bia.get(contest).status) == (303, 200)
    key = own.key_of(ana)
    teacher.post(own.course + "people/", {"members": key, "remove": ""})
    assert (ana.get(contest).status, ana.name in teacher.get(contest + "grades").text) == (
        404,
        False,
    )
    teacher.post(own.course + "code", {"open": ""})
    ana.post("/join", {"code": re.search(r'join-code">([^<]*)', teacher.get(own.course + "people/").text)[1]})  # fmt: skip
    assert "Wrong answer" in ana.get(contest + "submissions/").text


def test_a_copy_has_the_lists_with_their_dates_moved_and_none_of_the_people(own):
    [ana], teacher = own.students(1, "A"), own.teacher
    times = {"start": "2020-03-02T08:00", "end": "2020-03-09T23:59", "late_end": "2020-03-10T23:59"}
    contest = own.contest(group=own.group_key("A"), late_penalty="12,5", problems=[own.exercise("Own")], **times)  # fmt: skip
    policy = f"scale: 10\noverrides: {{{ana.username}: {{total: 9}}}}\n"
    assert teacher.post(contest + "grades", {"policy": policy}).status == 303
    teacher.post(contest + "release", {"release": ""})
    fields = {"name": "Next", "first_day": date(2030, 8, 5).isoformat(), "ticket": "once"}
    own.course, again = (teacher.post(own.course + "copy", fields).location for _ in range(2))
    page = teacher.get(own.course).text
    copied = re.search(r"/contests/\d+/", page)[0]
    settings = form_in(teacher.get(copied + "settings"), "version")
    assert [settings[name][0] for name in (*times, "late_penalty")] == [
        "2030-08-05T08:00", "2030-08-12T23:59", "2030-08-13T23:59", "12.5",
    ]  # fmt: skip
    assert (again, people(own), "Class: A" in page, "released" in page) == (own.course, [], True, False)  # fmt: skip
    kept = html.unescape(form_in(teacher.get(copied + "grades"), "policy")["policy"][0])
    assert ("scale" in kept, "overrides" in kept, ana.get(copied).status) == (True, False, 404)


def test_a_hidden_list_is_its_staff_s_alone(own):
    [ana], assistant = own.students(1), own.assistant()
    contest = own.contest(is_hidden="on", title="Whispered list", start=minutes_from_now(-5))
    assert [each.get(contest).status for each in (ana, assistant)] == [404, 200]
    assert not any("Whispered" in ana.get(page).text for page in ("/", own.course, own.course + "grades"))  # fmt: skip


def test_a_request_that_is_too_large_or_unreadable_gets_a_page_in_the_reader_s_language(own):
    teacher = own.teacher
    teacher.headers["Accept-Language"] = "pt-BR"
    replies = (
        teacher.post(own.course + "rosters/", {}, {"file": ("a.csv", b"x" * 9_000_000)}),
        teacher.send("POST", "/", None, {"Content-Length": "9000000"}),
        teacher.send("POST", "/", None, {"Content-Length": "many"}),
        teacher.send("GET", "/", None, {"Host": "elsewhere.invalid"}),
    )
    assert [each.status for each in replies] == [413, 413, 400, 400]
    assert all('<html lang="pt-BR">' in each.text for each in replies)
    assert all("default-src 'none'" in each.headers["Content-Security-Policy"] for each in replies)
    assert "8 MiB" in replies[0].text


def test_a_removed_student_comes_back_to_their_work_and_gets_no_second_account(own):
    [ana], contest, teacher = own.students(1), own.contest(), own.teacher
    judged(ana, contest, WRONG)
    key, who = own.key_of(ana), {"name": ana.name, "roster_id": ana.username}
    for come_back in (
        lambda: confirm(own, preview(own, f"name,id\n{ana.name},{ana.username}\n")),
        lambda: confirm(own, preview(own, f"name\n{ana.name}\n"), row_0=key),
        lambda: teacher.post(own.course + "people/role", {"account": key, "role": 1}),
    ):
        teacher.post(own.course + "people/", {"members": key, "remove": ""})
        assert "already has an account" in teacher.post(own.course + "people/new", who).text
        assert (come_back().status, len(people(own))) == (303, 1)
        assert "Wrong answer" in ana.get(contest + "submissions/").text
