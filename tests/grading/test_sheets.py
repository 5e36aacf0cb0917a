from pathlib import Path

import openpyxl
import pytest

from grader.grading.attempts import Attempt, Origin
from grader.grading.doubts import SkippedFile
from grader.grading.gradebook import Column, Gradebook, Mark, Override, Row
from grader.grading.sheets.lms import read_lms_sheet
from grader.grading.sheets.writing import write_sheets
from grader.grading.students import Lms, Student
from grader.model.errors import InputError
from grader.model.messages import verbatim
from grader.model.results import Verdict
from support import Warnings, write


def pdf(student):
    return SkippedFile(path="=a.pdf", student=student, why=verbatim("A PDF."), unsettled=True)


def row(number, name, points, lms, *, tried=True, kept=1.0, override=None, skipped=()):
    origin = Origin(path="a.c", name="a.c")
    attempt = Attempt(student=name, problem="estojo", origin=origin, key="", language="c", verdict=Verdict.AC, score=100, groups=(), worker="", kept=kept, late=kept < 1, counts=True)  # fmt: skip
    why = (verbatim("Why."),) if points is None else ()
    return Row(
        student=Student(key=name, name=name, id=str(number), lms=lms),
        marks=(Mark(points=points, attempts=(attempt,) * tried, override=override, withheld=why),),
        total=points,
        skipped=skipped,
    )


def written(lms=None, sheet=None):
    rows = (
        row(1, "Ana Sá", 62.25, lms, kept=0.8),
        row(2, "=1+1", 100, lms, override=Override(100, "Recurso")),
        row(3, "Caio", None, lms),
        row(4, "Davi", None, lms, tried=False, skipped=(pdf("Davi"),)),
        row(5, "Eva", 0, lms, tried=False),
    )
    column = Column(name="estojo", title="Estojo")
    book = Gradebook(columns=(column,), rows=rows, max_total=100, skipped=(pdf("Davi"),), result_of=None, texts_of=None)  # fmt: skip
    warnings = Warnings()
    return write_sheets(
        book, Path("out"), sheet and write("own.csv", sheet), warnings
    ), warnings.said


def test_grades_csv():
    [plain, _], _ = written()
    assert plain.read_bytes().decode() == (
        "student,id,estojo,total\nAna Sá,1,62.25,62.25\n'=1+1,2,100,100\nCaio,3,,\nDavi,4,,\nEva,5,0,0\n"
    )


def test_the_workbook():
    [_, path], _ = written()
    grades, files = openpyxl.load_workbook(path).worksheets
    assert list(grades.values)[1:] == [
        ("Ana Sá", "1", 62.25, 62.25, "estojo: late, 20% off"),
        ("=1+1", "2", 100, 100, "estojo: set by the teacher (Recurso)"),
        ("Caio", "3", None, None, "estojo: ungraded. Why."),
        ("Davi", "4", None, None, "estojo: ungraded. Why."),
        ("Eva", "5", 0, 0, "handed in nothing"),
    ]
    assert (grades["A3"].data_type, files["B2"].data_type, files["B2"].value) == (
        "s",
        "s",
        "=a.pdf",
    )


PORTUGUESE = (
    "Identificador;Nome completo;Nota;Nota máxima;Última modificação (nota)\r\n"
    'Participante1;Ana Sá;{};10,00;"- bom;\nmesmo"\r\n'
    "Participante 2;{}=1+1;{};10,00;\r\n"
    "Participante3;Caio;;10,00;-\r\nParticipante4;Davi;;10,00;\r\nParticipante5;Eva;{};10,00;\r\n"
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_moodle_s_worksheet_changes_only_in_its_grades(encoding):
    paths, warnings = written(Lms.MOODLE, PORTUGUESE.format("", "", "", "").encode(encoding))
    assert paths[2] == Path("out/moodle.csv")
    assert paths[2].read_bytes() == PORTUGUESE.format("6,23", "'", "10,00", "0,00").encode(encoding)
    assert [warning.split(": ")[-1] for warning in warnings] == ["Caio, Davi."]


def test_canvas_s_gradebook():
    sheet = (
        "Student,ID,Section,Lista 1 (77),Current Score\n,,,Manual Posting,\n"
        '    Points Possible,,,20.00,(read only)\n"Sá, Ana",1,A,{},5\nEva,5,A,EX,\n'
    )
    paths, warnings = written(Lms.CANVAS, sheet.format(""))
    assert (paths[2].name, paths[2].read_text()) == ("canvas.csv", sheet.format("12.45"))
    assert warnings[-1] == "canvas.csv: there is no row for: =1+1, Caio, Davi."


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("", "neither a Moodle"),
        ("nome,id\nAna,1\n", "neither a Moodle"),
        ("Identifier,Grade,Maximum Grade\n", "lists no student"),
        ("Identifier,Grade,Scale\nParticipant 1,,A\n", "row 2: there is no maximum"),
        ("Student,ID,Section\nAna,1,A\n", "no assignment's column"),
        ("Student,ID,A (1),B (2)\nAna,1,,\n", r"A \(1\), B \(2\). Delete the columns"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_is_refused(sheet, cause):
    with pytest.raises(InputError, match=cause):
        read_lms_sheet(write("own.csv", sheet))
