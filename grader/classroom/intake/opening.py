"""Finds what is within a student's zips and behind their links."""

import errno
from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec import structs

from grader.classroom.intake.layouts import OwnedFile, is_lms_name
from grader.classroom.intake.mapping import MappingRules
from grader.classroom.intake.matching import stem_of
from grader.classroom.intake.unzipping import UnzipBudget, unzip
from grader.classroom.intake.walking import EntryKind, FoundFile
from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.storage.unpacked import MAX_NESTING, TOO_NESTED, ArchiveCache

MAX_MIB = 256  # for all of one student's zips


class ZipOpener:
    def __init__(
        self, cache: ArchiveCache, rules: MappingRules, is_source: Callable[[str], bool]
    ) -> None:
        self._cache, self._rules, self._is_source = cache, rules, is_source
        self._budgets = defaultdict[str, UnzipBudget](lambda: UnzipBudget(MAX_MIB))

    def opened(self, one: OwnedFile, depth: int = 0) -> Iterator[OwnedFile]:
        """Yield the file itself or, if it is a zip, the files in it."""
        one = _followed(one)
        found = one.found
        is_zip = found.kind is EntryKind.FILE and one.name.lower().strip().endswith(".zip")
        if not is_zip or one.note or self._rules.of(found.parts).ignore:
            yield one
            return
        inside = self._listed(one, depth)
        if isinstance(inside, Message):
            why = msg("The zip was not opened: {cause}", cause=inside)
            yield structs.replace(one, fault=why)
        elif not inside:
            yield structs.replace(one, fault=msg("The zip is empty."))
        elif not is_lms_name(found.parts[one.owner_depth - 1]) and _is_download(inside):
            why = msg("It is a whole class's download. Grade it by itself.")
            yield structs.replace(one, student=one.student if one.is_in_folder else None, fault=why)
        else:
            for each in inside:
                inner = structs.replace(
                    one,
                    found=structs.replace(each, parts=found.parts + each.parts),
                    name=each.name,
                    hints=(stem_of(each.name), *reversed(each.parts[:-1]), *one.hints),
                    folder=(),
                    is_in_zip=True,
                    owner_depth=len(found.parts),
                )
                yield from self.opened(inner, depth + 1)

    def _listed(self, one: OwnedFile, depth: int) -> list[FoundFile] | Message:
        if depth >= MAX_NESTING:
            return TOO_NESTED
        budget = self._budgets[one.student.key if one.student else one.found.parts[0]]
        try:
            return unzip(one.found.file, self._cache, budget, self._is_source, has_one_owner=True)
        except InputError as error:
            return msg("{cause}", cause=error.message.arguments.get("cause", error.message))
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):  # No fault of the student's.
                raise
            return msg("{cause}", cause=f"{error.strerror}.")


def _is_download(inside: list[FoundFile]) -> bool:
    """Tell whether an LMS named most of a zip. It may have added an index of its own."""
    names = {each.parts[0] for each in inside}
    named = sum(map(is_lms_name, names))
    return named > 1 and named >= len(names) - 2


def _followed(one: OwnedFile) -> OwnedFile:
    """Follow a link, but only to a file in the student's own folder: it must not hand in a
    classmate's work."""
    found = one.found
    if not one.student or found.climb is None or len(found.parts) - found.climb <= one.owner_depth:
        return one
    return structs.replace(one, found=structs.replace(found, kind=EntryKind.FILE, climb=None))
