"""Invariants of a list of edges."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from grader.stress.shapes.stdin.grammar import FieldRow, FieldTerm, InputField, RowList
from grader.stress.shapes.stdin.invariants import Invariant, ListPlan
from grader.stress.shapes.stdin.numbers import DrawStyle

_CROWDED_EDGES = 8


@dataclass(frozen=True)
class EdgeFields:
    """The two ends of an edge, which are vertices from `first` to `last`."""

    one: InputField
    other: InputField
    first: int
    last: FieldTerm

    def vertices(self, outer: FieldRow) -> range:
        return range(self.first, self.last.of(outer) + 1)

    def pairs(self, found: RowList) -> list[tuple[int, int]]:
        return [(row[self.one], row[self.other]) for row in found.rows if self.other in row]


@dataclass(eq=False)
class Connected(Invariant):
    """Every vertex can be reached from the first: along the edges if `direction` is 1, against
    them if -1, and either way if 0. With N - 1 edges, that is a tree."""

    edges: EdgeFields
    direction: int
    rising: int  # 1 if an edge always names its smaller end first, -1 if last, or else 0.

    def holds(self, found: RowList) -> bool:
        if not found.whole:
            return True
        neighbours = defaultdict(list)
        for a, b in self.edges.pairs(found):
            if self.direction >= 0:
                neighbours[a].append(b)
            if self.direction <= 0:
                neighbours[b].append(a)
        reached, waiting = {self.edges.first}, [self.edges.first]
        while waiting:
            new = set(neighbours[waiting.pop()]) - reached
            reached |= new
            waiting += new
        return self.edges.first + len(reached) >= self.edges.vertices(found.outer).stop

    def plan(self, plan: ListPlan) -> None:
        vertices, style = self.edges.vertices(plan.outer), plan.style
        if not vertices or vertices.stop - vertices.start > plan.count + 1:
            return
        names = list(vertices)
        if not (self.direction and self.rising) and style.rng.random() < 0.7:
            names[1:] = style.rng.sample(names[1:], len(names) - 1)
        reach = style.rng.choice((1, 2, len(names), len(names), len(names)))
        pairs = []
        for child in range(1, len(names)):
            a, b = names[style.between(max(0, child - reach), child - 1)], names[child]
            sign = self.rising * (b - a) or self.direction or style.rng.choice((1, -1))
            pairs.append((a, b) if sign > 0 else (b, a))
        if style.rng.random() < 0.5:
            style.rng.shuffle(pairs)
        plan.columns[self.edges.one] = [a for a, _ in pairs]
        plan.columns[self.edges.other] = [b for _, b in pairs]


@dataclass(eq=False)
class Forest(Invariant):
    """The edges form no cycle, whatever their directions."""

    edges: EdgeFields

    def holds(self, found: RowList) -> bool:
        parents: dict[int, int] = {}
        for pair in self.edges.pairs(found):
            a, b = (_root(parents, vertex) for vertex in pair)
            if a == b:
                return False
            parents[a] = b
        return True


def _root(parents: dict[int, int], vertex: int) -> int:
    while vertex in parents:
        parents[vertex] = parents.get(parents[vertex], parents[vertex])
        vertex = parents[vertex]
    return vertex


@dataclass(eq=False)
class Acyclic(Invariant):
    """The edges form no directed cycle."""

    edges: EdgeFields

    def holds(self, found: RowList) -> bool:
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for a, b in self.edges.pairs(found):
            sorter.add(b, a)
        try:
            sorter.prepare()
        except CycleError:
            return False
        return True

    def arrange(self, found: RowList, style: DrawStyle) -> None:
        if self.holds(found):
            return
        # In the order of first mention, the edges of a planned tree keep their direction.
        ranks: dict[int, int] = {}
        one, other = self.edges.one, self.edges.other
        for row in found.rows:
            if other in row:
                a, b = (ranks.setdefault(row[end], len(ranks)) for end in (one, other))
                if a > b:
                    row[one], row[other] = row[other], row[one]


def graph_invariants(
    edges: EdgeFields, lists: Sequence[RowList], has_many_tests: bool
) -> Iterator[Invariant]:
    """Yield what all these graphs have in common."""
    graphs = [edges.pairs(found) for found in lists]
    if not any(found.whole and len(found.rows) > 1 for found in lists):
        return
    signs = {(a < b) - (a > b) for pairs in graphs for a, b in pairs} - {0}
    rising = signs.pop() if len(signs) == 1 else 0
    for direction in (1, -1, 0):
        connected = Connected(edges, direction, rising)
        if all(map(connected.holds, lists)):
            yield connected
            break
    for invariant in (Forest(edges), *([] if rising else [Acyclic(edges)])):
        if all(map(invariant.holds, lists)):
            # Chance gives no cycle to a few small graphs with few edges.
            crowding = (len(pairs) - len(set(chain(*pairs))) // 2 for pairs in graphs)
            invariant.firm = has_many_tests or sum(crowding) >= _CROWDED_EDGES
            yield invariant
            break
