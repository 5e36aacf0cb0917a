"""Blackboard: `Lista 1_aluna01_attempt_2030-05-10-23-59-00_soma.c`.

Each time is a whole attempt. Its receipt, which ends in `TIME.txt`, has the student's name, what
they typed, and the names of the attempt's files.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, structs

from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.kinds import looks_like_code
from grader.classroom.intake.layouts.base import (
    METADATA,
    MISSING,
    TIMESTAMP,
    Download,
    NamingLayout,
    OwnedFile,
    common_starts,
    owned_by,
    parse_timestamp,
    with_later_attempts,
)
from grader.classroom.intake.pasted import read_page
from grader.classroom.intake.walking import EntryKind, FoundFile
from grader.grading.students import Student
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern

_ATTEMPT = "attempt|tentativa|intento|intent|tentative|tentativo|versuch|poging|försök|forsøg"
_NAME = re.compile(rf"(?is)(.+_.+?)_(?:{_ATTEMPT})_({TIMESTAMP})(?:\.txt|_(.+))")
_TYPED = lazy_pattern(r"^Submission Field:\n(.*)\n\s*^Comments:$", re.MULTILINE | re.DOTALL)
_NOTHING_TYPED = "There is no student submission text data"


class _Receipt(Struct, frozen=True):
    text: str
    name: str
    login: str


class Blackboard(NamingLayout):
    name_pattern = _NAME

    def owner(self, found: FoundFile, at: int, download: Download) -> OwnedFile | None:
        match = _NAME.fullmatch(found.parts[at])
        if not match or not (time := parse_timestamp(match[2])):
            return None
        # Both the title and the login may have underscores. `refine` finds where they meet.
        student = Student(key=match[1], name=match[1])
        note = None if match[3] else METADATA
        return structs.replace(owned_by(found, at, student, match[3]), time=time, note=note)

    def refine(self, owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
        receipts = {one.found.parts: _receipt(one) for one in owned if one.note}
        said = {_prefix(one): receipts[one.found.parts] for one in owned if one.note}
        titles = _titles({_prefix(one) for one in owned}, said, download)
        present = {one.found.parts[one.owner_depth - 1] for one in owned}
        names = {each.login: each.name for each in receipts.values() if each.login}
        read = list[OwnedFile]()
        for one in owned:
            title = titles[prefix := _prefix(one)]
            login = prefix[len(title) + 1 :]
            student = Student(
                key=f"blackboard:{login}",
                name=names.get(login, login),
                aliases=() if " " in login else (login,),
                is_group=" " in login,
            )
            one = structs.replace(one, student=student, hints=(*one.hints, title))
            read += _of_receipt(one, receipts[one.found.parts], present) if one.note else [one]
        return with_later_attempts(read, lambda one: one.time, lambda one: one.hints[-1])


def _prefix(one: OwnedFile) -> str:
    return one.student.key if one.student else ""


def _receipt(one: OwnedFile) -> _Receipt:
    """Read a receipt. It opens with `Name: Aluna Exemplo (aluna01)`, in the course's language."""
    try:
        text = read_page(one.found.file) if one.found.kind is EntryKind.FILE else ""
    except OSError:
        text = ""
    first = re.match(r"[^:\n]+:\s*([^\n]+?) \(([^()\n]+)\) *$", text, re.MULTILINE)
    if not first or not _prefix(one).endswith(f"_{first[2]}"):
        return _Receipt(text, "", "")
    return _Receipt(text, first[1], first[2])


def _titles(prefixes: set[str], said: dict[str, _Receipt], download: Download) -> dict[str, str]:
    """Find the title in each `Title_login`: by the receipts, else by the teacher's lists, else as
    what all have in common."""
    sure = {prefix[: -len(each.login) - 1] for prefix, each in said.items() if each.login}
    common = "".join(common_starts(prefixes, "_")[-1:])
    titles = {}
    for prefix in prefixes:
        cuts = [prefix[: cut.start()] for cut in re.finditer("_", prefix)]
        listed = [cut for cut in cuts if name_key(prefix[len(cut) :]) in download.known]
        options = [*(cut for cut in reversed(cuts) if cut in sure), *listed, common]
        titles[prefix] = next(filter(None, options), cuts[-1])
    return titles


def _of_receipt(one: OwnedFile, receipt: _Receipt, present: set[str]) -> Iterator[OwnedFile]:
    """Yield the receipt, as a program if one was typed, and the files that the download lacks."""
    start = one.found.name.removesuffix(".txt") + "_"
    listed = re.findall(rf": ({re.escape(start)}.+?) *$", receipt.text, re.MULTILINE)
    # They are counted first, since the zip may spell an accent in another way.
    if len(listed) > sum(name.startswith(start) for name in present):
        for name in sorted({*listed} - present):
            found = FoundFile((*one.found.parts[:-1], name), Path(), EntryKind.BROKEN)
            yield structs.replace(one, found=found, note=None, fault=MISSING)
    typed = _TYPED.search(receipt.text)
    body = receipt.text.partition("\n\n")[2]
    unindented = "\n".join(re.findall(r"^\S.*", body, re.MULTILINE))
    if typed and _NOTHING_TYPED not in typed[1]:
        yield structs.replace(one, note=None, pasted=True, text=typed[1])
    elif not typed and looks_like_code(unindented):
        why = msg("It seems to hold a typed program. Save that as a source, in its place.")
        yield structs.replace(one, note=None, fault=why)
    else:
        yield one
