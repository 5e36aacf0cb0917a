"""Widening the ranges of tests that are too few to show them."""

from collections.abc import Iterator, Mapping, Sequence, Set
from math import prod

from grader.stress.shapes.stdin.evidence import ENOUGH, firm_if
from grader.stress.shapes.stdin.grammar import (
    FieldTerm,
    InputField,
    Repetition,
    fields_of,
    flat,
    repetitions,
)
from grader.stress.shapes.stdin.invariants import Bound
from grader.stress.shapes.stdin.numbers import Domain, NumberDomain
from grader.stress.shapes.stdin.words import WordDomain

# A field that stops short of one of these may be a grade, a month, an hour, a day or a minute.
_USUAL_LIMITS = (10, 12, 23, 31, 59, *(10**power for power in range(2, 19)))
_LEAST_NEW_INPUTS = 12
_LARGE_COUNT = 8
_SAFE_COUNT = 3  # Few statements ask for more than so many of anything.


def widen(
    root: Repetition, domains: Mapping[InputField, Domain], counts: Set[InputField], tests: int
) -> Iterator[Bound]:
    """Widen the ranges of the fields outside lists, and yield the old ones as soft bounds."""
    if len(domains) == 1 and isinstance(only := next(iter(domains.values())), WordDomain):
        if only.longest == 1 and len(list(repetitions(root))) == 1:
            only.add_small_letters()  # Otherwise every input would be one of the tests.
        return
    numbers = {
        field: domain
        for field in fields_of(root)
        if field in root.body
        and field not in counts
        and isinstance(domain := domains[field], NumberDomain)
        # A value that several tests share is part of the format.
        and (domain.low < domain.high or tests <= 2)
    }
    if tests > ENOUGH or not numbers:
        return
    before = {field: (domain.low, domain.high) for field, domain in numbers.items()}
    for domain in numbers.values():
        for field, (low, high) in before.items():
            is_alike = bool(numbers[field].decimals) == bool(domain.decimals)
            if is_alike and low <= domain.high and domain.low <= high:
                _share(domain, low, high)
    is_flat = all(isinstance(part, InputField) for part in flat(root.body))
    if is_flat and all(isinstance(domains[field], NumberDomain) for field in fields_of(root)):
        _make_room(list(numbers.values()), tests)
    for field, (low, high) in before.items():
        if low < high and not numbers[field].decimals:
            if numbers[field].low < low:
                yield firm_if(False, Bound(field, FieldTerm("constant", (), int(low)), False))
            if numbers[field].high > high >= low + tests:
                yield firm_if(False, Bound(field, FieldTerm("constant", (), int(high)), True))


def _share(domain: NumberDomain, low: float, high: float) -> None:
    """Take on a neighbour's range, but keep the sign, and stop at the next usual limit."""
    limit = next((limit for limit in _USUAL_LIMITS if limit >= domain.high), domain.high)
    domain.high = max(domain.high, min(high, limit if domain.high > 0 else domain.high))
    domain.low = min(domain.low, low if domain.low < 0 else max(low, min(domain.low, 1)))


def _make_room(domains: Sequence[NumberDomain], tests: int) -> None:
    """Raise the tops of ranges that hold little but the tests, which may not be shown."""
    new = prod((domain.high - domain.low) * domain.scale + 1 for domain in domains) - tests
    if new >= _LEAST_NEW_INPUTS:
        return
    for domain in domains:
        if domain.low == domain.high > _SAFE_COUNT:
            domain.low = max(_SAFE_COUNT, domain.low // 2)
        elif domain.high > 0 and (new < 3 or domain.high not in _USUAL_LIMITS):
            domain.high = next((n for n in _USUAL_LIMITS if n >= domain.high + 4), domain.high)


def least_length(root: Repetition, repetition: Repetition, seen: range, tests: int) -> int:
    """Return how short a list may be. It is what the tests show, unless none of them is small."""
    is_cases = repetition in root.body and len(fields_of(root)) <= (
        1 if isinstance(repetition.end, FieldTerm) else 4
    )
    is_cases = is_cases and sum(isinstance(part, Repetition) for part in root.body) == 1
    inner = list(repetitions(repetition))[1:]
    own = set(fields_of(repetition))
    if is_cases and any(type(p.end) is FieldTerm and own & set(p.end.fields) for p in inner):
        return min(seen.start, 1)
    if seen.start > _LARGE_COUNT and len(seen) > 1:
        return _SAFE_COUNT
    if tests <= 2 and (is_cases or seen.start > _LARGE_COUNT):
        return min(seen.start, _SAFE_COUNT)
    return seen.start
