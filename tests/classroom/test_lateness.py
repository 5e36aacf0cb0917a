"""When work was handed in, by a worksheet or a zip, and what that costs."""

import time
from datetime import datetime

import pytest
from graded_downloads import (
    ANA,
    DEADLINE,
    SENT,
    column,
    graded,
    on,
    reasons,
    table,
    totals,
    worksheet,
)

from grader.grading.sheets.moodle_status import moment

EXTENDED = f"Extension granted until: {on(15, '11:59 PM')}"


@pytest.mark.parametrize(
    ("row", "policy", "total"),
    [
        ((SENT, on(14, "11:59 PM")), DEADLINE, 100),
        ((SENT, on(15, "12:00 AM")), DEADLINE, 90),
        ((SENT, on(15, "9:00 p.m.")), DEADLINE, 90),
        ((SENT, on(20), on(21, "11:59 PM")), DEADLINE, 100),
        ((SENT, on(23), on(21, "11:59 PM")), DEADLINE, 80),
        ((SENT, on(20), "21/09/2020"), DEADLINE, 100),
        ((SENT, on(14), on(10)), DEADLINE, 100),
        ((f"{SENT} - 4 days 21 hours late - {EXTENDED}", on(20)), DEADLINE, 50),
        ((f"{SENT} - {EXTENDED} -  - ", on(15)), DEADLINE, 100),
        ((f"{SENT} - Extension granted until: soon", on(20)), DEADLINE, 100),
        ((f"{SENT} - 1 day 2 hours late - Extension granted until: soon", on(20)), DEADLINE, 80),
        ((f"{SENT} - 3 days late", on(13)), DEADLINE, 100),
        ((f"{SENT} - 2 days 1 hour late", on(13)), "late: {per_day: 10}", 70),
        (("Enviado para avaliação - 3 dias 2 horas atrasado", on(13)), "late: {per_day: 10}", 60),
        (("Submetido para avaliação - '20 minutos 2 segundos' atrasado", on(13)), "late: {per_day: 10}", 90),
        (("Submetido para avaliação - Prazo prolongado até domingo, 20 de setembro de 2020 às 21:00", on(20)), DEADLINE, 100),
        (("Enviado para avaliação - Prorrogação concedida até: sábado, 19 set. 2020, 23:59", on(20)), DEADLINE, 90),
        ((SENT, "01/09/2020 21:00"), DEADLINE, None),
        ((SENT, "01/09/2020 21:00"), "", 100),
        ((SENT, on(20)), DEADLINE + "overrides: {1: {extra_time: 4 days}}", 80),
        ((SENT, on(15, "1:20 AM")), DEADLINE + "overrides: {1: {extra_time: 1 h 30 min}}", 100),
        ((SENT, on(20)), DEADLINE + "overrides: {1: {deadline: 2020-09-19}}", 90),
        ((SENT, "-"), DEADLINE + "overrides: {1: {days_late: 2}}", 80),
        (("Draft (not submitted)", on(13)), "", None),
        (("Rascunho (não enviado)", on(13)), "", None),
        (("Trabalho em curso (não submetido)", on(13)), "", None),
        (("Draft (not submitted)", on(13)), "overrides: {1: {accept: true}}", 100),
        (("Draft (not submitted)", on(20)), DEADLINE + "overrides: {1: {accept: True, late: FALSE}}", 100),
        (("Reopened", on(13)), "", None),
        (("No submission", "-"), "", 100),
        (("No submission - Assignment is overdue by: 1 day", "-"), "late: {penalty: 20}", 80),
    ],
)  # fmt: skip
def test_what_moodle_says_of_a_submission(row, policy, total):
    book = graded({ANA: 100}, sheet=worksheet((1, "Aluna Um", *row)), policy=policy)
    assert totals(book) == {"Aluna Um": total}
    assert column("moodle.csv", "Grade") == ["" if total is None else f"{total}.00"]


@pytest.mark.parametrize(
    ("status", "total"),
    [
        *((status, 0) for status in ("No submission", "Nenhum envio", "Não submetido", "")),
        ("No submission - Assignment is overdue by: 3 days", 0),
        ("Not submitted", 0),
        (f"No submission - {EXTENDED}", 0),
        (f"No submission - {EXTENDED.replace('2020', '2999')}", None),
        *((status, None) for status in (SENT, "Enviado para avaliação", "Reaberta", "Rascunho")),
    ],
)
def test_only_one_who_submitted_nothing_gets_0_for_being_absent(status, total):
    book = graded({ANA: 100}, sheet=worksheet((1, "Aluna Um", SENT), (2, "Aluno Dois", status)))
    assert totals(book) == {"Aluna Um": 100, "Aluno Dois": total}
    assert column("grades.csv", "total") == ["100", "" if total is None else "0"]


def test_the_due_date_that_everyone_has_yields_to_the_teacher_s_deadline():
    names = {1: "Um", 2: "Dois", 3: "Três"}
    files = {f"{name}_{n}_assignsubmission_file/soma.py": 100 for n, name in names.items()}
    sheet = worksheet(*((n, name, SENT, on(16), on(25 if n == 3 else 17)) for n, name in names.items()))  # fmt: skip
    assert totals(graded(files, sheet=sheet, policy=DEADLINE)) == {
        "Um": 80,
        "Dois": 80,
        "Três": 100,
    }


@pytest.mark.parametrize(
    ("text", "clock"),
    [
        ("Friday, 1 March 2030, 11:05 PM", (23, 5)),
        ("Friday, March 1, 2030, 12:05 AM", (0, 5)),
        ("sexta-feira, 1 mar. 2030, 23:05", (23, 5)),
        ("sexta-feira, 1 de março de 2030 às 08:00", (8, 0)),
        ("01/03/2030 23:05", None),
    ],
)
def test_moodle_s_dates(text, clock):
    assert moment(text) == (clock and datetime(2030, 3, 1, *clock))


def test_portugal_s_worksheet_gains_the_column_that_an_upload_needs():
    sheet = table(
        ["Identificador", "Nome completo", "Estado", "Nota", "Nota Máxima", "Última atualização (submissão)"],
        ["Participante 1", "Aluna Um", "Submetido para avaliação", "", "20,00", "domingo, 20 de setembro de 2020 às 21:00"],
    )  # fmt: skip
    graded({ANA: 100}, sheet=sheet, policy=DEADLINE)
    assert column("moodle.csv", "Nota") == ["8,00"]
    assert column("moodle.csv", "Última atualização (avaliação)") == ["-"]


@pytest.fixture
def machine_zone(monkeypatch):
    def set_to(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield set_to
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("zone", "deadline", "sent", "total"),
    [
        ("America/New_York", "2020-10-31 23:59", on(1, "11:30 PM", "November"), 90),
        ("America/New_York", "2020-03-07 23:59", on(9, "12:30 AM", "March"), 80),
        ("UTC", "2020-10-31 23:59 America/New_York", on(1, "11:30 PM", "November"), 90),
        ("UTC", "2020-09-20 23:59 -03:00", on(21, "2:00 AM"), 90),
        ("America/Manaus", "2020-09-20 America/Sao_Paulo", on(20, "11:30 PM"), 100),
    ],
)
def test_days_are_calendar_days_in_the_deadline_s_zone(machine_zone, zone, deadline, sent, total):
    machine_zone(zone)
    policy = f"late: {{deadline: '{deadline}', per_day: 10}}"
    book = graded({ANA: 100}, sheet=worksheet((1, "Aluna Um", SENT, sent)), policy=policy)
    assert totals(book) == {"Aluna Um": total}


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        ([(14, 23, 51), (14, 23, 53), (14, 23, 55), (14, 23, 58), (17, 20, 0)], [100] * 4 + [70]),
        ([(14, 23, 0)] * 5, [100] * 5),
        ([(18, 9, 0)] * 5, [None] * 5),
        ([(18, 9, 0)] * 4 + [(12, 9, 0)], [None] * 4 + [100]),
        ([(18, 9, 0)] * 3 + [(19, 9, 0)] * 3 + [(16, 9, 0)], [None] * 6 + [80]),
        ([(18, 9, 12 * n) for n in range(5)], [None] * 5),
        ([(14, 23, 0), *((15, 0, 12 * n) for n in range(5))], [100] + [90] * 5),
        ([(day, 9, 0) for day in range(13, 18)], [100, 100, 90, 80, 70]),
    ],
)
def test_a_date_that_may_be_the_zip_s_own_penalises_nobody(dates, expected):
    files = [f"aluno{n}/soma.py" for n in range(len(dates))]
    dated = {name: (2020, 9, *date, 0) for name, date in zip(files, dates, strict=True)}
    book = graded(dict.fromkeys(files, 100), dates=dated, policy=DEADLINE)
    assert [*totals(book).values()] == expected


def test_the_worksheet_s_times_hold_although_the_whole_class_is_late():
    files = {f"A{n}_{n}_assignsubmission_file/soma.py": (2020, 9, 16, n, 0, 0) for n in (1, 2, 3)}
    sheet = worksheet(*((n, f"A{n}", SENT, on(16, f"{n}:00 AM")) for n in (1, 2, 3)))
    book = graded(dict.fromkeys(files, 100), dates=files, sheet=sheet, policy=DEADLINE)
    assert [*totals(book).values()] == [80] * 3


def test_an_overridden_total_leaves_nothing_to_settle():
    book = graded({"ana/soma.pdf": 0, "bia/soma.py": 9}, policy="overrides: {ana: {total: 70}}")
    assert (totals(book), reasons(book)) == ({"ana": 70, "bia": 9}, "")


def test_an_unknown_time_holds_back_only_what_it_could_change():
    files = {"ana/soma.py": 100, "bia/soma.py": 0}
    book = graded(files, policy=DEADLINE)
    assert (totals(book), "--gradebook" in reasons(book)) == ({"ana": None, "bia": 0}, True)
    assert totals(graded(files, policy=DEADLINE.replace("2020", "2021")))["ana"] == 100
