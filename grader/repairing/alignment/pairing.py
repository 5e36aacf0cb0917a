"""Pairs the statements of two blocks, in order, so that the least has to change."""

from grader.repairing.alignment.mapping import Renaming
from grader.repairing.alignment.names import Name
from grader.repairing.alignment.statements import BRANCHES, Block, Position, Statement, in_sequence
from grader.repairing.alignment.terms import ASSIGNMENTS, Term

Pair = tuple[Statement | None, Statement | None]  # The student's, and the donor's.
_Trail = tuple["_Trail | None", Statement | None, Statement | None]  # A linked list of pairs.

_MAX_CELLS = 3600  # Longer lists are aligned half against half.
_MAX_COMPARISONS = 6000  # Beyond this, blocks are taken to have nothing in common.
_BAND = 12  # How far a statement may be from its place in the other block.
_NEVER = float("inf")


class StatementPairing:
    """The edit distance between statements, counted roughly in lines."""

    def __init__(self, renaming: Renaming) -> None:
        self.comparisons = 0
        self._renaming = renaming
        self._aligned: dict[tuple[Block, Block], tuple[float, list[Pair]]] = {}
        self._features: dict[Statement, frozenset[object]] = {}
        self._weights: dict[Statement, float] = {}

    def pairs(self, own: Block, its: Block) -> list[Pair]:
        """List the statements of both blocks. One that has no counterpart is paired with None."""
        if own.owner or its.owner:
            return self._align(own, its)[1]
        # It does not matter how long before its first use a variable gets a constant value.
        mine, theirs, names = _first_values(own), _first_values(its), self._renaming.pairs
        pairs: list[Pair] = [
            (mine[names[name]], statement)
            for name, statement in theirs.items()
            if name in names and names[name] in mine
        ]
        paired = {statement for pair in pairs for statement in pair}
        rest = [[one for one in in_sequence(block) if one not in paired] for block in (own, its)]
        return pairs + self._align_lists(*rest)[1]

    def likeness(self, own: Statement, its: Statement) -> float:
        """Compare two statements without their blocks: 1 is the same, and 0 wholly different."""
        if self.is_same(own, its):
            return 1.0
        one, other = self._own_features(own), self._its_features(its)
        return 1.9 * len(one & other) / (len(one) + len(other) or 1)

    def is_same(self, own: Statement, its: Statement) -> bool:
        if (own, its) in self._renaming.same_loops:
            return True
        return len(own.heads) == len(its.heads) and all(
            map(self._renaming.is_same, own.heads, its.heads)
        )

    def can_pair(self, own: Statement, its: Statement) -> bool:
        """Tell whether one statement can be turned into the other, where it stands."""
        if own.kind != its.kind and not (own.kind in BRANCHES and its.kind in BRANCHES):
            return False
        if own.kind == "other":
            return own.term.kind == its.term.kind
        if own.kind in BRANCHES:
            return (own.kind == "else") == (its.kind == "else") or "if" not in (own.kind, its.kind)
        if own.kind != "simple":
            return len(own.heads) == len(its.heads)
        if is_declarator(own.term) or is_declarator(its.term):
            target = assigned(its.term)
            return bool(
                target and self._renaming.pairs.get(target) is assigned(own.term) is not None
            )
        return own.place is Position.OWN or its.term.bare.kind.endswith("expression")

    def _align(self, own_block: Block, its_block: Block) -> tuple[float, list[Pair]]:
        if (own_block, its_block) not in self._aligned:
            found = self._align_lists(in_sequence(own_block), in_sequence(its_block))
            self._aligned[own_block, its_block] = found
        return self._aligned[own_block, its_block]

    def _align_lists(self, own: list[Statement], its: list[Statement]) -> tuple[float, list[Pair]]:
        most = min(len(own), len(its))
        head = next((i for i in range(most) if not self._is_identical(own[i], its[i])), most)
        ends = range(most - head)
        tail = next((i for i in ends if not self._is_identical(own[~i], its[~i])), len(ends))
        mine, theirs = own[head : len(own) - tail], its[head : len(its) - tail]
        if len(mine) * len(theirs) > _MAX_CELLS:
            i, j = len(mine) // 2, len(theirs) // 2
            halves = (
                self._align_lists(mine[:i], theirs[:j]),
                self._align_lists(mine[i:], theirs[j:]),
            )
            total, middle = halves[0][0] + halves[1][0], halves[0][1] + halves[1][1]
        else:
            total, middle = self._least_edits(mine, theirs)
        before = zip(own[:head], its[:head], strict=True)
        after = zip(own[len(own) - tail :], its[len(its) - tail :], strict=True)
        return total, [*before, *middle, *after]

    def _least_edits(self, own: list[Statement], its: list[Statement]) -> tuple[float, list[Pair]]:
        added = [self._weight(statement) for statement in its]
        # Each cell has the least cost of two prefixes, and their pairs.
        row: list[tuple[float, _Trail | None]] = [(0.0, None)]
        for other, weight in zip(its, added, strict=True):
            row.append((row[-1][0] + weight, (row[-1][1], None, other)))
        band = _BAND + min(abs(len(own) - len(its)), _BAND)
        for i, statement in enumerate(own):
            removed, above = self._weight(statement), row
            row = [(above[0][0] + removed, (above[0][1], statement, None))]
            for j, other in enumerate(its):
                best: tuple[float, _Trail] = (row[j][0] + added[j], (row[j][1], None, other))
                if above[j + 1][0] + removed < best[0]:
                    best = (above[j + 1][0] + removed, (above[j + 1][1], statement, None))
                if abs(i - j) <= band and above[j][0] < best[0]:
                    cost = above[j][0] + self._cost(statement, other)
                    if cost < best[0]:
                        best = (cost, (above[j][1], statement, other))
                row.append(best)
        total, trail = row[-1]
        pairs: list[Pair] = []
        while trail:
            pairs.append(trail[1:])
            trail = trail[0]
        return total, pairs[::-1]

    def _is_identical(self, own: Statement, its: Statement) -> bool:
        return own.kind == its.kind == "simple" and self.is_same(own, its)

    def _cost(self, own: Statement, its: Statement) -> float:
        self.comparisons += 1
        if self.comparisons > _MAX_COMPARISONS or not self.can_pair(own, its):
            return _NEVER
        likeness = self.likeness(own, its)
        cost = 0.0 if likeness == 1 else 1.9 - 1.4 * likeness
        if bool(own.next_branch) != bool(its.next_branch):
            cost += 0.2
        if own.body and its.body:
            cost += self._align(own.body, its.body)[0]
        return cost

    def _weight(self, statement: Statement) -> float:
        if statement not in self._weights:
            self._weights[statement] = sum(1 for _ in statement.walk())
        return self._weights[statement]

    def _own_features(self, statement: Statement) -> frozenset[object]:
        if statement not in self._features:
            names = [name for head in statement.heads for name in head.names]
            self._add_features(statement, self._renaming.student.features[statement], names)
        return self._features[statement]

    def _its_features(self, statement: Statement) -> frozenset[object]:
        if statement not in self._features:
            pairs = self._renaming.pairs
            names = [pairs.get(name, name) for head in statement.heads for name in head.names]
            self._add_features(statement, self._renaming.donor.features[statement], names)
        return self._features[statement]

    def _add_features(self, statement: Statement, plain: frozenset[int], names: list[Name]) -> None:
        self._features[statement] = frozenset([*plain, *names, *[(name,) for name in names[:1]]])


def _first_values(body: Block) -> dict[Name, Statement]:
    """Find the statements that set a variable to a constant before anything else mentions it."""
    found: dict[Name, Statement] = {}
    seen: set[Name] = set()
    for statement in body.statements:
        term = statement.term
        if (name := assigned(term)) and name not in seen and name.position is None:
            has_call = any(term.node.find("argument_list"))
            if term.names == (name,) and not has_call:
                found[name] = statement
        seen.update(term.names)
    return found


def is_declarator(term: Term) -> bool:
    return term.node.role == "declarator"


def assigned(term: Term) -> Name | None:
    """Return the variable that a declarator declares, or that a plain `=` sets."""
    term = term.bare
    if is_declarator(term):
        return term.names[0] if term.names else None
    is_plain = term.kind in ASSIGNMENTS and term.parts[1].kind == "="
    return term.parts[0].name if is_plain else None
