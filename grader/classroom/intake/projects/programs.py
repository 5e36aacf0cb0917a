"""Divides a student's files of code into programs: one project, several attempts, or a list."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from grader.classroom.intake.matching import plain_words
from grader.classroom.intake.projects.dependencies import Dependencies, are_rivals, distance
from grader.classroom.intake.projects.merging import (
    answer_the_same,
    are_versions,
    both_have_a_main,
    complement,
    merged_libraries,
)
from grader.classroom.intake.projects.units import CodeUnit, StudentProgram
from grader.model.patterns import lazy_pattern

_TEST_WORD = lazy_pattern(r"test(s|e|es|a|ar|er|ador|ando)?")
_HELPER_NAME = lazy_pattern(r"util\w*|uteis|aux|auxiliar\w*|helpers?|lib|biblioteca|comum|common")
_MAX_MERGED = 50  # programs for one problem, above which they are surely not one library


class ProgramFinder:
    """`takes_library` tells whether a problem's tests call the student's code. Given None, it tells
    whether any problem's do."""

    def __init__(
        self, units: Sequence[CodeUnit], takes_library: Callable[[str | None], bool]
    ) -> None:
        self._sources = [each for each in units if each.item.source]
        self._takes_library = takes_library
        self._needs = Dependencies(units)

    def programs(self) -> list[StudentProgram]:
        programs = [*map(self._program_from, self._entries())]
        programs = self._without_inner(programs)
        programs = self._with_unused(programs)
        return self._with_libraries_merged(self._with_modules_joined(programs))

    def only_from(self, entry: CodeUnit) -> StudentProgram:
        """Return the program that starts at `entry`, where the teacher says there is no other."""
        program = self._program_from(entry)
        modules = [each for each in self._entries() if not each.runs and each not in program.units]
        self._with_unused([program, *map(self._program_from, modules)])
        return program

    def _program_from(self, entry: CodeUnit) -> StudentProgram:
        units = self._needs.closure(entry)
        # main.c is for the problem that its estojo.c is named for.
        named = {each.problem for each in units if each.problem and self._is_part(each)}
        problem = entry.problem or (named.pop() if len(named) == 1 else None)
        return StudentProgram([*units], problem, self._needs.rivals_in(units))

    def _is_part(self, unit: CodeUnit) -> bool:
        return self._takes_library(unit.problem) or (unit.named and not unit.runs)

    def _entries(self) -> Iterator[CodeUnit]:
        """Yield each source that may start a program, or that no other uses."""
        covered = set[CodeUnit]()
        closure = self._needs.closure
        for unit in sorted(self._sources, key=lambda each: (not each.runs, -len(closure(each)))):
            if unit.runs or self._takes_library(unit.problem) or unit not in covered:
                covered.update(closure(unit))
                yield unit

    def _without_inner(self, programs: list[StudentProgram]) -> list[StudentProgram]:
        """Count as one submission a program, a module of it that can also be run, and its tests."""
        kept = list[StudentProgram]()
        users = dict[CodeUnit, list[StudentProgram]]()
        for each in sorted(programs, key=_precedence):
            sharing = [other for unit in each.units for other in users.get(unit, ())]
            outer = (
                other
                for other in sharing
                if each.entry in other.units
                or (_is_test(each) and not self._is_unused(other))
                or self._only_calls(each, other)
            )
            same = None
            for other in outer:
                each.is_extra |= not self._calls_answers(other)
                if each.problem and other.problem == each.problem:
                    same = other
                    break
            if same:
                same.others += [] if each.rivals else [each.units]
                continue
            kept.append(each)
            for unit in each.units:
                users.setdefault(unit, []).append(each)
        for each in kept:
            each.is_extra |= self._calls_answers(each) or _helps_no_test(each)
        return kept

    def _calls_answers(self, program: StudentProgram) -> bool:
        """Tell whether it is like a main.py that calls ex1.py and ex2.py, and is neither."""
        answers = (unit.problem for unit in program.units[1:] if unit.problem)
        return not program.problem and any(map(self._takes_library, answers))

    def _only_calls(self, program: StudentProgram, other: StudentProgram) -> bool:
        """Tell whether it is a second program over one library, which cannot be built with it."""
        is_library = bool(program.problem) and self._takes_library(program.problem)
        entries = program.entry, other.entry
        is_an_attempt = are_versions(*entries) or answer_the_same(*entries)
        adds_to_it = complement(program.units, other.units)
        return is_library and both_have_a_main(*entries) and not (is_an_attempt or adds_to_it)

    def _with_unused(self, programs: list[StudentProgram]) -> list[StudentProgram]:
        """Give a project the modules in its folder that nothing seems to use. They may be needed
        after all, or be unfinished, so it is tried with them and without."""
        unused = [each for each in programs if self._is_unused(each)]
        hosts = [each for each in programs if each.entry.runs]
        beside = {host: list[CodeUnit]() for host in hosts}
        shared, taken = set[StudentProgram](), set[StudentProgram]()
        for module in unused:
            takers = [host for host in hosts if _may_join(module, host)]
            for host in takers:
                beside[host] += module.units
            shared.update(takers if len(takers) > 1 else ())
            if any(host.units[1:] for host in takers) or _is_a_copy(module, hosts):
                taken.add(module)
            elif takers and _is_only_a_helper(module, takers):
                taken.add(module)
                takers[0].others.append(module.units)  # Its start may have been overlooked.
        for host, units in beside.items():
            if (whole := [*dict.fromkeys([*host.units, *units])]) == host.units:
                continue
            if host.units[1:] and host not in shared:
                host.units, whole = whole, host.units
            host.others = [whole, *host.others]
        return [each for each in programs if each not in taken]

    def _with_modules_joined(self, programs: list[StudentProgram]) -> list[StudentProgram]:
        """Make one submission of the modules that share a file, where nothing starts them."""
        kept, first = list[StudentProgram](), dict[tuple[CodeUnit, str | None], StudentProgram]()
        for each in programs:
            keys = [(unit, each.problem) for unit in each.units if self._is_unused(each)]
            whole = next((first[key] for key in keys if key in first), each)
            whole.units = [*dict.fromkeys([*whole.units, *each.units])]
            first |= dict.fromkeys(keys, whole)
            kept += [each] if whole is each else []
        return kept

    def _is_unused(self, program: StudentProgram) -> bool:
        return not (program.entry.runs or self._takes_library(program.problem))

    def _with_libraries_merged(self, programs: list[StudentProgram]) -> list[StudentProgram]:
        """Join the modules for one problem, since only its tests know which of them they need."""
        merged = []
        for problem in dict.fromkeys(each.problem for each in programs):
            own = [each for each in programs if each.problem == problem]
            is_library = problem and self._takes_library(problem) and len(own) <= _MAX_MERGED
            merged += merged_libraries(own) if is_library else own
        return merged


def _precedence(program: StudentProgram) -> tuple[bool, int, bool]:
    is_main = program.entry.named or "main" in plain_words(program.entry.path.stem)
    return _is_test(program), -len(program.units), not is_main


def _is_test(program: StudentProgram) -> bool:
    words = plain_words(program.entry.path.stem)
    return len(program.units) > 1 and any(map(_TEST_WORD.fullmatch, words))


def _is_a_copy(module: StudentProgram, hosts: Sequence[StudentProgram]) -> bool:
    own = (host for host in hosts if module.problem in (None, host.problem))
    return any(each.text == module.entry.text for host in own for each in host.units)


def _helps_no_test(program: StudentProgram) -> bool:
    """Tell whether it is like a util.py that starts nothing, and defines nothing that is tested."""
    is_named_so = _HELPER_NAME.fullmatch(program.entry.path.stem.lower())
    is_idle = not any(each.runs or each.tested for each in program.units)
    return bool(is_named_so and is_idle and program.entry.outline.defines)


def _is_only_a_helper(module: StudentProgram, hosts: Sequence[StudentProgram]) -> bool:
    """Tell it from an attempt that lacks its start, and from the answer to another problem."""
    is_version = any(are_versions(module.entry, each.entry) for each in hosts)
    return bool(module.problem) and not (module.entry.named or is_version)


def _may_join(module: StudentProgram, host: StudentProgram) -> bool:
    if module.entry.syntax is not host.entry.syntax or module.problem not in (None, host.problem):
        return False
    ups = max(distance(host.entry, each)[0] for each in host.units)
    new = [each for each in module.units if each not in host.units]
    links = host.entry.syntax and host.entry.syntax.links
    return all(distance(host.entry, each)[0] <= ups for each in new) and not any(
        are_rivals(*pair) for pair in product(new, host.units) if links
    )
