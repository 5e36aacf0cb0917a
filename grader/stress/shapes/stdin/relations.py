"""Finding the invariants that tests keep, and weighing whether they do so by chance.

One that may be chance is not `firm`: most draws keep it, and some do not."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product
from math import lgamma, log

from grader.stress.shapes.stdin.commands import command_invariants
from grader.stress.shapes.stdin.evidence import CHANCE, ENOUGH, MOST_FIELDS, ListEvidence, firm_if
from grader.stress.shapes.stdin.grammar import (
    Alternatives,
    FieldTerm,
    InputField,
    Repetition,
    fields_of,
    same,
)
from grader.stress.shapes.stdin.graphs import EdgeFields, graph_invariants
from grader.stress.shapes.stdin.grids import GridFields, grid_invariants
from grader.stress.shapes.stdin.invariants import (
    CalendarDate,
    ColumnSum,
    Distinct,
    EqualLengths,
    FixedEnd,
    Invariant,
    KnownValue,
    Ordered,
    Unequal,
    UnequalGroups,
)
from grader.stress.shapes.stdin.keywords import date_order
from grader.stress.shapes.stdin.numbers import Domain, NumberDomain
from grader.stress.shapes.stdin.words import WordDomain


def list_invariants(evidence: ListEvidence) -> list[Invariant]:
    """Return the invariants of a list besides its bounds, in the order in which they apply."""
    found: list[Invariant] = []
    for fields in evidence.groups():
        edges = _edges(evidence, fields)
        found += graph_invariants(edges, evidence.lists, evidence.tests >= ENOUGH) if edges else ()
        found += _within_rows(evidence, fields, edges)
        found += _known_values(evidence, fields)
        if any(len(rows) > 1 for _, rows, _ in evidence.lists):
            found += _distinct(evidence, fields, edges)
            found += _sums(evidence, fields)
            found += _ordered(evidence, fields)
            found += _fixed_ends(evidence, fields)
    return [*found, *command_invariants(evidence), *_grids(evidence)]


def _edges(evidence: ListEvidence, fields: Sequence[InputField]) -> EdgeFields | None:
    """Find two neighbouring fields that the same earlier field bounds."""
    for one, other in pairwise(fields):
        domains = [domain for field in (one, other) if (domain := evidence.integers(field))]
        if len(domains) < 2 or (first := min(domain.low for domain in domains)) not in (0, 1):
            continue
        terms = [
            {b.term for b in evidence.bounds if b.field is field and b.is_upper}
            for field in (one, other)
        ]
        lasts = [
            last
            for count in evidence.scope
            if (last := same(count, int(first) - 1)) in terms[0] & terms[1]
        ]
        if lasts:
            last = min(lasts, key=lambda term: sum(term.of(f.outer) for f in evidence.lists))
            return EdgeFields(one, other, int(first), last)
    return None


def _within_rows(
    evidence: ListEvidence, fields: Sequence[InputField], edges: EdgeFields | None
) -> Iterator[Invariant]:
    rows = [row for found in evidence.lists for row in found.rows if fields and fields[-1] in row]
    candidates: list[Invariant] = []
    for field in fields:
        domain = evidence.domains[field]
        if isinstance(domain, NumberDomain) and domain.low < 0 < domain.high:
            candidates.append(Unequal(field, FieldTerm("constant")))
    for one, other in combinations(fields, 2):
        if not {row[one] for row in rows[:200]} & {row[other] for row in rows[:200]} and (
            len(rows) >= ENOUGH or not _overlap(evidence.domains[one], evidence.domains[other])
        ):
            continue
        is_word = isinstance(evidence.domains[one], WordDomain) and len(rows) >= ENOUGH
        is_edge = edges is not None and (one, other) == (edges.one, edges.other)
        candidates.append(
            firm_if(is_edge or evidence.tests >= ENOUGH or is_word, UnequalGroups([one], [other]))
        )
    if len(rows) >= ENOUGH:
        starts = range(len(fields) - 3)
        candidates += [UnequalGroups(fields[at : at + 2], fields[at + 2 : at + 4]) for at in starts]
    for at in range(len(fields) - 2):
        three = fields[at : at + 3]
        if rows and all(map(evidence.integers, three)):
            values = [[row[field] for field in three] for row in rows]
            if (order := date_order(values)) and min(v[order[0]] for v in values) > 1000:
                candidates.append(CalendarDate(three, order))
    return filter(evidence.keeps, candidates)


def _overlap(one: Domain, other: Domain) -> bool:
    if isinstance(one, NumberDomain) and isinstance(other, NumberDomain):
        return bool(one.low <= other.high and other.low <= one.high)
    return type(one) is type(other)


def _distinct(
    evidence: ListEvidence, fields: Sequence[InputField], edges: EdgeFields | None
) -> Iterator[Invariant]:
    kept: list[set[InputField]] = []
    groups = [*([field] for field in fields), *map(list, pairwise(fields))]
    groups += [list(fields)] if len(fields) > 2 else []
    for group in groups:
        is_edge = edges is not None and group == [edges.one, edges.other]
        if not is_edge and any(done <= set(group) for done in kept):
            continue
        columns = [column for column in evidence.columns(group[-1]) if len(column) > 1]
        # Names are often promised to differ, and tests about repeated words would have some.
        is_name = (
            isinstance(domain := evidence.domains[group[0]], WordDomain) and domain.longest > 2
        )
        is_common = is_name or min(len(columns), evidence.tests) >= ENOUGH
        for unordered in (True, False) if len(group) == 2 else (False,):
            if columns and evidence.keeps(invariant := Distinct(group, unordered)):
                kept.append(set(group))
                is_firm = is_edge or is_common or _expected_ties(evidence, group) >= 3
                yield firm_if(is_firm, invariant)
                break


def _expected_ties(evidence: ListEvidence, fields: Sequence[InputField]) -> float:
    """Estimate how many pairs of equal rows chance would have given."""
    ties = 0.0
    for found in evidence.lists:
        count = len(found.column(fields[-1]))
        pairs = count * (count - 1) / 2
        for field in fields:
            if pairs and isinstance(domain := evidence.domains[field], NumberDomain):
                pairs /= (max(found.column(field)) - min(found.column(field))) * domain.scale + 1
            else:
                pairs /= len(set(found.column(field))) + 1
        ties += pairs
    return ties


def _ordered(evidence: ListEvidence, fields: Sequence[InputField]) -> Iterator[Invariant]:
    numbers = [field for field in fields if isinstance(evidence.domains[field], NumberDomain)]
    can_move = all(not isinstance(part, Alternatives) for part in evidence.repetition.body)
    for group in (*([field] for field in fields), *map(list, pairwise(numbers))):
        for falling in (False, True):
            if not evidence.keeps(Ordered(group, falling)):
                continue
            chance = -sum(lgamma(len(set(column)) + 1) for column in evidence.columns(group[0]))
            if chance < 0:
                strict = len(group) > 1 and evidence.keeps(Ordered(group, falling, strict=True))
                moves_rows, can_move = can_move and len(group) == 1, False
                yield firm_if(chance < log(CHANCE), Ordered(group, falling, strict, moves_rows))


def _fixed_ends(evidence: ListEvidence, fields: Sequence[InputField]) -> Iterator[Invariant]:
    for field, place in product(filter(evidence.integers, fields), (0, -1)):
        columns = [column for column in evidence.columns(field) if len(set(column)) > 1]
        if len(columns) < 3 or field not in evidence.repetition.body:
            continue
        terms = (FieldTerm("constant", (), columns[0][place]), *map(same, evidence.scope))
        for invariant in filter(evidence.keeps, (FixedEnd(field, place, term) for term in terms)):
            chance = sum(log(column.count(column[place]) / len(column)) for column in columns)
            yield firm_if(chance < log(CHANCE), invariant)
            break


def _sums(evidence: ListEvidence, fields: Sequence[InputField]) -> Iterator[Invariant]:
    whole = [found for found in evidence.lists if found.whole]
    for field in fields:
        domain = evidence.domains[field]
        if not isinstance(domain, NumberDomain) or len(whole) < 3 or domain.low == domain.high:
            continue
        total = round(sum(whole[0].column(field)))
        for term in (FieldTerm("constant", (), total), *map(same, evidence.scope)):
            if evidence.keeps(invariant := ColumnSum(field, domain, term, 0)):
                yield invariant
                break
            is_count = term == evidence.repetition.end
            if (
                term.fields
                and not is_count
                and min(len(whole), evidence.tests) >= 2 * ENOUGH
                and domain.low >= 0
            ):
                signs = (ColumnSum(field, domain, term, sign) for sign in (1, -1))
                yield from filter(evidence.keeps, signs)


def _known_values(evidence: ListEvidence, fields: Sequence[InputField]) -> Iterator[Invariant]:
    places = [(other, fields_of(other)) for other in evidence.earlier]
    places.append(
        (evidence.repetition, [f for f in fields_of(evidence.repetition) if f not in fields])
    )
    for field in fields:
        domain = evidence.domains[field]
        candidates = (
            KnownValue(field, sources, repetition)
            for repetition, others in places
            if (alike := [f for f in others if type(evidence.domains[f]) is type(domain)])
            for sources in (*([source] for source in alike[:MOST_FIELDS]), alike)
        )
        if (known := next(filter(evidence.keeps, candidates), None)) and (
            isinstance(domain, WordDomain) or _is_sparse(evidence, known)
        ):
            yield known


def _is_sparse(evidence: ListEvidence, known: KnownValue) -> bool:
    """Tell whether numbers drawn at random would often have missed those seen before."""
    if not evidence.integers(known.field):
        return False
    chance = 0.0
    for found in evidence.lists:
        rows = found.outer[known.repetition]
        values = {row[field] for row in rows for field in known.sources if field in row}
        if values:
            share = len(values) / (max(values) - min(values) + 1)
            chance += len(found.column(known.field)) * log(share)
    return chance < log(CHANCE)


def _grids(evidence: ListEvidence) -> Iterator[Invariant]:
    parts = [p for p in evidence.repetition.body if isinstance(p, InputField | Repetition)]
    is_list = any(len(found.rows) > 1 for found in evidence.lists)
    for part in parts:
        if isinstance(part, Repetition):
            cells = fields_of(part)
            if is_list and len(parts) == 1 and len(cells) == 1 and cells[0] in part.body:
                yield from grid_invariants(GridFields(cells[0], part), evidence.lists)
        elif isinstance(domain := evidence.domains[part], WordDomain):
            is_even = is_list and evidence.keeps(EqualLengths(part))
            if is_even and domain.shortest < domain.longest:
                yield EqualLengths(part)
            if is_even and (len(parts) == 1 or domain.longest == 1):
                yield from grid_invariants(GridFields(part), evidence.lists)
