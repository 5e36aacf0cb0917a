"""Finds which of a student's files each one needs, by what it imports, includes or calls."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations

from grader.classroom.intake.projects.units import CodeUnit

_Index = dict[tuple[int, str], list[CodeUnit]]  # by the syntax and a name


class Dependencies:
    """Where several files offer a name, the nearest is meant, so v2/main.c gets v2/lista.c."""

    def __init__(self, units: Sequence[CodeUnit]) -> None:
        self._offers = _index(units, lambda unit: unit.outline.offers)
        # Two programs cannot be linked together.
        linkable = [unit for unit in units if unit.item.source and not unit.runs]
        self._defines = _index(linkable, lambda unit: unit.outline.defines)
        self._rivals = defaultdict[CodeUnit, list[CodeUnit]](list)
        self._imported = cache(self._find_imported)
        self._needed = cache(self._find_needed)
        self._included = cache(lambda unit: _reached(unit, self._imported))
        self.closure = cache(lambda unit: _reached(unit, self._needed))

    def rivals_in(self, units: Sequence[CodeUnit]) -> list[CodeUnit]:
        """Return the files of a closure of which only one can be meant, and nothing says which."""
        return [*dict.fromkeys(rival for unit in units for rival in self._rivals[unit])]

    def _find_imported(self, unit: CodeUnit) -> list[CodeUnit]:
        found = []
        for name in sorted(unit.outline.imports - unit.outline.offers):
            offering = self._offers.get((id(unit.syntax), name))
            if not offering and unit.syntax and unit.syntax.links:  # An upload may lose folders.
                offering = self._offers.get((id(unit.syntax), name.rpartition("/")[2]))
            found += self._nearest(unit, offering or [])
        return found

    def _find_needed(self, unit: CodeUnit) -> list[CodeUnit]:
        found = [*self._imported(unit)]
        if not unit.outline.uses:
            return found
        included = self._included(unit)
        defined = {name for each in included for name in each.outline.defines}
        declared = {name for each in included for name in each.outline.declares}
        folders = {each.path.parent for each in included}
        # A word that is not called counts only if it is declared: a variable, or a callback.
        used = {name.removeprefix("&") for name in unit.outline.uses}
        for name in sorted(used & (declared | unit.outline.uses) - defined):
            defining = self._defines.get((id(unit.syntax), name), [])
            sharing = [each for each in defining if {*self._included(each)} & {*included}]
            # Another exercise's folder may well define the same name, for a header of its own.
            beside = [
                each
                for each in defining
                if each.path.parent in folders
                or (not distance(unit, each)[0] and not self._imported(each))
                or (unit.item.source and name in unit.outline.declares)
            ]
            found += self._nearest(unit, sharing or beside)
        return found

    def _nearest(self, unit: CodeUnit, candidates: Sequence[CodeUnit]) -> list[CodeUnit]:
        least = min((distance(unit, each) for each in candidates), default=None)
        nearest = [each for each in candidates if distance(unit, each) == least]
        if not (unit.syntax and unit.syntax.links):
            return nearest
        # Of exact copies, such as Conta.java and "Conta - Copia.java", the shortest name is kept.
        nearest.sort(key=lambda each: len(each.path.name))
        nearest = [*{each.text: each for each in reversed(nearest)}.values()][::-1]
        for pair in combinations(nearest[:20], 2):
            if are_rivals(*pair):
                self._rivals[unit] += pair
        return nearest


def are_rivals(one: CodeUnit, other: CodeUnit) -> bool:
    """Tell whether two files are versions of one: they have one name, or define mostly the same."""
    mine, theirs = (each.outline.defines - {"main"} for each in (one, other))
    shared = mine & theirs
    return one.path.name == other.path.name or 2 * len(shared) > min(len(mine), len(theirs))


def distance(start: CodeUnit, end: CodeUnit) -> tuple[int, int]:
    """Return how many folders the way from one file to another goes up, and then down."""
    here, there = start.path.parts[:-1], end.path.parts[:-1]
    shared = 0
    while shared < min(len(here), len(there)) and here[shared] == there[shared]:
        shared += 1
    return len(here) - shared, len(there) - shared


def _index(units: Iterable[CodeUnit], names: Callable[[CodeUnit], Iterable[str]]) -> _Index:
    index: _Index = {}
    for unit in units:
        for name in names(unit):
            index.setdefault((id(unit.syntax), name), []).append(unit)
    return index


def _reached(start: CodeUnit, needs: Callable[[CodeUnit], Sequence[CodeUnit]]) -> list[CodeUnit]:
    reached, seen = [start], {start}
    for unit in reached:
        new = [each for each in dict.fromkeys(needs(unit)) if each not in seen]
        reached += new
        seen.update(new)
    return reached
