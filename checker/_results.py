"""The comparison `numbers`: the output's results are the answer's, in order."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from checker._contradictions import find_contradiction
from checker._essentials import essential_numbers
from checker._fixed import (
    GLUED_HYPHEN,
    without_constant_remarks,
    without_fixed_text,
    without_label_hyphens,
)
from checker._labels import Printed, counts_in, lists_in, versions, versions_as_lists
from checker._matching import Expected, Mismatch, Reads
from checker._numerals import numerals, places, rounds_to, same_number
from checker._prompts import (
    Line,
    lines_of,
    readings,
    without_numbered_prompts,
    without_requests,
)
from checker._rounding import echoed_real, rounded_in
from checker._wording import has_negation, is_a_farewell, words_in
from checker._words import compare_words

_ALTERNATIVE = re.compile(r"\b(?:ou|or)\b", re.IGNORECASE)
_COMPARED = re.compile(r"\b(?:que|than) $", re.IGNORECASE)
_DENIED = re.compile(r"\b(?:n[aã]o (?:é|eh?|vale|d[aá]|s[aã]o)|not|isn't|no es):? $", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]|[=:>]")
_LOOKED_FOR, _SMALL_TEST = 5, 100


def compare_numbers(expected: Expected, output: str, reads: Reads | None) -> Mismatch | None:
    if mismatch := _compare_results(expected, output, reads):
        answer, printed = essential_numbers(expected, output)
        if answer == expected.answer:
            return mismatch
        if other := _compare_results(expected._replace(answer=answer), printed, reads):
            return mismatch._replace(may_be_prompts=mismatch.may_be_prompts or other.may_be_prompts)
    return find_contradiction(expected, output, reads)


def _compare_results(expected: Expected, output: str, reads: Reads | None) -> Mismatch | None:
    test, lines = _NumbersTest(expected), _without_farewell(lines_of(output, reads))
    if not reads:
        mismatch = test.compare(without_requests(lines), output, None)
        return mismatch and mismatch._replace(may_be_prompts=test.could_be_in(output))
    has_input = bool(expected.given.strip())
    lines = [without_label_hyphens(line, reads.source) for line in lines]
    each = [without_requests(one) for one in readings(lines, reads.source, has_input=has_input)]
    # Echoes are ignored only in the barest reading that could hold the answer. Otherwise the
    # answer might be found in the prompts, and the program's real result be taken for an echo.
    barest = next((one for one in each[::-1] if test.has_room_in(one)), each[min(1, len(each) - 1)])
    # Nor may a lone answer be found in a remark that every run prints.
    if len(test.results) == 1 and test.has_room_in(
        own := without_constant_remarks(barest, reads.source)
    ):
        barest = own
    unnumbered = without_numbered_prompts(barest, lines, len(expected.given.split()))
    unlabelled = without_fixed_text(unnumbered, reads.source) if test.results else unnumbered
    if not (mismatch := test.compare(barest, output, reads)) or any(map(test.is_exactly, each)):
        return None
    return mismatch if unlabelled == barest or test.compare(unlabelled, output, reads) else None


def _without_farewell(lines: list[Line]) -> list[Line]:
    """Drop a closing "Fim do exercício 3", whose number could pass for a result."""
    return lines[:-1] if len(lines) > 1 and is_a_farewell(words_in(lines[-1].text)) else lines


def may_rest_on_a_prompt(expected: Expected, output: str) -> bool:
    """Tell whether the numbers that made an output right might be those of its prompts."""
    test, lines = _NumbersTest(expected), without_requests(lines_of(output))
    if not (test.results and any(line.has_letters for line in lines)):
        return False
    numbers = [*versions(lines, test.given)][-1]
    counts_up = [each.value for each in numbers] == [*range(1, len(numbers) + 1)]
    return (
        len(numbers) != len(test.results)
        or counts_up
        or any(each.is_an_operand or _LETTER.search(each.after) for each in numbers[-1:])
        or any(line.asks for line in lines[-1:])
        or not output.endswith("\n")
        or bool(GLUED_HYPHEN.search(output))
    )


def picks_from_input(tests: Iterable[tuple[str, str]]) -> bool:
    """Tell whether every answer only has numbers of its input. `tests` are (answer, input)."""
    each_test = (_NumbersTest(Expected(answer, given)) for answer, given in tests)
    return all(each.value in test.counts for test in each_test for each in test.results)


class _NumbersTest:
    """A test's numbers, ready to be compared with one reading of an output after another."""

    def __init__(self, expected: Expected) -> None:
        self.expected = expected
        self.given = [each.value for each in numerals(expected.given)]
        self.counts = counts_in(expected.given)
        lines = _without_farewell(lines_of(expected.answer))
        self.lines = without_requests(lines)
        if not self.lines and not any(line.asks for line in lines):
            self.lines = lines
        self.answers = list(versions(self.lines, self.given))
        self.results = self.answers[-1]
        self.lists = list(versions_as_lists(self.lines, self.given))
        is_small = len(self.given) + len(self.results) <= _SMALL_TEST
        self._reals = [each for each in self.given if "." in str(each)] if is_small else []
        may_be_rounded = expected.tolerance is None and not expected.unrounded
        self._rounded = rounded_in(self.lines, expected.rivals) if may_be_rounded else ()
        self.denies = has_negation(" ".join(line.text for line in self.lines))

    def compare(self, lines: list[Line], output: str, reads: Reads | None) -> Mismatch | None:
        found = [[*map(self._as_given, each)] for each in versions(lines, self.given)]
        if not self.results or (self.denies and all(self._is_given(n) for n in self.results)):
            return self._without_results(found[-1], output, reads)
        mismatch = None
        for version in found:
            for answer in self.answers:
                if not (mismatch := self._with_echoes(answer, version)):
                    return None
        # Where a comma may part two numbers, nothing else is forgiven: 5,7 is not 7 after an echo.
        split = list(versions_as_lists(lines, self.given))
        pairs = [(a, b) for a in self.answers for b in split] + [
            (a, b) for a in self.lists for b in found + split
        ]
        if any(len(a) == len(b) > 1 and all(map(self._agree, a, b)) for a, b in pairs):
            return None
        return mismatch

    def has_room_in(self, lines: list[Line]) -> bool:
        found = [*versions(lines, self.given)][-1]
        split = [*versions_as_lists(lines, self.given)][-1:]
        return max(map(len, [found, *split])) >= len(self.results)

    def is_exactly(self, lines: list[Line]) -> bool:
        """Tell whether the lines have the answer's numbers, and no others but plain echoes."""
        found = [*versions(lines, self.given)][-1]
        is_as_long = 0 < len(found) == len(self.results) and not self.denies
        return is_as_long and not self._with_echoes(self.results, found)

    def could_be_in(self, output: str) -> bool:
        """Tell whether the first results are in the output at all, even joined to a prompt."""
        found = {output[each.start : each.end]: each.value for each in numerals(output)}
        return all(
            any(
                same_number(result.value.copy_abs(), value.copy_abs(), self.expected.tolerance)
                or rounds_to(value.copy_abs(), result.value.copy_abs())
                or result.text.lstrip("-").partition(".")[0] in text
                for text, value in found.items()
            )
            for result in self.results[:_LOOKED_FOR]
        )

    def _agree(self, wanted: Printed, found: Printed) -> bool:
        return same_number(wanted.value, found.value, self.expected.tolerance) or (
            wanted.value in self._rounded
            and places(wanted.value) == 1
            and rounds_to(found.value, wanted.value)
        )

    def _as_given(self, number: Printed) -> Printed:
        """Restore a real of the input that was printed rounded."""
        if not self._reals or self._is_given(number):
            return number
        if any(self._agree(each, number) for each in self.results):
            return number
        real = echoed_real(number.value, self._reals, [each.value for each in self.results])
        return number if real is None else number._replace(value=real)

    def _is_given(self, number: Printed) -> bool:
        return number.value in self.counts

    def _without_results(
        self, found: list[Printed], output: str, reads: Reads | None
    ) -> Mismatch | None:
        """Judge an output where the answer is in words, such as "impossível", or is nothing."""
        is_worded = any(line.has_letters and not line.asks for line in self.lines)
        for numbers in lists_in(found):
            is_a_remark = is_worded or numbers[0].is_an_operand or has_negation(numbers[0].place[0])
            for each in numbers:
                if not (is_a_remark and self._is_given(each)):
                    return Mismatch("extra", "", each.text, each.line)
        return compare_words(self.expected, output, reads) if is_worded else None

    def _with_echoes(self, wanted: list[Printed], found: list[Printed]) -> Mismatch | None:
        """Find the answer's numbers among those found. All the others must be fair echoes."""
        results = self._align(wanted, found)
        if isinstance(results, Mismatch):
            return results
        if not (mismatch := self._unfair(results, found)):
            return None
        latest = self._align(wanted[::-1], found[::-1])
        return mismatch if isinstance(latest, Mismatch) else self._unfair(latest[::-1], found)

    def _align(self, wanted: list[Printed], found: list[Printed]) -> list[Printed] | Mismatch:
        results: list[Printed] = []
        echo = None
        for each in found:
            due = wanted[len(results)] if len(results) < len(wanted) else None
            if due and self._agree(due, each):
                results.append(each)
                echo = None
            elif self._is_given(each):
                echo = each
            elif due and not (len(found) > len(wanted) and self._is_among(due, found)):
                return Mismatch("differs", due.text, each.text, each.line)
            else:
                return Mismatch("extra", "", each.text, each.line)
        if len(results) == len(wanted):
            return results
        due = wanted[len(results)]
        if sorted(each.value for each in found) == sorted(each.value for each in wanted):
            return Mismatch("order", due.text)
        if echo:
            return Mismatch("differs", due.text, echo.text, echo.line)
        return Mismatch("missing", due.text)

    def _is_among(self, due: Printed, found: list[Printed]) -> bool:
        return any(self._agree(due, each) for each in found)

    def _unfair(self, results: list[Printed], found: list[Printed]) -> Mismatch | None:
        """Find a denied result, or an echo that stands for a result or as one more."""
        for each in results:
            if not self.denies and _DENIED.search(each.before[-20:]):
                return Mismatch("negated", each.text, each.before[-20:].strip(), each.line)
        last = results[-1]
        if self._is_given(last) and last.awaits_a_result and not self.results[-1].awaits_a_result:
            return Mismatch("missing", self.results[-1].text)
        if len(results) == len(found):
            return None
        chosen = set(map(id, results))
        echoes = [each for each in found if id(each) not in chosen]
        opens = self._opens_with_the_input(echoes, results, found)
        places = {each.place for each in results}
        suspects = [each for each in echoes if each.place in places and not opens]
        for numbers in lists_in(found):
            own = [each for each in numbers if id(each) not in chosen]
            if 0 < len(own) < len(numbers) and not self._leads_up(numbers, own, results):
                suspects += own
        suspects = suspects or self._rivals(results, echoes, found)
        return Mismatch("echoed", "", suspects[0].text, suspects[0].line) if suspects else None

    def _opens_with_the_input(
        self, echoes: list[Printed], results: list[Printed], found: list[Printed]
    ) -> bool:
        """Tell whether all echoes come first and are the whole input, but perhaps for its count.
        One number before several is rather a list that starts too soon."""
        values = [each.value for each in echoes]
        is_whole = values == self.given or (self._is_counted() and values == self.given[1:])
        is_first = found[len(echoes)] is results[0]
        return is_whole and is_first and (len(echoes) > 1 or len(results) == 1)

    def _leads_up(self, numbers: list[Printed], own: list[Printed], results: list[Printed]) -> bool:
        """Tell whether a list is a piece of the input and then one result, as in "5 6 11"."""
        if len(own) != len(numbers) - 1 or own[-1] is numbers[-1]:
            return False
        if any(_ALTERNATIVE.search(each.before) for each in numbers[1:]):
            return False
        values = [each.value for each in own]
        return values == self.given if len(results) == 1 else len(values) < len(self.given)

    def _rivals(
        self, results: list[Printed], echoes: list[Printed], found: list[Printed]
    ) -> list[Printed]:
        """Where a result is a number of the input, find the echoes that compete with it.

        The result must then stand out: it is echoed too, as often as any, or it follows them all.
        """
        doubtful = [each for each in results if self._is_given(each)]
        echoes = [each for each in echoes if not _COMPARED.search(each.before[-10:])]
        if self._is_counted() and self.counts[self.given[0]] == 1:
            echoes = [each for each in echoes if each.value != self.given[0]]
        if not (doubtful and echoes):
            return []
        echoed, counts = Counter(each.value for each in echoes), self.counts.copy()
        if self._is_counted() and counts[self.given[0]] > max(1, echoed[self.given[0]]):
            counts[self.given[0]] -= 1
        most = max(count / counts[value] for value, count in echoed.items())
        doubtful = [each for each in doubtful if echoed[each.value] / counts[each.value] < most]
        if not doubtful:
            return []
        order = {id(each): at for at, each in enumerate(found)}
        first = doubtful[0]
        follows = order[id(first)] > order[id(echoes[-1])] and _LETTER.search(first.before)
        says_more = Counter(each.value for each in found) != Counter(self.given)
        is_clear = follows and says_more and not _COMPARED.search(first.before[-10:])
        return [] if is_clear and not self.expected.picks else echoes[::-1]

    def _is_counted(self) -> bool:
        """Tell whether the input starts by saying how many numbers follow."""
        return len(self.given) > 1 and self.given[0] == len(self.given) - 1
