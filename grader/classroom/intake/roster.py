"""Reads the roster, which is the teacher's list of the class."""

import re
from collections import Counter
from pathlib import Path

from msgspec import Struct

from grader.grading.sheets.tables import Table, as_id, cell, heading, open_quote, read_tables
from grader.grading.students import Lms
from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.storage.files import read_capped
from grader.storage.text import decoded_list, tidied

_WHO = ("aluno", "aluno a", "aluna", "estudante", "discente", "participante", "competidor")
_FULL = (
    *("nome completo", "full name", "student name", "nome do a aluno a"),
    *(f"nome {of}{who}" for who in _WHO for of in ("do ", "")),
)
_GIVEN = ("first name", "firstname", "given name", "primeiro nome")
_FIRST = (*_GIVEN, "nome", "name", "nomes", "names")
_LAST = ("last name", "lastname", "surname", "family name", "sobrenome", "ultimo nome", "apelido")
_PERSON = (*_WHO, "student", "alunos", "estudantes", "students")
_IDS = (
    *("matricula", "numero de matricula", "no de matricula", "no matricula", "n matricula", "matr"),
    *("ra", "r a", "nusp", "no usp", "n usp", "numero usp", "dre", "cartao", "student id"),
    *("id number", "numero de identificacao", "student number", "sis user id", "inscricao", "id"),
    *("numero de aluno", "numero mecanografico", "sid", "org defined id", "codigo", "registro"),
)
_LOGINS = (
    *("email", "email address", "endereco de email", "login", "username", "usuario", "github"),
    *("github username", "sis login id", "nome de usuario", "nome de utilizador", "user name"),
    *("identificacao de usuario", "endereco de correio eletronico", "andrew id", "netid"),
)
_NAMES = (*_FULL, *_FIRST, *_PERSON)
_CLASSES = ("turma", "turmas", "class", "classe", "section", "secao", "turma do aluno")
# A class's name, such as `3º A`, runs to a separator or to the next label, such as `Professor:`.
_CLASS_TITLE = lazy_pattern(
    r"(?:^|[-\u2013|/,] |: \S+ )(?:turma|class|section)\b(?! (?:list|roster)\b)\s*(?::[ |]*|-\s*)?"
    r"([^\s|,;]+(?: (?![-\u2013/] |\S*:)[^\s|,;]+)*)",
    re.I,
)
_UNNAMED_SHEET = lazy_pattern(r"(planilha|plan|folha|sheet|pagina|hoja|table|tabela) ?\d*")
# Lines under a printed list, for somebody to sign or fill in.
_SIGNING = re.compile(
    r"(assinaturas?|ass|visto|rubrica|signature|signed|prof|profa|professora?|docente|teacher"
    r"|instructor|coordenadora?|coordenacao|secretaria|diretora?|data|date|local e data|obs"
    r"|observac(ao|oes)|notes?|legenda|emitido|gerado|impresso|pagina|page)\b.*"
)
_FOOTER = re.compile(
    r"(total|media|average|points possible|pontos possiveis)( (de|geral|of|\d)\b.*| \d+)?"
)


class Person(Struct, frozen=True, kw_only=True):
    """One row of a roster, or of an LMS's sheet."""

    name: str
    id: str = ""  # the LMS's if there is an `lms`, else the school's
    aliases: tuple[str, ...] = ()  # other ids, and logins
    lms: Lms | None = None
    school_id: str = ""  # given only with `lms`
    group: str = ""  # their team


class RosterRow(Struct, frozen=True):
    """A row of a roster that has something in its column of names or of ids."""

    person: Person
    class_name: str = ""
    is_student: bool = True  # False for a total, or a line to sign.
    sheet: int = 0


def read_roster(path: Path) -> list[Person]:
    """List the students, each once, however many sheets have them."""
    people: dict[object, Person] = {}
    seen = Counter[tuple[int, Person]]()
    for row in (row for row in read_rows(path) if row.is_student):
        # With nothing to tell them by, two rows of one name in one sheet are two people.
        seen[place := (row.sheet, person := row.person)] += 1
        key = (heading(person.name), person.id or person.aliases or seen[place])
        people.setdefault(key, person)
    return list(people.values())


def read_rows(path: Path) -> list[RosterRow]:
    """List every row. Its class comes from its column, a title above it, or its sheet's name."""
    known = (*_NAMES, *_LAST, *_IDS, *_LOGINS, *_CLASSES)
    tables = read_tables(path, known, lambda top: not top.isdisjoint(_NAMES), decoded_list)
    if not tables:
        return _bare_names(path)
    rows = []
    for number, table in enumerate(tables):
        is_named = tables[1:] and not _UNNAMED_SHEET.fullmatch(heading(table.title))
        rows += _rows(path, table, number, table.title if is_named else "")
    if not any(row.is_student for row in rows):
        raise InputError(
            msg("{path} lists no student. Check that it is the right file.", path=path)
        )
    return rows


def _rows(path: Path, table: Table, sheet: int, class_name: str) -> list[RosterRow]:
    full, first, last = map(table.column, (_FULL, _FIRST, _LAST))
    if full is not None or first is None:
        first, last = (full if full is not None else table.column(_PERSON)), None
    number, classes = table.column(_IDS), table.column(_CLASSES)
    for row in table.rows[: table.header]:
        class_name = class_name or _class_in(row)
    others = [at for at, name in enumerate(table.headings) if name in (*_IDS, *_LOGINS)]
    rows = []
    for line, row in enumerate(table.rows[table.header + 1 :], table.header + 2):
        name, own = f"{cell(row, first)} {cell(row, last)}".strip(), as_id(cell(row, number))
        if re.fullmatch(r"\d[.,]\d+E\+\d+", own):
            raise InputError(
                msg(
                    "{path}, row {row}: the spreadsheet cut an id down to {found}. Format the "
                    "column as text, and save it again.",
                    path=path,
                    row=line,
                    found=own,
                )
            )
        raw = (row[at] for at in (first, last, number) if at is not None and at < len(row))
        if any(re.search(r"[\r\n]", text) and table.delimiter in text for text in raw):
            raise open_quote(path, line)
        has_id = any(map(str.isdigit, own)) and not _is_footer(own)
        if not (has_id and name) and _CLASS_TITLE.match(name or own):
            class_name = _class_in([name or own])
        elif (heading(name) or own.isdigit()) and heading(cell(row, first)) not in _NAMES:
            aliases = filter(None, (as_id(cell(row, at)) for at in others))
            person = Person(name=name or own, id=own, aliases=tuple(aliases))
            is_total = any(_FOOTER.fullmatch(heading(text)) for text in (name, own))
            is_student = not is_total and (has_id or not (_is_footer(name) or _is_footer(own)))
            rows.append(RosterRow(person, cell(row, classes) or class_name, is_student, sheet))
    return rows


def _is_footer(text: str) -> bool:
    return any(each.fullmatch(heading(text)) for each in (_FOOTER, _SIGNING))


def _class_in(title: list[str]) -> str:
    """Find the class in a title row such as `Algoritmos - Turma: A`."""
    found = _CLASS_TITLE.search(" | ".join(filter(None, (cell([each], 0) for each in title))))
    return found[1] if found else ""


def _bare_names(path: Path) -> list[RosterRow]:
    text = tidied(decoded_list(read_capped(path, 32 * MIB))[0])
    if not text.strip() or re.search(r"[\d,;:\t|\0]", text):
        raise InputError(
            msg(
                "{path} has no column of names. Put 'name' above the names, and 'id' above the "
                "ids if there are any.",
                path=path,
            )
        )
    names = (name for line in text.splitlines() if heading(name := cell([line], 0)))
    return [RosterRow(Person(name=name), is_student=not _is_footer(name)) for name in names]
