"""The search for the grammar that describes a problem's tests most briefly."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from grader.stress.shapes.stdin.documents import InputText, Spacing, read_tests
from grader.stress.shapes.stdin.grammar import (
    InputField,
    Repetition,
    Sentinel,
    Term,
    count_terms,
    repetitions,
)
from grader.stress.shapes.stdin.lines import kind_of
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

_SAMPLE_LINES = 100
_MOST_STEPS = 150_000  # Of one search. Steps, unlike seconds, give the same result every time.
_STEPS_FOR_A_LINE = 4  # What it costs to find a line's grammar, for each line in that place.
_LOOP_BITS = 6
_MOST_DEPTH = 3
_MOST_FIXED_LINES = 40
_SENTINELS = {"0", "-1", "#", "*", ".", "fim", "end", "sair", "exit", "quit", "stop"}


class InputStructure(NamedTuple):
    """A grammar, and the tests that follow it."""

    root: Repetition
    texts: list[InputText]
    bits: float


def find_structure(tests: Sequence[bytes]) -> InputStructure | None:
    """Find the grammar of tests that are sorted by size."""
    lines = read_tests(tests, Spacing.LINES)
    best = _search(lines)
    for spacing in (Spacing.BLANK_LINES, Spacing.TOKENS):
        if best and all(part.end is not None for part in repetitions(best.root)):
            break
        texts = read_tests(tests, spacing)
        if spacing is Spacing.BLANK_LINES and not _may_have_empty_lines(texts):
            continue
        if spacing is Spacing.TOKENS and all(len(line) == 1 for t in lines for line in t.lines):
            continue
        found = _search(texts)
        if found and spacing is Spacing.TOKENS and not _may_ignore_lines(found, best):
            continue
        if found and (not best or spacing is Spacing.TOKENS or found.bits < best.bits):
            best = found
    return best


def _may_have_empty_lines(texts: Sequence[InputText]) -> bool:
    return any([] in text.lines or "0" in text.lines[-1] for text in texts)


def _may_ignore_lines(found: InputStructure, by_lines: InputStructure | None) -> bool:
    """Tell whether a grammar of tokens explains their number, as any text is a list of tokens."""
    open_lists = [part for part in repetitions(found.root) if part.end is None]
    if by_lines is None and len(open_lists) == 1:
        return any(isinstance(part, Repetition) for part in open_lists[0].body)
    return not open_lists


def _search(texts: list[InputText]) -> InputStructure | None:
    """Search on a few tests. If the result fails on another, add that one and search again."""
    step = 1 + len(texts) // 6
    sample = [*texts[:4], *texts[4::step]]
    for _ in range(3):
        misfit = None
        for outline in islice(_OutlineSearch(sample).ranked(), 4):
            reader = OutlineReader()
            if failed := next((text for text in texts if not reader.fits(outline, text)), None):
                misfit = misfit or failed
            elif not misfit and (found := fill_in(outline, reader)):
                root = Repetition(found.parts, Term("constant", (), 1))
                return InputStructure(root, texts, found.bits)
        if misfit is None or any(text is misfit for text in sample):
            return None
        sample.append(misfit)
    return None


class _Cursor(NamedTuple):
    text: InputText
    at: int
    row: LinesRow


class _Prefix(NamedTuple):
    """The start of an outline, and where it leaves each input that is not cut before that."""

    outline: Outline
    cursors: list[_Cursor]
    scope: list[InputField]
    bits: float


class _OutOfStepsError(Exception):
    pass


class _OutlineSearch:
    """Tries ever longer outlines, until none could be better than the best."""

    def __init__(self, texts: Sequence[InputText]) -> None:
        is_tokens = texts[0].spacing is Spacing.TOKENS
        self._texts = [text.start(_SAMPLE_LINES * (2 if is_tokens else 1)) for text in texts]
        self._line_bits = LINE_BITS / 2 if is_tokens else LINE_BITS
        self._steps = 0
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
                root = Repetition(grammar.parts, Term("constant"))
                is_closed = all(part.end is not None for part in repetitions(root))
                if most_bits >= bits + (6 if is_closed else 36):
                    return

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise _OutOfStepsError

    def _try(self, outline: Outline, bits: float) -> None:
        reader = OutlineReader()
        if all(reader.fits(outline, text) for text in self._texts):
            if grammar := fill_in(outline, reader):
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
            for body in self._extended(_Prefix((), entering, prefix.scope, 0), left - bits, inner):
                if longer := self._with(prefix, LineLoop(body.outline, end, bits), body.bits):
                    yield longer

    def _ends(self, prefix: _Prefix, depth: int) -> Iterator[tuple[int, Term | Sentinel | None]]:
        for bits, term in count_terms(prefix.scope):
            if term.formula != "twice" or not depth:
                yield bits, term
        if depth and not prefix.outline:
            return
        text, at, _ = prefix.cursors[0]
        ends = {tuple(line) for line in text.lines[at:] if _is_usual_sentinel(line)}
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

    def _entering(self, prefix: _Prefix, end: Term | Sentinel | None) -> list[_Cursor]:
        """Return the cursors at the first turn of such a loop, or none if it cannot be one."""
        entering = []
        self._spend(2)
        for text, at, row in prefix.cursors:
            if isinstance(end, Term):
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
            scope = [*scope, *item.counts(lines)][-MOST_COUNTS:]
            bits = self._line_bits
        else:
            bits += item.bits
        return _Prefix((*prefix.outline, item), cursors, scope, prefix.bits + bits)


def _is_at_end(cursor: _Cursor) -> bool:
    return cursor.at >= len(cursor.text.lines)


def _is_usual_sentinel(line: Sequence[str]) -> bool:
    if len(set(line)) != 1 or (len(line) > 1 and not kind_of(line[0])):
        return False
    return line[0].lower() in _SENTINELS
