"""Trying outlines on a few tests, the shortest first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from grader.stress.shapes.stdin.documents import InputText, Spacing
from grader.stress.shapes.stdin.grammar import (
    FieldTerm,
    InputField,
    Repetition,
    Sentinel,
    count_terms,
    repetitions,
)
from grader.stress.shapes.stdin.outlines import (
    LINE_BITS,
    MOST_COUNTS,
    AnyLine,
    FoundGrammar,
    LineLoop,
    LinesRow,
    Outline,
    OutlineReader,
    fill_in,
    line_at,
    lines_row,
)
from grader.stress.shapes.stdin.tokens import kind_of

SAMPLE_LINES = 100
_STEPS_FOR_A_LINE = 4  # What it costs to find a line's grammar, for each line in that place.
_LOOP_BITS = 6
_ODD_BITS = 12  # Puts an unusual loop later in the search.
_MOST_DEPTH = 3
_MOST_FIXED_LINES = 40
_SENTINELS = {"0", "-1", "#", "*", ".", "fim", "end", "sair", "exit", "quit", "stop"}


class _Cursor(NamedTuple):
    text: InputText
    at: int
    row: LinesRow


class _Prefix(NamedTuple):
    """The start of an outline, and where it leaves each input that is not cut before that."""

    outline: Outline
    cursors: list[_Cursor]
    scope: list[InputField]
    bits: float = 0
    outer_scope: frozenset[InputField] = frozenset()


class _OutOfStepsError(Exception):
    pass


class OutlineSearch:
    """Tries ever longer outlines, until none could be better than the best."""

    def __init__(self, texts: Sequence[InputText], most_steps: int) -> None:
        is_tokens = texts[0].spacing is Spacing.TOKENS
        self._texts = [text.start(SAMPLE_LINES * (2 if is_tokens else 1)) for text in texts]
        self._line_bits = LINE_BITS / 2 if is_tokens else LINE_BITS
        self._steps_left = most_steps
        self._found: list[tuple[FoundGrammar, float, Outline]] = []

    def ranked(self) -> Iterator[Outline]:
        with suppress(_OutOfStepsError):
            if (count := len(self._texts[-1].lines)) <= _MOST_FIXED_LINES:
                self._try(tuple(AnyLine() for _ in range(count)), count * self._line_bits)
            self._deepen()
        self._found.sort(key=lambda found: found[0].bits)
        return (outline for _, _, outline in self._found)

    def _deepen(self) -> None:
        tried = 0
        for most_bits in range(18, 120, 9):
            start = _Prefix((), [_Cursor(text, 0, lines_row({})) for text in self._texts], [], 0)
            for prefix in self._extended(start, most_bits, depth=0):
                if prefix.bits > tried and all(_is_at_end(cursor) for cursor in prefix.cursors):
                    self._try(prefix.outline, prefix.bits)
            tried = most_bits
            if self._found:
                grammar, bits, _ = min(self._found, key=lambda found: found[0].bits)
                root = Repetition(grammar.parts, FieldTerm("constant"))
                if most_bits >= bits + (6 if is_closed(root) else 36):
                    return

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise _OutOfStepsError

    def _try(self, outline: Outline, bits: float) -> None:
        reader = OutlineReader()
        if all(reader.fits(outline, text) for text in self._texts):
            if (grammar := fill_in(outline, reader)) and is_likely(grammar):
                self._found.append((grammar, bits, outline))
            self._spend(_STEPS_FOR_A_LINE * reader.steps + 50 * len(reader.lines))

    def _extended(self, prefix: _Prefix, most_bits: float, depth: int) -> Iterator[_Prefix]:
        """Yield every longer prefix. Inside a loop, the cursors are at its first turn."""
        if not prefix.cursors or prefix.bits + self._line_bits > most_bits:
            return
        if not depth and prefix.outline and all(map(_is_at_end, prefix.cursors)):
            return
        for longer in self._next_items(prefix, most_bits - prefix.bits, depth):
            if longer.bits <= most_bits:
                yield longer
                last = longer.outline[-1]
                if isinstance(last, AnyLine) or last.end is not None:
                    yield from self._extended(longer, most_bits, depth)

    def _next_items(self, prefix: _Prefix, left: float, depth: int) -> Iterator[_Prefix]:
        if longer := self._with(prefix, AnyLine()):
            yield longer
        last = prefix.outline[-1] if prefix.outline else None
        if depth == _MOST_DEPTH or (isinstance(last, LineLoop) and type(last.end) is Sentinel):
            return
        for bits, end in self._ends(prefix, depth):
            bits += _LOOP_BITS
            if bits + self._line_bits > left or not (entering := self._entering(prefix, end)):
                continue
            # Loops within loops are tried only where the outer one is of a usual kind.
            inner = depth + 1 if bits <= _LOOP_BITS + 2 else _MOST_DEPTH
            start = _Prefix((), entering, prefix.scope, 0, frozenset(prefix.scope))
            for body in self._extended(start, left - bits, inner):
                if longer := self._with(prefix, LineLoop(body.outline, end, bits), body.bits):
                    yield longer

    def _ends(
        self, prefix: _Prefix, depth: int
    ) -> Iterator[tuple[float, FieldTerm | Sentinel | None]]:
        for bits, term in count_terms(prefix.scope):
            if not depth:
                yield bits, term
            elif term.formula in ("same", "twice", "product") and term.offset <= 0:
                # A case that starts with counts of its own most likely uses them.
                is_outer = prefix.outline and prefix.outer_scope.issuperset(term.fields)
                yield bits + (_ODD_BITS / 2 if is_outer else 0), term
        if depth and not prefix.outline:
            return
        text, at, _ = prefix.cursors[0]
        ends = {tuple(line) for line in text.lines[at:] if is_usual_sentinel(line)}
        if not depth:
            lasts = [text.lines[-1] for text, _, _ in prefix.cursors if text.lines and not text.cut]
            if len(lasts) > 1 and lasts[0] and lasts.count(lasts[0]) == len(lasts):
                ends.add(tuple(lasts[0]))
            elif len(lasts) > 1 and all(line[:1] == ["0"] for line in lasts):
                ends.add(("0",))
            elif len(lasts) > 1 and all(map(Sentinel().is_at, lasts)):
                ends.add(())
            yield 0, None
        for tokens in sorted(ends):
            yield 2, Sentinel(tokens)

    def _entering(self, prefix: _Prefix, end: FieldTerm | Sentinel | None) -> list[_Cursor]:
        """Return the cursors at the first turn of such a loop, or none if it cannot be one."""
        entering = []
        self._spend(2)
        for text, at, row in prefix.cursors:
            if isinstance(end, FieldTerm):
                count = end.of(row)
                if count < 0 or (count > len(text.lines) + 1 - at and not text.cut):
                    return []
                enters = count > 0
            else:
                enters = at < len(text.lines) and not (
                    end is not None and end.is_at(text.lines[at])
                )
            if enters:
                entering.append(_Cursor(text, at, lines_row(row)))
        return entering

    def _with(self, prefix: _Prefix, item: AnyLine | LineLoop, bits: float = 0) -> _Prefix | None:
        reader, cursors = OutlineReader(), []
        try:
            for text, at, row in prefix.cursors:
                if (after := reader.read((item,), text, at, row)) is not None:
                    cursors.append(_Cursor(text, after, row))
        except (ValueError, LookupError):
            return None
        finally:
            self._spend(reader.steps + 4)
        scope = prefix.scope
        if isinstance(item, AnyLine):
            lines = [line_at(text, at - 1) for text, at, _ in cursors]
            is_list = len(set(map(len, lines))) > 1
            scope = [*scope, *item.counts(lines)[: 1 if is_list else None]][-MOST_COUNTS:]
            bits = self._line_bits
        else:
            bits += item.bits + (_ODD_BITS if _starts_unevenly(item, reader) else 0)
        outline = (*prefix.outline, item)
        return _Prefix(outline, cursors, scope, prefix.bits + bits, prefix.outer_scope)


def _starts_unevenly(loop: LineLoop, reader: OutlineReader) -> bool:
    """Tell whether a loop's turns start with lines of numbers whose lengths nothing explains."""
    if not isinstance(first := loop.body[0], AnyLine):
        return False
    widths: dict[int, int] = {}
    widths_by_start: dict[tuple[int, str], int] = {}
    is_even = follows_start = True
    for tokens, row in reader.lines.get(first, ()):
        if tokens and kind_of(tokens[0]):
            run, width = id(row.outer), len(tokens)
            is_even &= widths.setdefault(run, width) == width
            follows_start &= widths_by_start.setdefault((run, tokens[0]), width) == width
            if not is_even and (not follows_start or len(tokens[0]) > len(str(width))):
                return True
    return False


def _is_at_end(cursor: _Cursor) -> bool:
    return cursor.at >= len(cursor.text.lines)


def is_usual_sentinel(line: Sequence[str]) -> bool:
    if len(set(line)) != 1 or (len(line) > 1 and not kind_of(line[0])):
        return False
    return line[0].lower() in _SENTINELS


def is_closed(root: Repetition) -> bool:
    """Tell whether a count or a sentinel ends every list, or else each of its rows."""
    return all(
        part.end is not None or any(type(inner.end) is FieldTerm for inner in repetitions(part))
        for part in repetitions(root)
    )


def is_likely(grammar: FoundGrammar) -> bool:
    """Refuse a grammar that open lists and odd counts would let fit any tests."""
    lists = list(repetitions(Repetition(grammar.parts, FieldTerm("constant"))))[1:]
    open_lists = [part for part in lists if part.end is None]
    ends = [part.end for part in lists if isinstance(part.end, FieldTerm)]
    if open_lists and any(end.formula in ("pairs", "power") or end.offset > 0 for end in ends):
        return False
    if not any(part.inline for part in open_lists):
        return True
    loops = [part for part in lists if not part.inline]
    # Uncounted lines of uncounted tokens fit anything, so nothing may go before them.
    return all(
        isinstance(loop.end, FieldTerm)
        or not any(part in open_lists for part in list(repetitions(loop))[1:])
        or (len(loops) == 1 and loop is grammar.parts[0])
        for loop in loops
    )
