"""The numbers of a text, each with its surroundings, and which of them only label a result."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from checker._numerals import numerals
from checker._prompts import Line

_NEAR = 40
_COMMA_BETWEEN_DIGITS = re.compile(r"[0-9],[0-9]")
_SEPARATOR = re.compile(r"[\s,;|/()\[\]'\"-]*(?:(?:e|and|y|ou|or)\s+)?", re.IGNORECASE)
_ORDINAL = re.compile(
    r"\.?[ºª](?![CFK]\b)|(?:[oa°]|st|nd|rd|th)\b(?= *[^\W\d]{3})|\.? ?[)] ?[^\W\d]"
)
_NAME = re.compile(r"(?<![^\W_])[^\W\d_]{1,12}[_^]?$|[\[(]$")
_ARTICLE = re.compile(r"\b(?:d?[oa]s|the|first|l[oa]s) $", re.IGNORECASE)
_NOUN = re.compile(r" (?!h\b|hor|hour|min)[^\W\d]{3}")
_RATE = re.compile(r"\b(?:de|com|of|with|a|at) $|\($", re.IGNORECASE)
_HEAD = re.compile(r"([^\W\d]+|[*\u00d7^#])[ #.]*$")
_ENDS_LABEL = re.compile(r"[ \])]*(?:[:=]|->)")
_ENDS_INDEX = re.compile(r"\]|\) ?=")
_QUESTION = re.compile(r"(?:(?![A-ZÀ-Þ][a-zß-ÿ])[^.!:=?]){0,80}\?")
_OPERAND = re.compile(
    r"\b(?:de|do|da|entre|at[eé]|para|por|com|que|of|between|to|for|from|by|than|hasta) $",
    re.IGNORECASE,
)
_BROKEN_OFF = re.compile(
    r"[ !)]*(?:(?:é|eh?|es|is|vale|s[aã]o|are)(?: igual a)? ?[:=]?|[:=]|->)"
    r"(?: *(?:None|null|undefined|-?nan|-?inf))?",
    re.IGNORECASE,
)
# What follows these is what they work on, and never their value, as it may be in "total de 2".
_FUNCTION_OF = re.compile(
    r"\b(?:fac?torial|fibonacci|dobro|triplo|quadrado|cubo|raiz(?: quadrada)?|metade|m[oó]dulo"
    r"|sucessor|antecessor|double|square|cube|root|half) (?:de|do|of)(?: n[uú]mero)? $",
    re.IGNORECASE,
)
# But not after these: "O vetor tem módulo de 5".
_HAVING = re.compile(
    r"\b(?:t[eê]m|ter[aá]|teve|possu\w+|apresent\w+|resulta em|com|has|have|with)"
    r" (?:(?:[oa]|uma?|the) )?$",
    re.IGNORECASE,
)
_OPERATOR = re.compile(r" ?(?:[-+*/x%^\u00d7\u00f7]|\*\*|//) ?")
_LETTER = re.compile(r"[^\W\d_]")


class Printed(NamedTuple):
    """A number as it stands in a line."""

    value: Decimal
    text: str
    before: str  # From the number before it, or from the start of the line.
    after: str
    line: int  # The line's number.
    place: tuple[str, int]  # The line's form, and which of its numbers this is.
    is_last: bool

    @property
    def continues_a_list(self) -> bool:
        return bool(self.place[1] and _SEPARATOR.fullmatch(self.before[:_NEAR]))

    @property
    def is_an_operand(self) -> bool:
        """Whether it follows a word such as "de" or "between"."""
        return bool(_OPERAND.search(self.before[-_NEAR:]))

    @property
    def awaits_a_result(self) -> bool:
        """Whether its line breaks off where a result is due, as "O fatorial de 2 é" does."""
        after = self.after[:_NEAR].rstrip(" .")
        before = self.before[-_NEAR:]
        function = not (after or self.place[1]) and _FUNCTION_OF.search(before)
        is_argument = function and not _HAVING.search(before[: function.start()])
        return self.is_last and bool(is_argument or _BROKEN_OFF.fullmatch(after))


Rows = list[list[Printed]]


def versions(lines: Sequence[Line], given: Sequence[Decimal]) -> Iterator[list[Printed]]:
    """Yield the lines' numbers: all, and then without names, labels and plain echoes in turn."""
    yield from _versions(_rows(lines, decimal_comma=True), given)


def versions_as_lists(lines: Sequence[Line], given: Sequence[Decimal]) -> Iterator[list[Printed]]:
    """Do as `versions` does, but take 2,3 for two numbers. Yield nothing if there is no such."""
    if any(_COMMA_BETWEEN_DIGITS.search(line.text) for line in lines):
        yield from _versions(_rows(lines, decimal_comma=False), given)


def _versions(rows: Rows, given: Sequence[Decimal]) -> Iterator[list[Printed]]:
    unnamed = [[each for each in row if not _is_a_name(each)] for row in rows]
    unlabelled, known = _without_labels(unnamed), set(given)
    unechoed = [_without_echoes(row, given, known) for row in unlabelled]
    count = -1
    for version in (rows, unnamed, unlabelled, unechoed):
        if count != (count := sum(map(len, version))):
            yield [each for row in version for each in row]


def _rows(lines: Sequence[Line], *, decimal_comma: bool) -> Rows:
    rows = []
    for line in lines:
        found, text = list(numerals(line.text, decimal_comma=decimal_comma)), line.text
        edges = [0, *(edge for each in found for edge in each[1:]), len(text)]
        gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2])]
        form = "#".join(gap.strip() for gap in gaps)
        rows.append(
            [
                Printed(
                    each.value,
                    text[each.start : each.end],
                    before=gaps[at],
                    after=gaps[at + 1],
                    line=line.number,
                    place=(form, at),
                    is_last=at == len(found) - 1,
                )
                for at, each in enumerate(found)
            ]
        )
    return rows


def _is_a_name(number: Printed) -> bool:
    """Tell whether it is an ordinal, or part of a name such as x1, v[0] or cm2."""
    if not number.text.isdigit() or len(number.text) > 3:
        return False
    if _ORDINAL.match(number.after):
        return not number.is_last  # "Ficou em 2º" is a result.
    if number.before in ("^", "**", " ** ") and number.text in "23":
        return number.after.strip() == "="
    name = _NAME.search(number.before[-_NEAR:])
    if not name or (number.place[1] and name[0] == number.before):  # As in 1h30 and 5x3.
        return False
    if name[0] in "[(":
        return number.before[-2:-1].isalpha() and bool(_ENDS_INDEX.match(number.after))
    is_a_unit = name[0].rstrip("^") in ("m", "cm", "mm", "km") and number.text in "23"
    return is_a_unit or bool(_ENDS_LABEL.match(number.after))


def _without_labels(rows: Rows) -> Rows:
    """Drop numbers such as those of "Caso 1:", "das 3 notas", "de 10%:" and a question."""
    counters: dict[str, list[Printed]] = {}
    for number in (each for row in rows for each in row):
        head = _HEAD.search(number.before[-_NEAR:])
        if head and number.text.isdigit() and _ENDS_LABEL.match(number.after):
            counters.setdefault(head[1].lower(), []).append(number)
    counting = {id(each) for same in counters.values() if _counts(same) for each in same}
    return [
        [each for each in row if id(each) not in counting and not _describes(each)] for row in rows
    ]


def _counts(numbers: Sequence[Printed]) -> bool:
    first = numbers[0].value
    starts = first == 1 or (first == 0 and len(numbers) > 1)
    return starts and all(each.value == int(first) + at for at, each in enumerate(numbers))


def _describes(number: Printed) -> bool:
    before, after = number.before[-_NEAR:], number.after
    if _QUESTION.match(after) and _LETTER.search(before + after[:_NEAR]):
        return True
    if number.is_last and not after.rstrip().endswith(":"):
        return False
    if after.startswith("%"):
        return bool(_RATE.search(before))
    return number.text.isdigit() and bool(_ARTICLE.search(before) and _NOUN.match(after))


def _without_echoes(
    row: list[Printed], given: Sequence[Decimal], known: Collection[Decimal]
) -> list[Printed]:
    """Drop the input's numbers where the wording shows that they only lead up to a result."""
    if count := _whole_echo(row, given):
        return row[count:]
    kept: list[Printed] = []
    lists = lists_in(row)
    for at, numbers in enumerate(lists):
        first, last = numbers[0], numbers[-1]
        leads = at < len(lists) - 1 or last.after.rstrip().endswith(":")
        is_worked_on = _OPERATOR.fullmatch(last.after) or last.after.strip(" !)") == "="
        if not (
            leads
            and (first.is_an_operand or is_worked_on)
            and all(each.value in known or each.value.copy_negate() in known for each in numbers)
        ):
            kept += numbers
    return kept


def _whole_echo(row: list[Printed], given: Sequence[Decimal]) -> int:
    """Count the numbers with which a sentence repeats the whole input, before a result."""
    count = len(given)
    if not 0 < count < len(row) or any(a.value != b for a, b in zip(row, given)):
        return 0
    following = row[count]
    if following.continues_a_list:  # "A soma de 5 e 6 e 11", with its accent left out.
        return count if following.is_last and row[0].is_an_operand else 0
    is_a_value = count == 1 and row[0].before.rstrip().endswith((":", "="))
    return count if _LETTER.search(following.before) and not is_a_value else 0


def lists_in(numbers: Sequence[Printed]) -> list[list[Printed]]:
    """Group the numbers that stand side by side in a line, as in "2, 3 e 5"."""
    lists: list[list[Printed]] = []
    for each in numbers:
        last = lists[-1][-1] if lists else None
        if (
            last
            and each.continues_a_list
            and (last.line, last.place[1] + 1)
            == (
                each.line,
                each.place[1],
            )
        ):
            lists[-1].append(each)
        else:
            lists.append([each])
    return lists


def counts_in(text: str) -> Counter[Decimal]:
    """Count an input's numbers, whichever way its commas are meant."""
    counts = Counter(each.value for each in numerals(text))
    if "," in text:
        counts |= Counter(each.value for each in numerals(text, decimal_comma=False))
    return counts
