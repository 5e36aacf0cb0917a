"""Words that contradict the answer, beside numbers that agree with it. This is for `numbers`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from checker._essentials import essential_words, without_names
from checker._labels import Printed, versions
from checker._matching import Expected, Mismatch, Reads
from checker._numerals import same_number
from checker._prompts import Line, lines_of, without_opening, without_requests
from checker._wording import (
    OPPOSITES,
    Clause,
    Phrase,
    has_negation,
    is_a_number,
    is_negated,
    without_numbers,
    words_in,
)

_OUTCOMES = (
    *(("aprovado", "reprovado"), ("aprovada", "reprovada"), ("par", "impar"), ("even", "odd")),
    *(("positivo", "negativo"), ("positive", "negative"), ("passed", "failed")),
)
_LABELS = (
    *(("maior", "menor"), ("maximo", "minimo"), ("max", "min"), ("maximum", "minimum")),
    *(("largest", "smallest"), ("pares", "impares"), ("positivos", "negativos")),
    *(("vogais", "consoantes"), ("quociente", "resto"), ("area", "perimetro")),
)
_MOST_LINES = 20
_STEM = 3  # Words that start with the same so many letters are taken for one: "nota" and "notas".


def find_contradiction(expected: Expected, output: str, reads: Reads | None) -> Mismatch | None:
    """Find another outcome than the answer's, or two results with each other's label."""
    answer = without_requests(lines_of(expected.answer))
    if len(answer) > _MOST_LINES:
        return None
    lines = lines_of(output, reads)
    lines = without_requests(without_opening(lines) if expected.given.strip() else lines)
    # Earlier lines may be a title. One more, since the outcome may have a line of its own.
    last = lines[-len(answer) - 1 :]
    if any(has_negation(line.text) for line in (*answer, *last)):
        found = _reversed_outcome(expected, last)
    else:
        found = _another_outcome(expected, last) or _swapped_labels(
            answer, last, expected.tolerance
        )
    return found and found._replace(may_be_prompts=not reads)


def _reversed_outcome(expected: Expected, lines: Sequence[Line]) -> Mismatch | None:
    """Find another answer's line that is this one's but for a negation, or for yes and no."""
    # Where one line of the answer has a negation and another lacks it, both are due.
    due = {*map(without_numbers, essential_words(expected))}
    for own, other in _counterparts(expected):
        lacking, added = _difference(own, other)
        is_opposite = (*lacking, *added) in OPPOSITES or (
            len(lacking + added) == 1 and has_negation(" ".join(lacking + added))
        )
        for line in lines if is_opposite and other not in due else ():
            words = without_numbers(words_in(line.text))
            is_alike = has_negation(line.text) == has_negation(" ".join(other))
            if words[-len(other) :] == other and is_alike and {*lacking}.isdisjoint(words):
                return Mismatch("differs", " ".join(own), " ".join(other), line.number)
    return None


def _another_outcome(expected: Expected, lines: Sequence[Line]) -> Mismatch | None:
    """Find words that another answer has in place of this one's, which the output lacks."""
    printed = [(line, words_in(line.text)) for line in lines]
    alternatives = list(_alternatives(expected))
    if not alternatives:
        return None
    echoes = {*filter(is_a_number, words_in(expected.given))} - {*words_in(expected.answer)}
    stems = {word[:_STEM] for _, words in printed for word in words}
    for own, other, is_learnt in alternatives:
        has_own = any(w[:_STEM] in stems for w in own if len(w) >= _STEM or len(own) == 1)
        for line, words in printed:
            # Beside the right outcome, only a line that is nothing but another one contradicts.
            if has_own and (words != other or line.is_a_heading):
                continue
            for at in range(len(words)):
                before, after = words[:at], words[at + len(other) :]
                # "sem recuperação", or the unit of an echo: "100 Celsius = 212 F".
                is_aside = is_negated(Clause(before[-1:], "")) or not echoes.isdisjoint(before[-1:])
                if words[at : at + len(other)] != other or (is_learnt and is_aside):
                    continue
                # An outcome ends its line or labels a result, unlike the words of a title.
                numbers = {*filter(is_a_number, words)}
                labels = is_learnt and len(other[0]) >= _STEM and numbers and not numbers & echoes
                if labels or not (after or line.asks):
                    return Mismatch("differs", " ".join(own), " ".join(other), line.number)
    return None


def _alternatives(expected: Expected) -> Iterator[tuple[Phrase, Phrase, bool]]:
    """Yield words of the answer, what may stand in their place, and whether a test shows that."""
    words = {word for line in essential_words(expected) for word in line}
    for pair in _OUTCOMES:
        for one, other in (pair, pair[::-1]):
            if one in words and other not in words:
                yield (one,), (other,), False
    stems = {word[:_STEM] for word in words}
    for ours, theirs in _counterparts(expected):
        own, different = _difference(ours, theirs)
        is_new = all(word in words or word[:_STEM] not in stems for word in different)
        if is_new and not words.issuperset(different) and {*own} - {*expected.fixed}:
            yield own, different, True


def _counterparts(expected: Expected) -> Iterator[tuple[Phrase, Phrase]]:
    """Pair the words of each line of the answer with those of others that have as many numbers."""
    rivals = [tuple(rival.split()) for rival in expected.rivals]
    lines, given = essential_words(expected), words_in(expected.given)
    for line in dict.fromkeys([*lines, *(without_names(each, given) for each in lines)]):
        plain = without_numbers(line)
        for rival in rivals:
            theirs = without_numbers(rival)
            if theirs and len(line) - len(plain) == len(rival) - len(theirs):
                yield plain, theirs


def _difference(one: Phrase, other: Phrase) -> tuple[Phrase, Phrase]:
    """Drop the words with which two phrases both start or both end."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    while one and other and one[-1] == other[-1]:
        one, other = one[:-1], other[:-1]
    return one, other


def _swapped_labels(
    answer: Sequence[Line], lines: Sequence[Line], tolerance: float | None
) -> Mismatch | None:
    wanted, found = _labelled(answer), _labelled(lines)

    def agree(label: str, other: str) -> bool:
        return same_number(wanted[label].value, found[other].value, tolerance)

    for one, other in _LABELS:
        is_in_both = {one, other} <= wanted.keys() & found.keys()
        if is_in_both and agree(one, other) and agree(other, one) and not agree(one, one):
            due, printed = wanted[one], found[one]
            return Mismatch("differs", f"{one} {due.text}", f"{one} {printed.text}", printed.line)
    return None


def _labelled(lines: Sequence[Line]) -> dict[str, Printed]:
    """Map each word to the number that it leads up to, where no word follows a line's last."""
    numbers = next(versions(lines, []))
    trailing = {each.line for each in numbers if each.is_last and words_in(each.after)}
    labelled = {}
    for number in numbers:
        words = words_in(number.before)
        if number.line not in trailing and {"que", "than"}.isdisjoint(words):
            labelled.update(dict.fromkeys(words, number))
    return labelled
