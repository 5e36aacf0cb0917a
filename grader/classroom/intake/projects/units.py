"""A student's files of code, each under the name and in the folder that the student gave it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import TypeVar

from msgspec import Struct

from grader.classroom.intake.classifying import Item
from grader.classroom.intake.flat_names import without_copy_number
from grader.classroom.intake.kinds import EMPTY, MayScore, read_start
from grader.classroom.intake.projects.outlines import (
    INCLUDED,
    Outline,
    Syntax,
    outline_of,
    syntax_of,
)
from grader.classroom.intake.walking import EntryKind
from grader.grading.students import Lms
from grader.model.patterns import lazy_pattern
from grader.storage.text import clean_text

_READ_BYTES = 1 << 18
_ONLY_IMPORTED = (*INCLUDED, ".mjs")
_CANVAS_COUNT = lazy_pattern(r"-\d\d?(?=\.\w+$)")


class PlacedFile(Struct, frozen=True, eq=False):
    item: Item
    path: PurePosixPath  # among the student's files


_Placed = TypeVar("_Placed", bound=PlacedFile)


class CodeUnit(PlacedFile, frozen=True, eq=False):
    """A source, a header or an empty module."""

    text: str
    syntax: Syntax | None
    outline: Outline
    tested: Set[str]  # what it defines that its problem's tests mention

    @property
    def problem(self) -> str | None:
        source = self.item.source
        return source.problem if source else next(iter(self.item.problems), None)

    @property
    def named(self) -> bool:
        return bool(self.item.source and self.item.source.named)

    @property
    def runs(self) -> bool:
        return bool(self.item.source) and self.outline.runs


class StudentProgram(Struct, eq=False):
    """The files that are judged together. The first is where it starts, as far as we can tell."""

    units: list[CodeUnit]
    problem: str | None
    rivals: list[CodeUnit] = []  # versions of one file, of which nothing says which is meant
    others: list[list[CodeUnit]] = []  # other choices of files, which may be what the student ran
    is_extra: bool = False  # It may be only the student's test or helper of another program.

    @property
    def entry(self) -> CodeUnit:
        return self.units[0]


def is_code(item: Item) -> bool:
    if item.source:
        return not item.source.pasted
    is_header = item.one.name.lower().endswith(_ONLY_IMPORTED) and item.may_score is not MayScore.NO
    return is_readable(item) and (is_header or bool(item.why == EMPTY and syntax_of(item.one.name)))


def is_readable(item: Item) -> bool:
    one = item.one
    return one.found.kind is EntryKind.FILE and not (one.note or one.fault or item.rule.ignore)


def file_of(item: Item) -> Path:
    return (item.source or item.one.found).file


def own_path(item: Item) -> PurePosixPath:
    folder = item.one.folder or item.one.found.parts[:-1]
    # A zip's entry may be named ../a.c, which does no harm here.
    return PurePosixPath(*(part for part in folder if part != ".."), item.one.name)


def units_of(items: Sequence[Item], words: Mapping[str, Set[str]]) -> list[CodeUnit]:
    """Read the files. `words` are those of each problem's tests, if these call the code."""
    texts = [*map(_text, items)]
    mentioned = set(re.findall(r"""[\w ()-]{1,99}(?=(?:\.\w+)?["'>])""", "\n".join(texts)))
    taken, units = set(map(own_path, items)), []
    for item, text in zip(items, texts, strict=True):
        path = _original_path(item, mentioned, taken)
        outline = outline_of(path, text)
        defined = {name.rpartition(".")[2] for name in outline.defines | outline.methods}
        problem = item.source and item.source.problem
        own = (each for name, each in words.items() if problem in (name, None))
        # A C file also "defines" its header, as pilha.h.
        tested = {name for each in own for name in defined & each} - {"main", "h"}
        units.append(CodeUnit(item, path, text, syntax_of(path.name), outline, tested))
    return units


def _text(item: Item) -> str:
    try:
        return clean_text(read_start(file_of(item), _READ_BYTES))
    except OSError:
        return ""


def _original_path(item: Item, mentioned: set[str], taken: set[PurePosixPath]) -> PurePosixPath:
    """Take off what was added to a name, unless the code has it too, or the bare name is taken."""
    path, uploaded = own_path(item), uploaded_path(item)
    if uploaded.stem in mentioned:
        return uploaded
    if path.stem in mentioned or (bare := path.parent / bare_name(item)) in taken:
        return path
    taken.add(bare)
    return bare


def uploaded_path(item: Item) -> PurePosixPath:
    """Put back the number that was taken for Canvas's count. It may be the student's own."""
    path, one = own_path(item), item.one
    is_counted = one.resubmission and not one.is_in_zip
    return path.parent / f"{path.stem}-{one.resubmission}{path.suffix}" if is_counted else path


def bare_name(item: Item) -> str:
    """Return a name without what a browser, Notepad or Canvas may have added."""
    one = item.one
    name = without_copy_number(one.name).strip() or one.name
    name = name[:-4] if name.lower().endswith(".txt") and syntax_of(name) else name
    is_from_canvas = one.student and one.student.lms is Lms.CANVAS and not one.is_in_zip
    return _CANVAS_COUNT.sub("", name) if is_from_canvas else name


def common_folder(paths: Collection[PurePosixPath]) -> PurePosixPath:
    folders = next(iter(paths)).parents
    return next(each for each in folders if all(path.is_relative_to(each) for path in paths))


def from_common_folder(
    files: Mapping[PurePosixPath, Path], *, keeps_its_name: bool = False
) -> dict[str, Path]:
    root = common_folder(files)
    root = root.parent if keeps_its_name and root.parts[1:] else root
    return {str(path.relative_to(root)): file for path, file in files.items()}


def versions(units: Sequence[_Placed]) -> Iterator[list[_Placed]]:
    """Yield the files as they stood before each upload that replaced one, and as they stand now."""

    def age(unit: PlacedFile) -> tuple[float, int]:
        one = unit.item.one
        return one.time.timestamp() if one.time else 0, one.resubmission

    current: list[_Placed] = []
    for _, together in groupby(sorted(units, key=age), age):
        upload = [*together]
        paths = {each.path for each in upload}
        if len(kept := [each for each in current if each.path not in paths]) < len(current):
            yield current
        current = [*kept, *upload]
    yield sorted(current, key=lambda each: each.path)
