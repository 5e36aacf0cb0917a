"""Which of the student's variables and functions each of a donor's stands for."""

from collections import Counter
from collections.abc import Iterable

from grader.repairing.alignment.names import Name
from grader.repairing.alignment.outline import ProgramOutline, overlap
from grader.repairing.alignment.statements import Statement
from grader.repairing.alignment.terms import Term
from reference.syntax import SyntaxNode

_LEAST_SCORE = 0.12
_DOUBT = 0.2  # A second choice is tried if it scores within this of the first.
_MAX_PAIRS = 10_000
_COLLECTIONS = ("array_declarator", "pointer_declarator", "dimensions", "template_type")


class Renaming:
    """A one-to-one map from a donor's names to the student's. The rest of them are new."""

    def __init__(
        self, student: ProgramOutline, donor: ProgramOutline, pairs: dict[Name, Name]
    ) -> None:
        self.student = student
        self.donor = donor
        self.pairs = pairs
        # For loops that differ only in going by index or by element:
        self.same_loops: set[tuple[Statement, Statement]] = set()
        self.phrases: dict[int, tuple[int, str]] = {}  # `tokens[key:last]` is written as the text.
        self._new: dict[Name, str] = {}

    def bodies(self) -> list[tuple[SyntaxNode | None, SyntaxNode | None]]:
        """List the student's and the donor's functions that correspond. None is the top level."""
        pairs = [
            (own.definition, its.definition) for its, own in self.pairs.items() if its.definition
        ]
        return [
            (own, its)
            for own, its in [*pairs, (None, None)]
            if own in self.student.bodies and its in self.donor.bodies
        ]

    def spell(self, name: Name) -> str:
        """Return what a donor's name is called in the student's program."""
        if name in self.pairs:
            return self.pairs[name].text
        if name not in self._new:
            text, number = name.text, 1
            while self._is_taken(text, name):
                number += 1
                text = f"{name.text}{number}"
            self._new[name] = text
        return self._new[name]

    def is_same(self, own: Term, its: Term) -> bool:
        if own.shape != its.shape:
            return False
        if own.names == tuple(map(self.pairs.get, its.names)):
            return True
        own, its = own.bare, its.bare
        if own.operator in ("==", "!=", "*") and its.operator:
            return self.is_same(own.parts[0], its.parts[2]) and self.is_same(
                own.parts[2], its.parts[0]
            )
        return False

    def _is_taken(self, text: str, name: Name) -> bool:
        if text != name.text:
            return text in self.student.words or text in self.donor.words
        if name.definition:  # The student may call a function, and have forgotten to write it.
            return any(own.text == text for own in self.student.table)
        return text in self.student.words


def renamings(student: ProgramOutline, donor: ProgramOutline) -> list[Renaming]:
    """Return the likeliest renaming, and up to two more where it is in doubt."""
    functions = _pair_functions(student, donor)
    scores = _score_variables(student, donor, functions)
    best = _choose(scores)
    found = [best, _choose(_with_agreement(student, donor, scores, best))]
    doubts = [
        (scores[its, best[its]] - score if its in best else _DOUBT / 2, its, own)
        for (its, own), score in scores.items()
        if best.get(its) is not own and own.position is None
    ]
    for margin, its, own in sorted(doubts, key=lambda doubt: doubt[0])[:2]:
        if margin < _DOUBT:
            found.append(_choose(scores | {(its, own): 10.0}))
    distinct = [pairs for index, pairs in enumerate(found) if pairs not in found[:index]]
    return [Renaming(student, donor, functions | pairs) for pairs in distinct[:3]]


def _choose(scores: dict[tuple[Name, Name], float]) -> dict[Name, Name]:
    pairs: dict[Name, Name] = {}
    taken = set()
    for its, own in sorted(scores, key=scores.__getitem__, reverse=True):
        if its not in pairs and own not in taken:
            pairs[its] = own
            taken.add(own)
    return pairs


def _pair_functions(student: ProgramOutline, donor: ProgramOutline) -> dict[Name, Name]:
    def bodies(outline: ProgramOutline) -> dict[Name, frozenset[int]]:
        return {
            name: frozenset[int]().union(*map(outline.features.__getitem__, statements))
            for name in outline.table
            if name.definition
            and (statements := outline.statements.get(name.definition)) is not None
        }

    own_bodies, its_bodies = bodies(student), bodies(donor)
    own_arity, its_arity = _arities(student.table), _arities(donor.table)
    scores = {}
    for its, its_body in its_bodies.items():
        for own, own_body in own_bodies.items():
            if own_arity[own.definition] != its_arity[its.definition] and own.text != "main":
                continue
            if own.text == its.text:
                scores[its, own] = 2.0
            elif own.text not in donor.words and (score := overlap(own_body, its_body)) > 0.4:
                scores[its, own] = score
    return _choose(scores)


def _arities(names: Iterable[Name]) -> Counter[SyntaxNode | None]:
    return Counter(name.owner for name in names if name.position is not None)


def _score_variables(
    student: ProgramOutline, donor: ProgramOutline, functions: dict[Name, Name]
) -> dict[tuple[Name, Name], float]:
    owners = {its.definition: own.definition for its, own in functions.items()}
    own_variables = [(name, _kind(name)) for name in student.table if not name.definition]
    scores: dict[tuple[Name, Name], float] = {}
    for its in donor.table:
        if its.definition or (its.owner and its.owner not in owners) or len(scores) > _MAX_PAIRS:
            continue
        its_kind = _kind(its)
        for own, own_kind in own_variables:
            if own.owner is not owners.get(its.owner) and (
                student.is_python or (own.owner and its.owner)
            ):
                continue
            if its.position is not None or own.position is not None:
                if its.position == own.position:
                    scores[its, own] = 3.0
            elif own_kind == its_kind:
                score = overlap(student.uses[own], donor.uses[its])
                if own.text.lower() == its.text.lower():
                    score += 0.15
                if own.is_real != its.is_real:
                    score *= 0.7
                if score >= _LEAST_SCORE:
                    scores[its, own] = score
    return scores


def _kind(name: Name) -> tuple[int, str]:
    """Say what a variable can stand for: how many indices it takes, and its class, if any."""
    declarator = name.declarator
    while declarator and declarator.type == "init_declarator":
        declarator = declarator.child("declarator")
    parts = [node for node in (name.type, declarator) if node]
    nodes = [node for part in parts for node in part.walk(lambda node: node.role == "value")]
    depth = sum(node.type in _COLLECTIONS for node in nodes)
    classes = [node.text for node in nodes if node.type == "type_identifier"]
    if any(node.type == "boolean_type" or node.text == "bool" for node in nodes):
        return depth, "boolean"
    words = name.declaration.text.split(maxsplit=3)[:3] if name.declaration else []
    if name.position is None and {*words} & {"const", "constexpr", "final"} and not name.owner:
        return depth, "constant"
    is_class = classes and classes[0] not in ("vector", "ll", "lli", "ull", "ld", "LL")
    return depth, classes[0] if is_class else ""


def _with_agreement(
    student: ProgramOutline,
    donor: ProgramOutline,
    scores: dict[tuple[Name, Name], float],
    best: dict[Name, Name],
) -> dict[tuple[Name, Name], float]:
    """Raise the pairs that would make two statements the same, given the other pairs."""
    by_shape: dict[int, list[Term]] = {}
    for statement in student.features:
        for head in statement.heads:
            by_shape.setdefault(head.shape, []).append(head)
    raised = dict(scores)
    for statement in donor.features:
        for head in statement.heads:
            for own in by_shape.get(head.shape, ())[:8]:
                pairs = [*zip(head.names, own.names, strict=False)]
                agreeing = sum(best.get(its) is name for its, name in pairs)
                for pair in pairs:
                    if pair in raised and 2 * agreeing >= len(pairs) > 1:
                        raised[pair] += 0.15
    return raised
