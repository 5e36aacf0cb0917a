"""The teacher's own Moodle worksheet or Canvas gradebook."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.grading.sheets.tables import Table, as_id, cell, heading, read_tables
from grader.grading.students import Lms
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern

EXCUSED, NOT_ASSIGNED = "EX", "N/A"  # Canvas writes these in every language.
_IDENTIFIER = ("identifier", "identificador")
_FULL_NAME = ("full name", "nome completo")
_GRADE = ("grade", "nota", "avaliacao")
_MAXIMUM = ("maximum grade", "nota maxima")
_STATUS = ("status", "estado", "situacao")
_GROUP = ("group", "grupo")
_DUE = ("due date", "data de entrega", "data limite para submeter trabalhos", "data limite")
_MODIFIED = (
    *("last modified submission", "ultima modificacao envio", "ultima modificacao submissao"),
    "ultima atualizacao submissao",
)
_GRADED_EN, _GRADED_BR, _GRADED_PT = (
    "Last modified (grade)",
    "Última modificação (nota)",
    "Última atualização (avaliação)",
)
_FEEDBACK = ("feedback comments", "comentarios de feedback", "comentario de feedback")
_PASTED = ("online text", "texto online")
_STUDENT = ("student", "student name", "aluno", "estudante")
_LAST_NAME, _FIRST_NAME = "lastname", "firstname"
_POINTS = ("points possible", "pontos possiveis")
_SCHOOL_ID = ("id number", "numero de identificacao", "sis user id", "matricula")
_ALIASES = (
    *("email address", "endereco de email", "username", "identificacao de usuario"),
    *("nome de utilizador", "sis login id", *_SCHOOL_ID),
)
_KNOWN = (*_IDENTIFIER, *_FULL_NAME, *_GRADE, *_MAXIMUM, *_STUDENT, *_ALIASES, _LAST_NAME, "id")
_TEST_STUDENT = ("student test", "test student", "aluno testar", "testar aluno")
_CANVAS_TOTAL = lazy_pattern(r"(Current|Final|Override) (Score|Points|Grade) \(\d+\)$", re.I)


class LmsRow(Struct, frozen=True, kw_only=True):
    """A student's row."""

    row: int
    id: str
    name: str
    school_id: str
    aliases: tuple[str, ...]  # Their e-mail address, login and the school's id.
    maximum: float | None
    grade: str  # What its cell holds now.
    # Moodle's cells, as text.
    status: str = ""
    modified: str = ""
    due: str = ""
    group: str = ""

    @property
    def has_points(self) -> bool:
        return self.grade not in ("", "-") and _number(self.grade) != 0


class LmsSheet(Struct, frozen=True, kw_only=True):
    """An LMS's sheet, with the places of what we read and fill in."""

    lms: Lms
    table: Table
    entries: tuple[LmsRow, ...]
    grade: int  # The column to fill in.
    typed: tuple[int | None, ...]  # The columns whose text a student chooses.
    decimal_comma: bool
    feedback: int | None = None  # Moodle's column of comments.
    missing_heading: str = ""  # Of a column that an upload needs, if the sheet lacks it.

    @property
    def title(self) -> str:
        return cell(self.table.rows[self.table.header], self.grade)

    def is_called(self, title: str) -> bool:
        """Whether the assignment has this title, whatever its case, accents and Canvas's id."""
        return bool(title) and heading(re.sub(r"\(\d+\)$", "", self.title)) == heading(title)


def read_lms_sheet(path: Path) -> LmsSheet:
    """Read a sheet that is for one assignment."""
    return sheet_for(path, read_assignments(path), "")


def sheet_for(path: Path, sheets: Sequence[LmsSheet], title: str) -> LmsSheet:
    """Choose a file's only assignment, or else the one that has this title."""
    found = [each for each in sheets if not sheets[1:] or each.is_called(title)]
    if len(found) != 1:
        raise InputError(
            msg(
                "{path} has several assignments: {names}. Delete the columns of all but the one "
                "to fill in. Canvas keeps the grades of those that an import leaves out.",
                path=path,
                names=", ".join(each.title for each in sheets),
            )
        )
    return found[0]


def read_assignments(path: Path) -> list[LmsSheet]:
    """Read a sheet once for each of its assignments. A Moodle worksheet has only one."""
    tables = read_tables(path, _KNOWN, lambda top: _is_moodle(top) or _is_canvas(top))
    if not tables:
        raise InputError(
            msg(
                "{path} is neither a Moodle grading worksheet (with Identifier and Grade) nor a "
                "Canvas gradebook (with Student and ID). Download it again, in English or "
                "Portuguese. Give a plain list of students as the roster.",
                path=path,
            )
        )
    table = tables[0]
    sheets = [_moodle(path, table)] if _is_moodle(set(table.headings)) else _canvas(path, table)
    if not sheets[0].entries:
        raise InputError(
            msg("{path} lists no student. Check that it is the right file.", path=path)
        )
    return sheets


def _is_moodle(headings: set[str]) -> bool:
    return not headings.isdisjoint(_IDENTIFIER) and not headings.isdisjoint(_GRADE)


def _is_canvas(headings: set[str]) -> bool:
    return "id" in headings and not headings.isdisjoint((*_STUDENT, _LAST_NAME))


def _moodle(path: Path, table: Table) -> LmsSheet:
    identifier, name, grade, maximum, status, modified, pasted = map(
        table.column, (_IDENTIFIER, _FULL_NAME, _GRADE, _MAXIMUM, _STATUS, _MODIFIED, _PASTED)
    )
    due, group, school_id = map(table.column, (_DUE, _GROUP, _SCHOOL_ID))
    assert grade is not None
    aliases, entries = _alias_columns(table), []
    for number, row in _body(table):
        if not (found := re.fullmatch(r"\D*(\d+)", cell(row, identifier))):
            continue
        if not (most := _number(cell(row, maximum))):
            raise InputError(
                msg(
                    "{path}, row {row}: there is no maximum grade. In Moodle, set the assignment "
                    "to be graded in points, and download the worksheet again.",
                    path=path,
                    row=number + 1,
                )
            )
        entries.append(
            LmsRow(
                row=number,
                id=found[1],
                name=cell(row, name) or cell(row, identifier),
                aliases=_aliases(row, aliases),
                school_id=as_id(cell(row, school_id)),
                maximum=most,
                grade=cell(row, grade),
                due=cell(row, due),
                group=cell(row, group),
                status=cell(row, status),
                modified=cell(row, modified),
            )
        )
    numbers = [cell(table.rows[each.row], at) for each in entries for at in (maximum, grade)]
    return LmsSheet(
        lms=Lms.MOODLE,
        table=table,
        entries=tuple(entries),
        grade=grade,
        typed=(name, pasted),
        feedback=table.column(_FEEDBACK),
        decimal_comma=_has_decimal_comma(numbers, "grade" not in table.headings),
        missing_heading=_missing_heading(table.headings),
    )


def _missing_heading(headings: list[str]) -> str:
    # The wording of the Portuguese packs has varied, so any second date of that kind will do.
    dates = (name for name in headings if name.startswith(("last modified", "ultima ")))
    if any(name not in _MODIFIED for name in dates):
        return ""
    return _GRADED_EN if "grade" in headings else _GRADED_PT if "estado" in headings else _GRADED_BR


def _canvas(path: Path, table: Table) -> list[LmsSheet]:
    tops = (row for _, row in _body(table) if not cell(row, table.column(["id"])))
    points = next((row for row in tops if any(heading(text) in _POINTS for text in row)), [])
    columns = _assignments(path, table.rows[table.header], points)
    return [_canvas_assignment(table, points, column) for column in columns]


def _canvas_assignment(table: Table, points: list[str], grade: int) -> LmsSheet:
    name, first_name, identifier, school_id = map(
        table.column, ((*_STUDENT, _LAST_NAME), [_FIRST_NAME], ["id"], _SCHOOL_ID)
    )
    aliases, entries = _alias_columns(table), []
    for number, row in _body(table):
        own = as_id(cell(row, identifier))
        turned = reversed(cell(row, name).split(", ", 1))
        whole = " ".join([cell(row, first_name), *turned]).strip()
        if own.isdigit() and heading(whole) not in _TEST_STUDENT:
            entries.append(
                LmsRow(
                    row=number,
                    id=own,
                    name=whole,
                    school_id=as_id(cell(row, school_id)),
                    aliases=_aliases(row, aliases),
                    maximum=_number(cell(points, grade)),
                    grade=cell(row, grade).upper(),
                )
            )
    numbers = [cell(row, grade) for _, row in _body(table)]
    return LmsSheet(
        lms=Lms.CANVAS,
        table=table,
        entries=tuple(entries),
        grade=grade,
        typed=(name, first_name),
        decimal_comma=_has_decimal_comma(numbers, table.delimiter == ";"),
    )


def _assignments(path: Path, header: list[str], points: list[str]) -> list[int]:
    """Find the assignments' columns.

    A grading period's totals, such as `Current Score (2030)`, end as an assignment's name does, but
    have no Points Possible, or have `(read only)` there, in any language."""

    def is_total(at: int) -> bool:
        most = cell(points, at)
        return most.startswith("(") or (not most and bool(_CANVAS_TOTAL.search(cell(header, at))))

    found = [
        at
        for at in range(len(header))
        if re.search(r"\(\d+\)$", cell(header, at)) and not is_total(at)
    ]
    if not found:
        raise InputError(
            msg(
                "{path} has no assignment's column, such as 'Homework (123)'. Publish the "
                "assignment in Canvas, and export the gradebook again.",
                path=path,
            )
        )
    return found


def _body(table: Table) -> list[tuple[int, list[str]]]:
    return list(enumerate(table.rows))[table.header + 1 :]


def _alias_columns(table: Table) -> list[int]:
    return [at for at, name in enumerate(table.headings) if name in _ALIASES]


def _aliases(row: list[str], columns: list[int]) -> tuple[str, ...]:
    return tuple(filter(None, (as_id(cell(row, at)) for at in columns)))


def _number(text: str) -> float | None:
    found = re.fullmatch(r"(\d{1,3}(?:[., ]\d{3})+(?=[.,])|\d{1,12})(?:[.,](\d+))?", text, re.ASCII)
    return float(f"{re.sub('[., ]', '', found[1])}.{found[2] or 0}") if found else None


def _has_decimal_comma(numbers: list[str], otherwise: bool) -> bool:
    marks = (found[1] for text in numbers if (found := re.search(r"\d([.,])\d+$", text)))
    return next(marks, "," if otherwise else ".") == ","
