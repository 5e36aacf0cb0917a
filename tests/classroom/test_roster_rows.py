"""What a roster says besides names and ids."""

import io
from pathlib import Path

import openpyxl
import pytest

from grader.classroom.intake.roster import read_roster, read_rows
from support import write

NAMES = "João da Conceição", "Antônio Sá", "Érica Gonçalves", "Lúcia Brandão", "Inês Araújo"


def rows(content, name="a.csv"):
    found = read_rows(write(name, content))
    return [(row.person.name, row.class_name) for row in found if row.is_student]


@pytest.mark.parametrize("encoding", ["cp850", "cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("header", ["Nome;Matrícula", ""])
def test_accents_survive_each_of_excel_s_kinds_of_csv(encoding, header):
    lines = [header, *(f"{name};{n}" if header else name for n, name in enumerate(NAMES))]
    assert [name for name, _ in rows("\r\n".join(lines).encode(encoding))] == [*NAMES]


def test_a_class_comes_from_a_column_a_title_or_a_row_between_students():
    assert rows("nome,turma\nAna,A\nBia,B\n") == [("Ana", "A"), ("Bia", "B")]
    text = "Algoritmos - Turma: T1;\nnome;ra\nAna;1\nTurma T2;\nnome;ra\nBia;2\n"
    assert rows(text) == [("Ana", "T1"), ("Bia", "T2")]


@pytest.mark.parametrize(
    ("titles", "classes"), [(["1A", "1B"], ["1A", "1B"]), (["Planilha1", "Sheet2"], ["", ""]), (["Alunos"], [""])]
)  # fmt: skip
def test_each_of_several_named_sheets_is_a_class(titles, classes):
    book = openpyxl.Workbook(write_only=True)
    for title in titles:
        sheet = book.create_sheet(title)
        for row in (["Nome"], [f"Aluna {title}"]):
            sheet.append(row)
    book.save(data := io.BytesIO())
    assert [each for _, each in rows(data.getvalue(), "a.xlsx")] == classes


def test_lines_to_sign_are_no_students_but_a_name_that_starts_alike_is():
    footers = "Assinatura do professor;\nProf. Exemplo;\n;Data: __/__/2030\nTotal de alunos: 3;\nAssinatura;______\n"  # fmt: skip
    text = f"nome;ra\nAssis Exemplo;\nPage Exemplo;2\nDatan Exemplo;3\n{footers}"
    expected = ["Assis Exemplo", "Page Exemplo", "Datan Exemplo"]
    assert [name for name, _ in rows(text)] == expected
    assert [each.name for each in read_roster(Path("a.csv"))] == expected


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Turma 3º Ano B;", "3º Ano B"),
        ("Turma:;3º B", "3º B"),
        ("Turma A, 2030;", "A"),
        ("Disciplina: Algoritmos Turma: 02 Professor: Fulano;", "02"),
        ("Turma: A - Algoritmos;", "A"),
        ("Class list;", ""),
    ],
)
def test_a_title_gives_the_whole_name_of_its_class_and_no_more(title, name):
    assert rows(f"{title}\nnome;ra\nAna;1\n") == [("Ana", name)]
