"""Filling in Canvas's gradebook."""

import pytest
from graded_downloads import (
    ANA,
    DEADLINE,
    SENT,
    column,
    graded,
    table,
    totals,
    worksheet,
)


def gradebook(second="", points="10.00"):
    return table(
        ["Student", "ID", "SIS Login ID", "HW (77)", "Current Score (2026)", "Tarefas Final Points (2026)"],
        ["    Points Possible", "", "", points, "(read only)", "(read only)"],
        ["Sá, Aluna", "11", "um", "", "", ""],
        ["Dois, Aluno", "12", "dois", second, "", ""],
    )  # fmt: skip


@pytest.mark.parametrize(
    ("files", "given", "cells", "own"),
    [
        ({"saaluna_11_901_soma.py": 100}, {}, ["10.00", "0.00"], ["100", "0"]),
        ({"saluna_11_901_soma.py": 100}, {}, ["10.00", "0.00"], ["100", "0"]),
        ({"saalunamaria_11_901_soma.py": 100}, {}, ["10.00", "0.00"], ["100", "0"]),
        ({"teama_11_901_soma.py": 100}, {}, ["10.00", ""], ["100", ""]),
        ({"teama_11_901_soma.py": 100}, {"mapping": "students: {teama: [dois]}"}, ["10.00"] * 2, ["100"] * 2),
        ({"teama_11_901_soma.py": 100}, {"mapping": "students: {teama: [11]}"}, ["10.00", "0.00"], ["100", "0"]),
        ({"saaluna_11_901_soma.py": 100}, {"sheet": gradebook("N/A")}, ["10.00", "N/A"], ["100", ""]),
        ({"saaluna_11_901_soma.py": 100}, {"sheet": gradebook("7.00")}, ["10.00", "7.00"], ["100", ""]),
        ({"doisaluno_12_901_soma.py": 0}, {"sheet": gradebook("EX")}, ["0.00", "EX"], ["0", ""]),
        ({"saaluna_11_901_soma.py": 100}, {"sheet": gradebook(points="")}, ["", ""], ["100", "0"]),
        ({"saaluna_11_901_soma.py": 50}, {"sheet": gradebook(points=""), "policy": "scale: 4"}, ["2.00", "0.00"], ["2", "0"]),
        ({"saaluna_11_901_soma.py": 100}, {"policy": DEADLINE}, ["10.00", "0.00"], ["100", "0"]),
        ({"saaluna_LATE_11_901_soma.py": 100}, {"policy": "late: {penalty: 20}"}, ["8.00", "0.00"], ["80", "0"]),
        ({"saaluna_LATE_11_901_soma.py": 100}, {"policy": DEADLINE}, ["", "0.00"], ["", "0"]),
        ({"saaluna_LATE_11_901_soma.py": 100}, {"policy": "late: {deadline: 2020-11-30, per_day: 10}"}, ["9.00", "0.00"], ["90", "0"]),
        ({"saaluna_LATE_11_901_soma.py": 100}, {"policy": "late: {deadline: 2020-12-02, penalty: 20}"}, ["10.00", "0.00"], ["100", "0"]),
    ],
)  # fmt: skip
def test_canvas(files, given, cells, own):
    graded(files, **{"sheet": gradebook(), **given})
    assert (column("canvas.csv", "HW (77)"), column("grades.csv", "total")) == (cells, own)


def test_canvas_s_totals_in_another_language_are_no_assignment():
    sheet = gradebook().replace("Current Score", "Nota atual").replace("read only", "só leitura")
    graded({"saaluna_11_901_soma.py": 100}, sheet=sheet)
    assert column("canvas.csv", "HW (77)") == ["10.00", "0.00"]


def test_anonymous_work_gives_nobody_in_the_gradebook_a_zero():
    book = graded({"anon_aB3xZ_901_soma.py": 100}, sheet=gradebook())
    assert (column("canvas.csv", "HW (77)"), [*totals(book).values()]) == (
        ["", ""],
        [None, None, 100],
    )


def test_a_student_whose_only_file_is_ignored_gets_0():
    files, sheet = {ANA.replace(".py", ".pdf"): 0}, worksheet((1, "Aluna Um", SENT))
    assert totals(graded(files, sheet=sheet)) == {"Aluna Um": None}
    mapping = f"files: {{{next(iter(files))}: ignore}}"
    assert totals(graded(files, sheet=sheet, mapping=mapping)) == {"Aluna Um": 0}


def test_canvas_s_split_names():
    sheet = table(
        ["LastName", "FirstName", "ID", "HW (77)"],
        ["    Points Possible", "", "", "10"],
        ["Sá", "Aluna", "11", ""],
        ["Student", "Test", "13", ""],
    )
    assert totals(graded({"saaluna_11_901_soma.py": 100}, sheet=sheet)) == {"Aluna Sá": 100}
    assert column("canvas.csv", "HW (77)") == ["10.00", ""]
