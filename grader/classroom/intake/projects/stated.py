"""The programs that mapping.yaml states: a folder, a folder's entry, or a file with others."""

from collections.abc import Callable, Sequence

from grader.classroom.intake.mapping import normal_path
from grader.classroom.intake.projects.programs import ProgramFinder
from grader.classroom.intake.projects.units import CodeUnit, StudentProgram
from grader.model.messages import msg
from grader.storage.yamlfile import Node


def stated_programs(
    units: Sequence[CodeUnit], takes_library: Callable[[str | None], bool]
) -> list[StudentProgram]:
    programs, folders = [], dict[tuple[str, ...], list[CodeUnit]]()
    for unit in units:
        rule, parts = unit.item.rule, unit.item.one.found.parts
        if rule.companions is not None and unit.item.source:
            others = [
                _named(node, unit.item.one.found.parts[:-1], units) for node in rule.companions
            ]
            programs.append(_program([*dict.fromkeys([unit, *others])]))
        elif rule.project:
            folders.setdefault(parts[: rule.project.depth], []).append(unit)
    for folder, inside in folders.items():
        stated = inside[0].item.rule.project
        if stated and stated.entry:
            entry = _named(stated.entry, folder, [each for each in inside if each.item.source])
            programs.append(ProgramFinder(units, takes_library).only_from(entry))
        elif any(each.item.source for each in inside):
            inside = sorted(inside, key=lambda each: (not each.item.source, not each.runs))
            programs.append(_program(inside))
    return programs


def _program(units: list[CodeUnit]) -> StudentProgram:
    problems = {each.problem for each in units} - {None}
    return StudentProgram(
        units, units[0].problem or (problems.pop() if len(problems) == 1 else None)
    )


def _named(node: Node, folder: tuple[str, ...], units: Sequence[CodeUnit]) -> CodeUnit:
    """Find a file by its path in the download, its path from `folder`, or the end of its path."""
    name = normal_path(node.text())
    tests: tuple[Callable[[CodeUnit], bool], ...] = (
        lambda unit: unit.item.one.found.path == "/".join((*folder, name)),
        lambda unit: unit.item.one.found.path == name,
        lambda unit: f"/{unit.path}".endswith(f"/{name}"),
    )
    found = next((matches for test in tests if (matches := [*filter(test, units)])), [])
    if len(found) == 1:
        return found[0]
    paths = ", ".join(each.item.one.found.path for each in (found or units)[:10])
    raise node.error(
        msg("'{name}' does not name one source. Name one of: {paths}.", name=name, paths=paths)
    )
