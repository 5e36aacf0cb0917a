"""Which count, length or value is an input's size."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.stress.shapes.stdin.grammar import FieldTerm, InputField, Lists, Repetition, repetitions
from grader.stress.shapes.stdin.model import InputModel
from grader.stress.shapes.stdin.numbers import NumberDomain
from grader.stress.shapes.stdin.words import WordDomain


class SizeMeasure(NamedTuple):
    """A field of a list's rows, or with no field the list's own length."""

    repetition: Repetition
    field: InputField | None
    is_word: bool = False

    @property
    def key(self) -> object:
        return self.field or self.repetition

    def of(self, lists: Lists) -> int:
        found = lists.get(self.repetition, ())
        if self.field is None:
            return max((len(rows) for _, rows, _ in found), default=0)
        values = (value for one in found for value in one.column(self.field))
        return max(map(len if self.is_word else int, values), default=0)


class InputSizes:
    """The `main` measure of a model's inputs, and how the others grow with it in the tests."""

    def __init__(self, model: InputModel) -> None:
        self._model = model
        measures = [measure for measure in self._lengths() if self._varies(measure)]
        are_lengths = bool(measures)
        measures = measures or [measure for measure in self._values() if self._varies(measure)]
        cases = [m for m in measures if any(self._counts_cases_of(m, other) for other in measures)]
        tops = {m: max(map(m.of, model.tests)) for m in measures if m not in cases}
        # The first count is the usual N, though the edges or queries after it may be more.
        self.main = next((m for m, top in tops.items() if 10 * top >= max(tops.values())), None)
        self._largest: dict[SizeMeasure, int] = {}
        if self.main:
            largest = max(reversed(model.tests), key=self.main.of)
            self._largest = {
                measure: measure.of(largest)
                for measure in tops
                if are_lengths or measure == self.main
            }
        self._cases = cases

    def for_size(self, size: int) -> dict[object, int]:
        """Return the counts of one case of this size, in the proportions of the largest test."""
        assert self.main
        top = max(self._largest[self.main], 1)
        sizes = {
            m.key: max(1, value * size // top) if 10 * value >= top else min(value, size)
            for m, value in self._largest.items()
        }
        sizes.update({measure.key: 1 for measure in self._cases})
        for measure in (*self._largest, *self._cases):
            allowed = self.range_of(measure)
            sizes[measure.key] = min(max(sizes[measure.key], allowed.start), allowed.stop - 1)
        return sizes

    def range_of(self, measure: SizeMeasure) -> range:
        if measure.field is None:
            return self._model.lengths[measure.repetition]
        domain = self._model.domains[measure.field]
        if isinstance(domain, WordDomain):
            return range(domain.shortest, domain.longest + 1)
        assert isinstance(domain, NumberDomain)
        return range(int(domain.low), int(domain.high) + 1)

    def _varies(self, measure: SizeMeasure) -> bool:
        allowed = self.range_of(measure)
        return allowed.stop - 1 > max(allowed.start, 1)

    def _lengths(self) -> Iterator[SizeMeasure]:
        for repetition, fields in self._model.fields.items():
            if repetition in self._model.lengths:
                yield SizeMeasure(repetition, None)
            for field in fields:
                is_word = isinstance(self._model.domains[field], WordDomain)
                if is_word or field in self._model.counts:
                    yield SizeMeasure(repetition, field, is_word)

    def _values(self) -> Iterator[SizeMeasure]:
        for repetition, fields in self._model.fields.items():
            for field in fields:
                domain = self._model.domains[field]
                if isinstance(domain, NumberDomain) and not domain.decimals and domain.low >= 0:
                    yield SizeMeasure(repetition, field)

    def _counts_cases_of(self, outer: SizeMeasure, inner: SizeMeasure) -> bool:
        """Tell whether one measure counts cases, each of which has a large count of its own."""
        if inner == outer or inner.field not in self._model.counts:
            return False
        counted = [
            repetition
            for repetition in self._model.root.body
            if isinstance(repetition, Repetition)
            and (
                outer.field in repetition.end.fields
                if isinstance(repetition.end, FieldTerm)
                else outer.key is repetition
            )
        ]
        is_inside = any(inner.repetition in repetitions(repetition) for repetition in counted)
        tops = [max(map(measure.of, self._model.tests)) for measure in (outer, inner)]
        return is_inside and 10 * tops[1] >= tops[0]
