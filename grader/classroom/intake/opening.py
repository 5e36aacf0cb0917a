"""What is within a student's zips and behind their links."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import structs

from grader.classroom.intake.layouts import Owned, is_lms_name
from grader.classroom.intake.mapping import Rules
from grader.classroom.intake.matching import stem_of
from grader.classroom.intake.walking import Kind, walk
from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.storage.unpacked import MAX_NESTING, Shelf, unpacked_size

MAX_MIB = 256  # for all of one student's zips
MAX_FILES = 20_000


class Opener:
    def __init__(self, shelf: Shelf, rules: Rules) -> None:
        self._shelf, self._rules = shelf, rules
        self._spent: dict[str, tuple[int, int]] = {}

    def opened(self, one: Owned, depth: int = 0) -> Iterator[tuple[Owned, Message | None]]:
        """Each file, and why it cannot be read, if it cannot."""
        if one.found.kind is Kind.LINK:
            one = _followed(one)
        found = one.found
        is_zip = found.kind is Kind.FILE and one.name.lower().strip().endswith(".zip")
        if not is_zip or self._rules.of(found.parts).ignore:
            yield one, None
            return
        try:
            inside = list(walk(self._unpacked(one, depth)))
        except InputError as error:
            cause = error.message.arguments.get("cause", error.message)
            yield one, msg("The zip was not opened: {cause}", cause=cause)
            return
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):  # No fault of the student's.
                raise
            yield one, msg("The zip was not opened: {cause}", cause=f"{error.strerror}.")
            return
        if not inside:
            yield one, msg("The zip is empty.")
        elif not (one.student and one.student.lms) and _is_download([f.parts[0] for f in inside]):
            yield one, msg("It is a whole class's download. Grade it by itself.")
            return
        for each in inside:
            inner = structs.replace(
                one,
                found=structs.replace(each, parts=found.parts + each.parts),
                name=each.parts[-1],
                hints=(stem_of(each.parts[-1]), *reversed(each.parts[:-1]), *one.hints),
                home=len(found.parts),
            )
            yield from self.opened(inner, depth + 1)

    def _unpacked(self, one: Owned, depth: int) -> Path:
        key = one.student.key if one.student else one.found.parts[0]
        files, size = self._spent.get(key, (0, 0))
        more_files, more_size = unpacked_size(one.found.file)
        files, size = files + more_files, size + more_size
        if depth >= MAX_NESTING or files > MAX_FILES or size > MAX_MIB * MIB:
            raise InputError(
                msg(
                    "a student's zips may be {depth} deep, and hold {count} files and {size} MiB "
                    "in all. If you trust it, unpack it yourself.",
                    depth=MAX_NESTING,
                    count=MAX_FILES,
                    size=MAX_MIB,
                )
            )
        self._spent[key] = files, size
        return self._shelf.unpack(one.found.file)


def _is_download(names: list[str]) -> bool:
    return len(set(names)) > 1 and all(map(is_lms_name, names))


def _followed(one: Owned) -> Owned:
    """Only to a file in the student's own folder: a link must not hand in a classmate's work."""
    found = one.found
    if not one.student or len(found.parts) <= one.home:
        return one
    home = os.path.realpath(found.file.parents[len(found.parts) - one.home - 1])
    target = Path(os.path.realpath(found.file))
    if not target.is_relative_to(home) or not os.path.isfile(target):
        return one
    return structs.replace(one, found=structs.replace(found, file=target, kind=Kind.FILE))
