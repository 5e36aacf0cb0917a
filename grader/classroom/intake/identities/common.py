"""Patterns and helpers shared by the checks of guessed students."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from msgspec import structs

from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.kinds import UNKNOWN_LAYOUT
from grader.classroom.intake.layouts import Download, OwnedFile
from grader.grading.students import Student
from grader.model.patterns import lazy_pattern

ATTEMPT = (
    "v|ver|versao|version|attempt|tentativa|try|submission|submissao|sub|envio|reenvio|entrega"
    "|reentrega|upload|run|response|resposta"
)
VERSION = lazy_pattern(
    rf"\d+|{ATTEMPT}|copia|copy|final|old|new|novo|antigo|backup|late|atrasad[oa]|corrigido|fixed"
)
GENERIC_NAME = lazy_pattern(
    r"alun[oa]|estudante|student|stu|user|usuario|participante?|team|time|equip[ae]|grupo|group"
    r"|dupla|trio|pc|maquina|mesa|exemplo|sample"
)


def student_of(one: OwnedFile) -> Student:
    assert one.student
    return one.student


def grouped(
    owned: Iterable[OwnedFile], key: Callable[[OwnedFile], Hashable]
) -> list[list[OwnedFile]]:
    groups = defaultdict[Hashable, list[OwnedFile]](list)
    for one in owned:
        groups[key(one)].append(one)
    return [*groups.values()]


def is_listed(one: OwnedFile, download: Download) -> bool:
    return name_key(student_of(one).name) in download.known


def renamed(one: OwnedFile, name: str) -> OwnedFile:
    student = student_of(one)
    key = student.key.replace(student.name, name, 1)
    key = key.replace(name_key(student.name), name_key(name), 1) if key == student.key else key
    return structs.replace(one, student=structs.replace(student, key=key, name=name))


def unassigned(one: OwnedFile) -> OwnedFile:
    return structs.replace(one, student=None, doubt=UNKNOWN_LAYOUT)
