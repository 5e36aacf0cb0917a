"""Accounts, passwords, and the limit on wrong ones."""

import http.client
from contextlib import closing
from types import SimpleNamespace

import pytest

from benchmarks.online import Visitor, passwords_in
from support import run

NAMES = "Nome;Matrícula\nJoão da Conceição;2031001\nMaria Amostra;\nMaria Amostra;\n"


def upload(school, data, group, name="turma.csv"):
    reply = school.teacher.post("/accounts/roster", {"group": group}, {"file": (name, data)})
    return school.teacher.get(reply.location) if reply.status == 303 else reply


def test_a_roster_makes_each_account_once_however_it_was_saved(school):
    made = passwords_in(upload(school, NAMES.encode("cp1252"), "Turma Á").text)
    assert list(made) == ["2031001", "maria.amostra", "maria.amostra-2"]
    again = upload(school, NAMES.replace("\n", "\r\n").encode("utf-16"), "turma a")
    assert (passwords_in(again.text), "keep their password: 3" in again.text) == ({}, True)
    other = passwords_in(upload(school, NAMES.encode(), "Turma B").text)
    assert list(other) == ["maria.amostra-3", "maria.amostra-4"]
    visitor = school.server.visitor()
    assert visitor.sign_in(" Maria.Amostra ", made["maria.amostra"] + " ").status == 303
    assert not any(
        made["2031001"] in row[0] for row in school.sql("SELECT password FROM web_account")
    )


def test_a_known_id_under_another_name_makes_no_second_account(school):
    upload(school, b"name,id\nSample Renamed,007\n", "Renamed")
    assert (
        "keep their password: 1" in upload(school, b"name,id\nSample Renamed,7\n", "Renamed").text
    )
    corrected = b"name,id\nSample Renamed Twice,007\n"
    refused = upload(school, corrected, "Renamed")
    assert (refused.status, "already Sample Renamed" in refused.text) == (400, True)
    key = school.key_of(SimpleNamespace(name="Sample Renamed"))
    assert school.teacher.post(f"/accounts/{key}", {"name": "A", "groups": "9" * 30}).status == 400
    assert school.teacher.post(f"/accounts/{key}/delete").status == 303
    assert list(passwords_in(upload(school, corrected, "Renamed").text)) == ["007"]


@pytest.mark.parametrize(
    ("name", "data"),
    [("notas.xls", b"\xd0\xcf\x11\xe0"), ("a.xlsx", b"PK\x03\x04"), ("a.csv", b"1,2\n")],
)
def test_a_bad_roster_is_named_as_its_sender_knows_it(school, name, data):
    reply = upload(school, data, "", name)
    assert (reply.status, f'_error">{name} ' in reply.text) == (400, True)


def test_wrong_passwords_are_limited_without_locking_out_other_addresses(school):
    [ana] = school.students(1)
    guesser = school.server.visitor()
    assert [guesser.sign_in(ana.username, "guess").status for _ in range(11)] == [400] * 10 + [429]
    assert guesser.sign_in(ana.username.upper(), ana.password).status == 429
    with closing(
        http.client.HTTPConnection("127.0.0.1", school.server.port, source_address=("127.0.0.2", 0))
    ) as other:
        assert Visitor(other).sign_in(ana.username, ana.password).status == 303
    new = school.passwords_from(
        school.teacher.post("/accounts/passwords", {"account": school.key_of(ana)})
    )
    assert guesser.sign_in(ana.username, new[ana.username]).status == 303
    assert ana.get("/").status == 303


def test_new_passwords_for_a_class_need_confirming_and_can_spare_those_in_use(school):
    [ana] = school.students(1, "Slips")
    upload(school, b"name,id\nSample Newcomer,new1\n", "Slips")
    fields = {"group": school.group_key("Slips"), "unused": "on"}
    assert school.teacher.post("/accounts/passwords", fields).status == 400
    assert list(
        school.passwords_from(school.teacher.post("/accounts/passwords", fields | {"sure": "on"}))
    ) == ["new1"]
    assert ana.get("/").status == 200


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(school):
    [ana] = school.students(1)
    other = school.server.visitor()
    other.sign_in(ana.username, ana.password)
    good = {"current": ana.password, "password": "çedilha e til", "again": "çedilha e til"}
    for fault in (
        {"current": "guess"},
        {"again": "other"},
        {"password": "short", "again": "short"},
    ):
        assert ana.post("/password", good | fault).status == 400
    assert ana.post("/password", good).status == 200
    assert (ana.get("/").status, other.get("/").status) == (200, 303)
    assert other.sign_in(ana.username, "çedilha e til").status == 303


def test_an_instructor_adds_another_but_cannot_demote_themselves(school):
    made = school.teacher.post("/accounts/new", {"name": "Sample Monitor", "role": "instructor"})
    monitor = school.server.visitor()
    monitor.sign_in("sample.monitor", school.passwords_from(made)["sample.monitor"])
    monitor.name = "Sample Monitor"
    own = f"/accounts/{school.key_of(monitor)}"
    assert monitor.post(own, {"name": monitor.name, "username": "teacher"}).status == 400
    assert monitor.post(own, {"name": monitor.name}).status == 303
    assert monitor.get("/accounts/").status == 200


def test_a_forgotten_password_is_replaced_from_the_terminal(school):
    [ana] = school.students(1)
    done = run("password", ana.username, cwd=school.workspace)
    assert school.server.visitor().sign_in(ana.username, done.stdout.strip()).status == 303
    done = run("password", "teachr", cwd=school.workspace)
    assert (done.returncode, "Did you mean 'teacher'?" in done.stderr) == (2, True)


def test_a_session_that_has_expired_is_over_at_once(school):
    [ana] = school.students(1)
    expire = "UPDATE django_session SET expire_date = '2001-01-01' WHERE session_key = ?"
    assert ana.get(school.course).status == 200
    school.sql(expire, ana.cookies["grader_session"])
    assert ana.get(school.course).location.startswith("/sign-in")
