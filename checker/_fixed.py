"""Numbers and signs that belong to a program's fixed text, and so are no results."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain

from checker._numerals import numerals
from checker._prompts import Line, is_in_source
from checker._unconditional import is_always_printed
from checker._wording import ALTERNATIVES, COPULAS, clauses_in, is_a_number, without_numbers

_DIGITS = re.compile(r"[0-9]+")
# A whole number after a word and before another number, with a colon or a noun to come between.
_IN_A_LABEL = re.compile(
    r"(?<=[^\W\d] )(?<!\bou )(?<!\bor )[0-9]+(?![0-9]|[.,][0-9])"
    r"(?=(?:[^:=]*[:=]| [^\W\d]{4})[^0-9]*[0-9])"
)
_RANGE = re.compile(
    r"(?:\b(?:de|entre|from|between) |\()[0-9]+ (?:a|at[eé]|e|to|and) [0-9]+(?![.,]?[0-9])",
    re.IGNORECASE,
)
# A threshold, an exponent, or the number of an item: "mais de 18", "elevado a 2", "1 - Soma: 9".
_CONSTANT = re.compile(
    r"\b(?:(?:mais|menos|acima|abaixo|maiores|menores|m[uú]ltiplos) (?:de|do que|que)"
    r"|elevado a|(?:more|less|older) than) [0-9]+(?![.,]?[0-9])"
    r"|^ *[0-9]{1,2} ?[-.] [^\W\d]+(?=[^:=0-9]*[:=] *-?[0-9])",
    re.IGNORECASE,
)
# The working that leads up to a result: "(7 + 8) / 2 =" or "3 x 2 x 1 =".
_WORKING = re.compile(
    r"(?<![0-9.,])[0-9][0-9.,]*(?:[ )]*(?:[+*/x\u00d7\u00f7]| - )[ (]*-?[0-9][0-9.,]*)+"
    r"(?=[ )]*= *-?[0-9])"
)
# What a count is a count of: "3 notas de 100", or "Notas de R$ 100,00: 3".
_OF = r"[^\W\d]{3,20}(?:\(s\))? (?:de|of) (?:R?\$ ?)?([0-9]{1,9}(?:[.,][0-9]{1,2})?)(?![0-9])"
_UNIT = re.compile(rf"(?<=[0-9] ){_OF}|\b{_OF}(?=(?: [^\W\d]{{1,20}})? ?[:=] *[0-9])")
GLUED_HYPHEN = re.compile(r"(?<![^\W\d])[^\W\d]{1,30}-(?=-?[0-9])")
_ENDS_OF_A_LABEL = "\"'%{$"  # In a source: the string's end, or a placeholder.
MOST_REMARKS = 8  # So many of the last lines may be closing remarks.


def without_fixed_text(lines: Sequence[Line], source: str) -> list[Line]:
    """Drop the remarks that the source spells out, and blank the numbers that it puts in labels."""
    forms = Counter(line.form for line in lines)
    constants = {each.value for each in numerals(source, decimal_comma=False)}

    def is_fixed(line: Line) -> bool:
        # One of several lines of a form is an item of a list, however it came to be printed.
        return forms[line.form] == 1 and line.text.strip() in source and is_a_remark(line.text)

    kept = (_without_fixed_labels(line, source) for line in lines if not is_fixed(line))
    return [line._replace(text=without_units(line.text, constants)) for line in kept]


def without_constant_remarks(lines: Sequence[Line], source: str) -> list[Line]:
    """Drop the remarks near the end that every run prints, such as "Feito pelo grupo 1"."""
    last = {line.text for line in lines[-MOST_REMARKS:] if _DIGITS.search(line.text)}
    constant = {text for text in last if is_a_remark(text) and is_always_printed(text, source)}
    return [line for line in lines if line.text not in constant]


def is_a_remark(text: str) -> bool:
    """Tell whether a line is in words, and gives no number as a value: "Fim do exercício 3"."""
    clauses = clauses_in(text)
    words = tuple(word for clause in clauses for word in clause.words)
    plain = without_numbers(words)
    if plain == words:
        return bool(words)
    leads = (
        before
        for clause in clauses
        for before, word in zip(("", *clause.words), clause.words)
        if is_a_number(word)
    )
    is_offered = "=" in text.strip("= ") or not ALTERNATIVES.isdisjoint(words)
    return (
        len(plain) > 1 and not is_offered and all(w.isalpha() and w not in COPULAS for w in leads)
    )


def units_in(text: str) -> list[Decimal]:
    return [_unit(found) for found in _UNIT.finditer(text)]


def without_units(text: str, units: Collection[Decimal]) -> str:
    """Blank these units. The text keeps its length."""

    def blanked(found: re.Match[str]) -> str:
        return re.sub("[0-9]", "#", found[0]) if _unit(found) in units else found[0]

    return _UNIT.sub(blanked, text)


def _unit(found: re.Match[str]) -> Decimal:
    return Decimal((found[1] or found[2]).replace(",", "."))


def without_label_hyphens(line: Line, source: str) -> Line:
    """Blank the hyphen of "Média-7.5" if it ends a label in the source, and so is no sign."""
    return line._replace(text=_at_label_hyphens(line.text, source, _ENDS_OF_A_LABEL, " "))


def with_label_hyphens_apart(answer: str, source: str) -> str:
    """Turn a solution's "Média-7.5" into "Média- 7.5", if its source shows that to be no sign."""
    return _at_label_hyphens(answer, source, _ENDS_OF_A_LABEL, "- ")


def without_hyphens_of(answer: str, output: str) -> str:
    """Blank the hyphen of an output's "Média-7.5" where the answer has "Média- 7.5"."""
    return _at_label_hyphens(output, answer, " ", " ") if "- " in answer else output


def _at_label_hyphens(text: str, model: str, ends: str, replacement: str) -> str:
    """Replace each hyphen between a word and a number, if in `model` one of `ends` follows it."""

    @cache
    def replaced(label: str) -> str:
        return label[:-1] + replacement if any(label + end in model for end in ends) else label

    return GLUED_HYPHEN.sub(lambda found: replaced(found[0]), text)


def _without_fixed_labels(line: Line, source: str) -> Line:
    """Blank a result's working, and the numbers that the source spells out in a label or a range:
    "Soma de 2 números: 11", "Contando de 1 até 5"."""
    if len(line.text) > 300:
        return line
    text = _WORKING.sub(lambda found: "#" * len(found[0]), line.text)
    for phrase in (_RANGE, _CONSTANT):
        text = phrase.sub(lambda each: "#" * len(each[0]) if each[0] in source else each[0], text)
    ranges = (_DIGITS.finditer(line.text, *each.span()) for each in _RANGE.finditer(line.text))
    for found in chain(_IN_A_LABEL.finditer(line.text), *ranges):
        if is_in_source(line.text, found, source):
            text = text[: found.start()] + "#" * len(found[0]) + text[found.end() :]
    return line._replace(text=text)
