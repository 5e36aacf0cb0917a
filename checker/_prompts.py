"""Telling a program's prompts from its results: by their wording, and by when they were printed.

Nothing here looks at the answer's numbers, so a prompt is never searched for a lucky guess.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from checker._matching import Reads

_ESCAPE = re.compile(r"\x1b(?:\[[0-9;?]{0,30}[A-Za-z]|c)")  # Colours, and clearing the screen.
# From a verb that asks for input, to the mark that ends the request or to the end of the line.
_REQUEST = re.compile(
    r"(?:(?<![^\W\d_])(?i:por favor,? |please,? )?(?i:digite|informe|insira|introduza|forne[cç]a"
    r"|entre com|escolha (?:uma?|a|o)|pressione|aperte|tecle|prima (?:enter|uma|qualquer)|ingrese"
    r"|introduzca|presione|pulse|enter|press|type (?:in|an?|the|your)|choose)"
    r"|Digite|Informe|Pressione)\b"
    r"(?:\([^()\n]{0,80}\)|[^:?>\n]){0,200}(?:[:?>]|$)",
    re.MULTILINE,
)
# Numbers after a request that no mark ends may be the result: "Digite um número 11".
_LAST_NUMBERS = re.compile(r"([^\W\d]+)((?: +-?[0-9][0-9.,]*)+) *$")
_BOUNDS = frozenset(["a", "e", "até", "ou", "que", "to", "and", "or", "than", "y"])
_OPEN_END = re.compile(r"[:?>=$\u2026]\s?$|\.\.\.$|[:?] ?[(\[][^()\[\]]{1,40}[)\]]$")
_NEW_SENTENCE = re.compile(r"(?<=[0-9])[ .,;]{0,3}(?=[A-ZÀ-Þ][a-zß-ÿ]{2})")
_DIGITS = re.compile(r"[0-9]+")
_LETTER = re.compile(r"[^\W\d_]")
_CONTEXT = 12


class Line(NamedTuple):
    """A line of the output, or the part of one between two reads."""

    text: str
    number: int  # In the output, from 1.
    turn: int = 0  # How many times the program had waited for input after printing something.
    awaits: bool = False  # It is the last text before a read.
    is_open: bool = False  # No line feed ends it.
    is_opening: bool = False  # It came before the first read.
    is_closing: bool = True  # No read came after it.

    @property
    def form(self) -> str:
        """Its text, whatever its numbers."""
        return _DIGITS.sub("#", self.text).strip()

    @property
    def has_letters(self) -> bool:
        return bool(_LETTER.search(self.text))

    @property
    def asks(self) -> bool:
        """Whether it ends as a prompt does, with room for a reply."""
        return bool(_OPEN_END.search(self.text.rstrip()[-50:]))

    @property
    def is_a_heading(self) -> bool:
        """Whether it announces what follows, by its ending or by a rule such as "== Notas =="."""
        return self.asks or self.text.lstrip()[:1] in "-=*#"


def lines_of(output: str, reads: Reads | None = None) -> list[Line]:
    """Split an output at line feeds and at reads. Blank lines are left out."""
    offsets = sorted(set(reads.offsets)) if reads else []
    lines, number = [], 1
    for turn, (start, end) in enumerate(zip([0, *offsets], [*offsets, len(output)])):
        texts = unicodedata.normalize("NFC", _ESCAPE.sub("", output[start:end])).split("\n")
        filled = [at for at, text in enumerate(texts) if text.strip()]
        is_closing = turn == len(offsets)
        for at in filled:
            awaits, is_open = at == filled[-1] and not is_closing, at == len(texts) - 1
            is_opening = not turn and not is_closing
            text = texts[at].rstrip("\r")
            lines.append(Line(text, number + at, turn, awaits, is_open, is_opening, is_closing))
        number += len(texts) - 1
    return lines


def without_requests(lines: Iterable[Line]) -> list[Line]:
    """Drop what is worded as a request, such as "Digite 2 números:" or "Press Enter"."""
    kept = []
    counts: Counter[str] = Counter()
    for line in lines:
        start = 0
        for request in _REQUEST.finditer(line.text):
            if (before := line.text[start : request.start()]).strip():
                kept.append(line._replace(text=before, awaits=False, is_open=True))
            start = request.end()
            if (tail := _LAST_NUMBERS.search(request[0])) and tail[1].lower() not in _BOUNDS:
                counts[tail[1]] += 1
                if tail[2].strip() != str(counts[tail[1]]):
                    start = request.start() + tail.start(2)
        if line.text[start:].strip():
            kept.append(line._replace(text=line.text[start:]))
    return kept


def without_opening(lines: Sequence[Line]) -> list[Line]:
    """Drop what was printed before any input was read, and its repetitions before later reads."""
    # What starts as "Saldo: 0" and goes on as "Saldo: 50" is a result.
    forms = {line.form for line in lines if line.is_opening and line.form.strip("#-., ")}
    repeats = defaultdict(list)
    for line in lines:
        if line.form in forms and not line.is_closing:
            repeats[line.form].append(_DIGITS.findall(line.text))
    forms = {form for form, rows in repeats.items() if all(map(_is_no_result, zip(*rows)))}
    last = next((line for line in lines if line.is_opening and line.awaits), None)
    ending = None
    if last and last.form in forms and last.has_letters and len(last.form) < 200:
        ending = re.compile("[0-9]{1,9}".join(map(re.escape, last.form.split("#"))) + r"\s{0,9}$")
    kept = []
    for line in lines:
        if line.is_opening or (line.form in forms and not line.is_closing):
            continue
        # A result with no line feed after it has the next prompt on its line.
        if ending and line.awaits and (found := ending.search(line.text, len(line.text) - 400)):
            kept.append(line._replace(text=line.text[: found.start()], awaits=False))
        else:
            kept.append(line)
    return kept


def readings(lines: Sequence[Line], source: str, *, has_input: bool) -> list[list[Line]]:
    """List the output with ever more taken for prompts. Each reading is a part of the one before,
    so at most one of them has as many numbers as the answer."""
    if not has_input and all(line.is_opening for line in lines):
        return [list(lines), before_a_pause(lines)]
    bare = [line for line in lines if line.is_opening and not line.has_letters and not line.asks]
    first = without_opening(lines)
    split = [part for line in first for part in sentences(line)]
    counted = counting_forms(split)

    def is_fixed(line: Line) -> bool:
        return not line.is_closing and line.has_letters and is_spelt_out(line.text, source)

    def is_prompt(line: Line) -> bool:
        return line.awaits and (line.asks or line.form in counted or is_fixed(line))

    second = [line for line in split if not is_prompt(line)]
    third = [line for line in second if not is_fixed(line)]
    asking = {(line.number, line.turn) for line in split if line.awaits and line.asks}
    fourth = [
        line
        for line in third
        if (line.number, line.turn) not in asking and not (line.form in counted and line.turn)
    ]
    return [[*bare, *first], first, second, third, fourth]


def before_a_pause(lines: Sequence[Line]) -> list[Line]:
    """Drop the last prompt of a program that prints all its results before it reads anything."""
    return [
        line
        for line in lines
        if not (line.awaits and line.has_letters and (line.asks or line.is_open))
    ]


def sentences(line: Line) -> list[Line]:
    """Part a result from the prompt that follows it on its line: "Dobro: 4Nota 2: "."""
    if not (line.awaits and (cuts := list(_NEW_SENTENCE.finditer(line.text)))):
        return [line]
    at = cuts[-1].end()
    return [line._replace(text=line.text[:at], awaits=False), line._replace(text=line.text[at:])]


def counting_forms(lines: Sequence[Line]) -> set[str]:
    """Find the forms that come only before reads, and whose numbers only count: "Nota 1"."""
    rows = defaultdict(list)
    for line in lines:
        if line.has_letters:
            rows[line.form].append(line)
    return {
        form
        for form, same in rows.items()
        if not any(line.is_closing for line in same)
        and (same[0].awaits or len(same) > 1 or same[0].is_a_heading)
        and all(map(_counts, zip(*(_DIGITS.findall(line.text) for line in same))))
    }


def _is_no_result(column: Sequence[str]) -> bool:
    return len(set(column)) == 1 or _counts(column)


def _counts(column: Sequence[str]) -> bool:
    """Tell whether numbers count up from 0 or 1, as those of one loop or of nested loops do."""
    if max(map(len, column)) > 6:
        return False
    values = [int(each) for each in column]
    steps = zip(values, values[1:])
    return values[0] <= 1 and all(b in (a, a + 1, values[0]) for a, b in steps)


def is_literal(line: Line, source: str) -> bool:
    """Tell whether all of a line, but for its numbers, stands in the source."""
    return all(part.strip() in source for part in line.form[:300].split("#"))


def without_numbered_prompts(lines: Sequence[Line], every: Sequence[Line], most: int) -> list[Line]:
    """Drop lines such as "Nota 1" and "Nota 2", one for each of at most so many inputs, that all
    come before the last line. A program that reads ahead does not wait after printing them."""
    rows = defaultdict(list)
    for line in every:
        rows[line.form].append(_DIGITS.findall(line.text))
    forms = {
        form
        for form, same in rows.items()
        if 2 <= len(same) <= most and same == [[str(at + 1)] for at in range(len(same))]
    } - {line.form for line in every[-1:]}
    return [line for line in lines if not (line.form in forms and line.has_letters)]


def is_spelt_out(text: str, source: str) -> bool:
    """Tell whether each number of a line stands in the source, with the words beside it."""
    if len(text) > 300:
        return False
    return all(is_in_source(text, found, source) for found in _DIGITS.finditer(text))


def is_in_source(text: str, number: re.Match[str], source: str) -> bool:
    """Tell whether a number of a line stands in the source, with the words on either side."""
    before = text[max(0, number.start() - _CONTEXT) : number.end()]
    after = text[number.start() : number.end() + _CONTEXT]
    # A neighbour may be computed, so the words end where it starts.
    before = _DIGITS.split(before[: -len(number[0])])[-1] + number[0]
    after = number[0] + _DIGITS.split(after[len(number[0]) :])[0]
    parts = (text, before, after)
    return any(len(_LETTER.findall(part)) > 1 and part.strip() in source for part in parts)
