"""Telling who is who, among accounts, rosters and gradebooks."""

import re

import pytest
from graded_downloads import ANA, SENT, column, graded, table, totals, worksheet

from grader.classroom.intake.people import People, people_of
from grader.classroom.intake.roster import read_roster
from grader.grading.sheets.lms import read_lms_sheet
from grader.grading.students import Student
from grader.model.errors import InputError
from grader.model.progress import Progress
from support import write


@pytest.mark.parametrize(
    ("account", "rows", "found"),
    [
        ({"id": "2030001"}, [("Ana Sá", "1990777", ""), ("Ana Souza", "2030001", "")], "2"),
        ({"id": "2030001"}, [("Ana Sá", "1990777", ""), ("Ana Sá", "2030001", "")], "2"),
        ({"id": "2030001"}, [("Ana Sá", "1990777", "")], None),
        ({"id": "A0012"}, [("Ana Sá", "1990777", "")], None),
        ({"id": "RA1990777"}, [("Ana Sá", "1990777", "")], "1"),
        ({"id": "2030001"}, [("Ana Sá", "", "1990777@a.example")], None),
        ({"id": "2030001"}, [("Ana Sá", "", ""), ("A. Souza", "", "2030001@a.example")], "2"),
        ({"id": "2030001", "aliases": ("ana",)}, [("Ana Sá", "1990777", "ana@a.example")], None),
        ({"id": "002030001"}, [("Bia", "7", ""), ("A. Souza", "2030001", "")], "2"),
        ({"id": "2030001"}, [("Ana Sá", "", "12345678901@a.example")], "1"),
        ({"id": "2"}, [("Ana Sá", "", ""), ("Bia", "", "")], "1"),
        ({"aliases": ("ana_sa",)}, [("Ana Sá", "", "x@a.example"), ("A.", "", "ana.sa@a.example")], "2"),
        ({"aliases": ("ana@b.example",)}, [("Bia", "", "ana@a.example")], None),
    ],
)  # fmt: skip
def test_an_id_outranks_a_login_and_a_login_a_name(account, rows, found):
    sheet = table(
        ["Identifier", "Full name", "ID number", "Email address", "Grade", "Maximum grade"],
        *([f"Participant {n}", *row, "", "10"] for n, row in enumerate(rows, 1)),
    )
    people = People([Student(key="k", name="Ana Sá", **account)], Progress())
    people.add_list(people_of(read_lms_sheet(write("own.csv", sheet))), ())
    student = people.students["k"]
    assert (student.id if student.lms else None) == found


ROSTER = "name,id\nAna Sá,2030001\nBia Luz,2030002\n"


@pytest.mark.parametrize(
    ("files", "mapping", "expected"),
    [
        ({"ana_sa/soma.py": 100}, "", {"Ana Sá": 100, "Bia Luz": 0}),
        ({"Aninha 2030001/soma.py": 100}, "", {"Ana Sá": 100, "Bia Luz": 0}),
        ({"ana_sa/soma.py": 100, "bibi/soma.py": 50}, "", {"Ana Sá": 100, "Bia Luz": None, "bibi": 50}),
        ({"ana_sa/soma.py": 100, "bibi/soma.py": 50}, "students: {bibi: Bia Luz}", {"Ana Sá": 100, "Bia Luz": 50}),
        ({"ana_sa/soma.py": 100, "bibi/soma.py": 50}, "students: {bibi: bibi}", {"Ana Sá": 100, "Bia Luz": 0, "bibi": 50}),
        ({"2030001/soma.py": 10, "ana_sa/soma.py": 100, "bia luz/soma.py": 50}, "", {"Ana Sá": None, "ana_sa": 100, "Bia Luz": 50}),
        ({"dupla/soma.py": 70, "x/a.exe": 0}, "students: {dupla: [Ana Sá, Bia Luz]}\nfiles: {x: ignore}", {"Ana Sá": 70, "Bia Luz": 70}),
    ],
)  # fmt: skip
def test_no_zero_while_a_stranger_may_be_the_student(files, mapping, expected):
    assert totals(graded(files, roster=ROSTER, mapping=mapping)) == expected


@pytest.mark.parametrize(
    ("mapping", "cells"), [("", ["", ""]), ("students: {Ana Sá: '2030001'}", ["0.00", "100.00"])]
)
def test_a_name_that_two_lists_give_to_two_ids_is_neither_s(mapping, cells):
    rows = (1, "Ana Sá", "", "-", "1990777"), (2, "Ana Souza", "", "-", "2030001")
    sheet = worksheet(*rows, extra="ID number")
    graded({"Ana Sá/soma.py": 100}, sheet=sheet, roster=ROSTER, mapping=mapping)
    assert column("moodle.csv", "Grade") == cells


def test_a_bare_number_is_no_override():
    with pytest.raises(InputError, match=re.escape("'adjust: +1'")):
        graded({ANA: 100}, policy="overrides: {Aluna Um: +10}")


def test_a_roster_s_other_spelling_of_a_moodle_student_is_not_a_zero():
    sheet = worksheet((1, "Aluna Um", SENT), (2, "Bia Luz", "No submission"))
    book = graded({ANA: 100}, sheet=sheet, roster="name\nAluna Maria Um\nBia Luz\n")
    assert totals(book) == {"Aluna Maria Um": None, "Aluna Um": 100, "Bia Luz": 0}


@pytest.mark.parametrize(
    "rows",
    [
        '"Bia,2\nCaio,3\n',
        '"Bia,2\n"Caio",3\n',
        '"Bia,2\nCaio",3\n',
        '"Bia,2',
        'Bia,2,"faltou\r\nCaio,3\r\n',
    ],
)
def test_a_roster_with_an_unclosed_quote_is_refused(rows):
    with pytest.raises(InputError, match=re.escape("roster.csv, line 3: a quote")):
        read_roster(write("roster.csv", f"name,id\nAna,1\n{rows}"))


def test_quotes_that_lose_no_row_are_fine():
    text = 'name,id,obs\n"Sá, Ana",1,"a,\nb"\n"Zé" Lima,2\nCaio "Cacá" Luz,3\n---,---\n'
    assert [each.id for each in read_roster(write("roster.csv", text))] == ["1", "2", "3"]
