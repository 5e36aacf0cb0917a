"""Finds the names that were taken for a student, but are not one."""

import re
from contextlib import suppress

from msgspec import structs

from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.identities.common import (
    ATTEMPT,
    GENERIC_NAME,
    VERSION,
    grouped,
    is_listed,
    renamed,
    student_of,
    unassigned,
)
from grader.classroom.intake.kinds import UNKNOWN_LANGUAGE, why_not_judged
from grader.classroom.intake.layouts import Download, OwnedFile
from grader.classroom.intake.matching import is_filler, plain_words, stem_of
from grader.classroom.intake.walking import EntryKind
from grader.grading.students import Student
from grader.model.errors import InputError
from grader.model.patterns import lazy_pattern
from grader.storage.files import read_small_file

_MONTH = r"(?:jan|fe[bv]|mar|a[pb]r|ma[iy]|jun|jul|a[ug][go]|se[pt]|o[cu]t|nov|de[cz])[a-zç]*\.?"
_DATE = lazy_pattern(
    r"(?i)(?<!\d)(?:20\d\d[-_. ][01]\d[-_. ][0-3]\d|[0-3]\d[-_.][01]\d[-_.]20\d\d"
    r"|20\d\d[01]\d[0-3]\d(?=[T_ -][0-2]\d[0-5]\d)"
    rf"|\b{_MONTH} \d\d?,? 20\d\d|\d\d? (?:de )?{_MONTH},? (?:de )?20\d\d)"
    r"(?:[T_ .:h-]{0,3}\d+)*(?: ?[AP]M|Z)?"
)
_CODE = lazy_pattern(
    r"(?i)[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}|(?=\d*[a-f])[0-9a-f]{20}|(\d[ _.][a-z]+\d*){4}"
)
_NOT_A_PERSON = lazy_pattern(
    rf"({ATTEMPT})s?( \d+)+|(gabarito|solucao|solucoes|solutions?|modelo|template|starter|docs?"
    r"|testes|tests|metadata|feedback|logs|notas|grades|reports?|assets|src|bin|enunciados?"
    r"|nova pasta|new folder|untitled folder)"
)
_TEACHERS = lazy_pattern(
    r"corrig(e|ir)|corretor|correcao|avalia(r|dor)?|(auto)?grader|grade|grading|check(er)?|run(ner)?"
    r"|rodar|executar?|compilar?|gerador|generator|valida[dt]or|scripts?|utils?|tools|ferramentas"
    r"|prof(essora?)?|teacher|instructor|resolucao|referencia|reference|esqueleto|skeleton"
)
_SCRIPT = lazy_pattern(
    rb"(?m)^(import|from) [^#\n]*\b(subprocess|glob|shutil|zipfile)\b|\bos\.(listdir|walk)\("
)
_SCRIPT_BYTES = 1 << 17
_CLASS_WORD = lazy_pattern(
    r"\d|turma|class|entregas|envios|submiss|alunos|students|download|handin"
)
_FEW = 4  # More loose files than this are hardly one student's.


def with_lone_student(owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
    """Give all the files to one student, if the folder that wraps them is a student's.

    In `ana/calculadora.c` the student is Ana, and so it is in `ana/main.c` with `ana/fila.c`.
    `x/ana.c` with `x/bia.c` may be one student or a class, so those are left unassigned."""
    name, words = download.wrapper, plain_words(download.wrapper)
    is_class = name == download.title or any(
        is_filler(word) or is_filler(word.removesuffix("s")) or _CLASS_WORD.match(word)
        for word in words
    )
    guessed = [one for one in owned if one.student]
    if not name or is_class or not guessed or any(is_listed(one, download) for one in guessed):
        return owned
    if (count := len({*map(student_of, guessed)})) > 1:
        if count > _FEW or not all(map(_is_bare_name, guessed)):
            return owned
        if not any(_is_main_file(one, download) for one in owned):
            return [unassigned(one) if one.student else one for one in owned]
    student = Student(key=f"folder:{name}", name=name)
    return [
        structs.replace(one, student=student, hints=(*one.hints, stem_of(one.found.parts[0])))
        for one in owned
    ]


def _is_bare_name(one: OwnedFile) -> bool:
    """Tell whether it is a loose file with a one-word name: a program's, or a student's."""
    words = plain_words(stem_of(one.name))
    is_loose = len(one.found.parts) == 1 and not one.name.lower().endswith(".zip")
    return is_loose and len(words) == 1 and words[0].isalpha() and one.name == one.found.parts[0]


def _is_main_file(one: OwnedFile, download: Download) -> bool:
    stem = stem_of(one.name)
    is_document = why_not_judged(one.name, None)[0] != UNKNOWN_LANGUAGE
    return not is_document and (stem.lower() == "main" or download.matcher.is_problem(stem))


def without_teachers_files(owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
    """Unassign `corrige.py`, `professor/` and a loose script that runs other programs."""

    def is_teachers(one: OwnedFile) -> bool:
        first = "".join(plain_words(student_of(one).name)[:1])
        return bool(_TEACHERS.fullmatch(first)) or _runs_programs(one, download)

    return [
        unassigned(one) if not is_listed(one, download) and is_teachers(one) else one
        for one in owned
    ]


def _runs_programs(one: OwnedFile, download: Download) -> bool:
    is_loose = not one.is_in_folder and one.found.kind is EntryKind.FILE
    if not is_loose or not one.name.endswith(".py") or download.matcher.problem_of(one.hints, ""):
        return False
    with suppress(InputError):  # It will be listed as unreadable.
        return bool(_SCRIPT.search(read_small_file(one.found.file, _SCRIPT_BYTES) or b""))
    return False


def without_upload_names(owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
    """Unassign names that a system gave to an upload: with a date, or like `submission_17`."""

    def checked_name(one: OwnedFile) -> OwnedFile:
        name = student_of(one).name
        if is_listed(one, download):
            return one
        if _DATE.search(name):
            rest = _DATE.sub("", name).strip(" _-.,")
            return renamed(one, rest) if name_key(rest) in download.known else unassigned(one)
        is_thing = _CODE.search(name) or _NOT_A_PERSON.fullmatch(" ".join(plain_words(name)))
        return unassigned(one) if is_thing else one

    return [*map(checked_name, owned)]


def without_classes(owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
    """Unassign everything if the top folders are classes, as in `T1/ana/a.c` and `T1/bia/a.c`."""
    has_class, seen = False, set[str]()
    named = (one for one in owned if download.matcher.is_problem(one.hints[0]))
    sources = (one for one in named if one.found.kind is EntryKind.FILE)
    for files in grouped(sources, student_of):
        inner = {
            one.found.parts[one.owner_depth]
            for one in files
            if one.found.parts[one.owner_depth + 1 :]
        }
        people = {name for name in inner if _may_be_a_person(name, download)}
        is_nested = all(one.found.parts[one.owner_depth + 1 :] for one in files) and people == inner
        if not is_nested or is_listed(files[0], download) or len(people & seen) > len(people) / 2:
            return owned
        seen |= people
        repeats = grouped(files, lambda one: one.name)
        if any(len({one.found.parts[one.owner_depth] for one in same}) > 1 for same in repeats):
            has_class = True
    return [*map(unassigned, owned)] if has_class else owned


def _may_be_a_person(name: str, download: Download) -> bool:
    words = plain_words(name)
    is_version = all(is_filler(word) or VERSION.fullmatch(word) for word in words)
    return not (is_version or download.matcher.mentions(words) or name.lower().endswith(".zip"))


def without_grid(owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
    """Unassign names like `ana_fila`, `ana_pilha`, `bia_fila`, `bia_pilha`: not four students."""
    pairs = {
        name: (name_key(" ".join(words[:-1])), name_key(words[-1]))
        for name in {student_of(one).name for one in owned if not is_listed(one, download)}
        if len(words := re.findall(r"[^\s_-]+", name)) > 1 and re.match("[a-z]{2}", words[-1])
    }
    heads, tails = ({pair[at] for pair in pairs.values()} for at in (0, 1))
    is_full = len({*pairs.values()}) > 0.75 * len(heads) * len(tails)
    if min(len(heads), len(tails)) < 2 or not is_full or any(map(GENERIC_NAME.fullmatch, heads)):
        return owned
    return [unassigned(one) if student_of(one).name in pairs else one for one in owned]
