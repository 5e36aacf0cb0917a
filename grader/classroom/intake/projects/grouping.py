"""Turns the files of one student's attempt into the submissions that are judged."""

import re
from collections.abc import Iterator, Sequence

from msgspec import structs

from grader.classroom.handed_in import SubmittedFile
from grader.classroom.intake import kinds
from grader.classroom.intake.classifying import Item
from grader.classroom.intake.kinds import MayScore
from grader.classroom.intake.projects.programs import ProgramFinder
from grader.classroom.intake.projects.stated import stated_programs
from grader.classroom.intake.projects.units import (
    CodeUnit,
    StudentProgram,
    common_folder,
    file_of,
    from_common_folder,
    is_code,
    is_readable,
    own_path,
    units_of,
    versions,
)
from grader.languages.projects.selection import is_manifest
from grader.model.messages import msg
from grader.problem.drivers import find_drivers
from grader.problem.package import Problem
from grader.storage.text import clean_text

MAX_CHOICES = 8  # of files for one submission, besides the first
_PROVIDED = msg("The problem provides this file, and its own copy is used.")


class ProjectGrouper:
    def __init__(self, problems: Sequence[Problem]) -> None:
        # The problems whose tests call the student's code, each with the names that they may call.
        self._libraries = {each.name: _words_of_tests(each) for each in problems if _calls(each)}
        self._provided = {each.name: provided_texts(each) for each in problems}

    def grouped(self, items: Sequence[Item]) -> list[Item]:
        """Replace the files of each program of several files with one item."""
        code = [each for each in items if is_code(each)]
        is_stated = any(each.rule.project or each.rule.companions for each in code)
        if (len(code) < 2 and not is_stated) or not any(each.source for each in code):
            return [*items]
        others = [each for each in items if not is_code(each)]
        units = units_of(code, self._libraries)
        copies = self._copies(units)
        programs = self._programs([each for each in units if each not in copies], copies)
        done = [item for each in programs for item in _items_of(each, others)]
        firsts = (each for each in done if not (each.source and each.source.fallback_of))
        used = {id(part) for item in firsts for part in (item, *item.parts)}
        for unit in (each for each in units if id(each.item) not in used):
            if unit in copies or unit.item.source:
                done.append(
                    unit.item.skipped(_PROVIDED if unit in copies else kinds.UNUSED, MayScore.NO)
                )
            else:
                done.append(unit.item)
        for item in others:
            done.append(item.skipped(kinds.DATA, MayScore.NO) if id(item) in used else item)
        return sorted(done, key=lambda each: each.one.found.parts)

    def _takes_library(self, problem: str | None) -> bool:
        return problem in self._libraries if problem else bool(self._libraries)

    def _programs(self, units: list[CodeUnit], copies: list[CodeUnit]) -> list[StudentProgram]:
        stated = stated_programs(units, self._takes_library)
        spoken_for = {unit for program in stated for unit in program.units}
        found = dict[tuple[CodeUnit, ...], StudentProgram]()
        for current in versions(units):
            for program in ProgramFinder(current, self._takes_library).programs():
                if program.entry not in spoken_for and not program.entry.item.rule.project:
                    found.setdefault((*program.units,), program)
        for program in found.values():
            # A student may have written the answer in a file named as the driver is.
            program.others += [
                [each]
                for each in copies
                if each.item.source and each.problem == program.problem and not self._is_same(each)
            ]
        return [*stated, *found.values()]

    def _copies(self, units: Sequence[CodeUnit]) -> list[CodeUnit]:
        """Find the student's copies of provided files. A lone source is always judged."""
        named = [each for each in units if self._has_provided_name(each) or self._is_same(each)]
        answered = {each.problem for each in units if each.item.source and each not in named}
        return [
            each
            for each in named
            if not each.item.source or each.problem in answered or (answered and not each.problem)
        ]

    def _has_provided_name(self, unit: CodeUnit) -> bool:
        problems = [unit.problem] if unit.problem else self._provided
        return all(unit.path.name in self._provided[each] for each in problems)

    def _is_same(self, unit: CodeUnit) -> bool:
        words = unit.text.split()
        texts = (text for each in self._provided.values() for text in each.get(unit.path.name, ()))
        return bool(words) and any(text.split() == words for text in texts)


def _calls(problem: Problem) -> bool:
    """Tell whether the problem's tests, or a file that it provides, call the student's code."""
    return not problem.task.needs_main or any(map(find_drivers, problem.included.files.values()))


def _words_of_tests(problem: Problem) -> set[str]:
    texts = [text for own in provided_texts(problem).values() for text in own]
    texts += map(clean_text, problem.task_files.values())
    texts += [test.code for test in problem.exercise.tests] if problem.exercise else []
    return set(re.findall(r"\w+", "\n".join(texts)))


def provided_texts(problem: Problem) -> dict[str, list[str]]:
    """Return the files that a problem adds to submissions, by their names without folders."""
    texts: dict[str, list[str]] = {}
    for files in problem.included.files.values():
        for name, data in files.items():
            texts.setdefault(name.rpartition("/")[2], []).append(clean_text(data))
    return texts


def _items_of(program: StudentProgram, others: Sequence[Item]) -> Iterator[Item]:
    """Yield an item for each choice of a program's files or, in doubt, the files to settle."""
    entry, code = program.entry.item, tuple(each.item for each in program.units)
    assert entry.source
    if program.rivals:
        why = msg(
            "{entry} needs only one of these: {paths}. Ignore the others.",
            entry=entry.source.path,
            paths=", ".join(each.item.one.found.path for each in program.rivals),
        )
        problems = (program.problem,) if program.problem else ()
        is_needed = program.problem or not program.is_extra
        for rival in program.rivals:
            skipped = rival.item.skipped(why, MayScore.YES if is_needed else MayScore.NO)
            yield structs.replace(skipped, problems=problems, parts=code)
        return
    data = _data_for(program.units, others)
    choices = [_choice(program, program.units, data)]
    if data:  # A program may read the student's own test from a file, if it finds one.
        manifests = [each for each in data if is_manifest(each.one.name)]
        choices.append(_choice(program, program.units, manifests))
    choices += [_choice(program, units, _data_for(units, others)) for units in program.others]
    distinct = {(each.identity, frozenset(each.files)): (each, item) for each, item in choices}
    (source, first), *rest = distinct.values()
    yield structs.replace(first, source=source)
    for other, item in rest[:MAX_CHOICES]:
        fallback = structs.replace(other, fallback_of=source.identity, mapped=source.mapped)
        yield structs.replace(item, source=fallback)


def _choice(
    program: StudentProgram, units: Sequence[CodeUnit], data: Sequence[Item]
) -> tuple[SubmittedFile, Item]:
    """Make a submission of some files. It came when the last of them did."""
    entry, code = units[0].item, tuple(each.item for each in units)
    assert entry.source
    files = {each.path: file_of(each.item) for each in units}
    files |= {own_path(each): file_of(each) for each in data}
    sources = [e.source for e in code if e.source and e.source.problem == program.problem]
    read = (each for each in data if not is_manifest(each.one.name))
    dated_by = (*code, *read)
    source = structs.replace(
        entry.source,
        problem=program.problem,
        named=any(each.named for each in sources) or entry.source.named,
        mapped=any(each.mapped for each in sources),
        late=any(each.one.late for each in dated_by),
        resubmission=sum(each.one.resubmission for each in dated_by),
        paths=frozenset(each.one.found.path for each in code),
        name=units[0].path.name if units[1:] else entry.source.name,
        files=from_common_folder(files) if units[1:] else {},
        is_extra=program.is_extra,
    )
    return source, structs.replace(entry, parts=(*code, *data), dated_by=dated_by)


def _data_for(units: Sequence[CodeUnit], others: Sequence[Item]) -> list[Item]:
    """Find the files that a project's code names, and those that describe its build."""
    if len(units) < 2:
        return []
    root, text = (
        common_folder([each.path for each in units]),
        "\n".join(each.text for each in units),
    )
    # What describes a build lies above src/.
    top = next((each.parent for each in (root, *root.parents) if each.name == "src"), root)

    def belongs(item: Item) -> bool:
        path = own_path(item)
        if is_manifest(path.name):
            return path.parent in (root, top)
        names = (path.name, path.name.removesuffix(".json"))
        is_named = any(f"{name}{quote}" in text for name in names for quote in "\"'`")
        return is_named and "." in path.name and path.is_relative_to(top)

    data = (e for e in others if not e.source and e.why in kinds.MAY_BE_DATA and is_readable(e))
    return [*filter(belongs, data)]
