"""Joins the modules that a problem's tests call, and keeps versions of one module apart."""

from collections.abc import Sequence
from itertools import product

from grader.classroom.intake.matching import is_filler, plain_words, stem_of
from grader.classroom.intake.projects.dependencies import are_rivals, distance
from grader.classroom.intake.projects.units import CodeUnit, StudentProgram


def merged_libraries(programs: Sequence[StudentProgram]) -> list[StudentProgram]:
    """Give each program the nearest others that are not versions of what it has."""
    wholes = dict[frozenset[CodeUnit], StudentProgram]()
    with_versions = [a for a in programs if any(_clash(a.units, b.units) for b in programs)]
    for seed in (*with_versions, *programs):
        if seed not in with_versions and any(whole >= {*seed.units} for whole in wholes):
            continue
        whole = StudentProgram([*seed.units], seed.problem, [*seed.rivals], [*seed.others])
        for other in sorted(programs, key=lambda each: distance(seed.entry, each.entry)):
            if other is not seed and not other.rivals and not _clash(whole.units, other.units):
                whole.units = [*dict.fromkeys([*whole.units, *other.units])]
                # On its own, another that has versions would stand in for this one.
                is_neutral = other not in with_versions and seed not in with_versions
                whole.others += [other.units, *other.others] if is_neutral else []
        if whole.units != seed.units:
            whole.others.insert(0, seed.units)
        wholes.setdefault(frozenset(whole.units), whole)
    # Each is still judged alone, if it is in no whole's choices.
    covered = [units for whole in wholes.values() for units in (whole.units, *whole.others)]
    for each in programs:
        if each.units not in covered and not each.rivals:
            for whole in (w for files, w in wholes.items() if files >= {*each.units}):
                whole.others += [each.units, *each.others]
    return [*wholes.values()]


def _clash(mine: Sequence[CodeUnit], theirs: Sequence[CodeUnit]) -> bool:
    if mine[0] not in theirs and theirs[0] not in mine and answer_the_same(mine[0], theirs[0]):
        return True
    pairs = [*product({*mine} - {*theirs}, {*theirs} - {*mine})]
    if any(a.syntax is not b.syntax for a, b in pairs):
        return True
    if complement(mine, theirs):  # The tests start them, so their own mains are not run.
        return any(a.tested & b.tested and are_versions(a, b) for a, b in pairs)
    return any(are_versions(a, b) or both_have_a_main(a, b) for a, b in pairs)


def complement(mine: Sequence[CodeUnit], theirs: Sequence[CodeUnit]) -> bool:
    """Tell whether each has something that the tests call, and that the other lacks."""
    one, other = ({name for unit in each for name in unit.tested} for each in (mine, theirs))
    return bool(one - other and other - one)


def both_have_a_main(one: CodeUnit, other: CodeUnit) -> bool:
    return one.runs and other.runs and (not one.syntax or one.syntax.links)


def answer_the_same(one: CodeUnit, other: CodeUnit) -> bool:
    return bool(one.tested) and one.tested == other.tested


def are_versions(one: CodeUnit, other: CodeUnit) -> bool:
    """Tell whether they define the same, or are named as soma.py and soma_v2.py are."""
    mine, theirs = (
        [w for w in plain_words(stem_of(each.path.name)) if not (w.isdigit() or is_filler(w))]
        for each in (one, other)
    )
    alike = bool(mine) and mine == theirs and one.path.suffix == other.path.suffix
    return alike or (one.path.stem != "__init__" and are_rivals(one, other))
