"""The search for the grammar that describes a problem's tests most briefly."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from grader.model.limits import KIB, MIB
from grader.stress.shapes.stdin.case_files import find_cases
from grader.stress.shapes.stdin.documents import InputText, Spacing, read_tests, read_text
from grader.stress.shapes.stdin.grammar import (
    Alternatives,
    FieldTerm,
    InputField,
    Repetition,
    Sentinel,
    fields_of,
    repetitions,
)
from grader.stress.shapes.stdin.lines import MOST_LEADING
from grader.stress.shapes.stdin.menus import find_menu
from grader.stress.shapes.stdin.outline_search import (
    SAMPLE_LINES,
    OutlineSearch,
    is_closed,
    is_likely,
    is_usual_sentinel,
)
from grader.stress.shapes.stdin.outlines import (
    AnyLine,
    LineLoop,
    Outline,
    OutlineReader,
    fill_in,
)
from grader.stress.shapes.stdin.parsing import InputParser
from grader.stress.shapes.stdin.tokens import is_count, kind_of

_MOST_STEPS = 150_000  # Of one search. Steps, unlike seconds, give the same result every time.
_FEWEST_SHORT = 3  # With so many short tests, the long ones need not be cut into their cases.
_FEWEST_CASE_LINES = 12
_MOST_CHECKED_BYTES = MIB


class InputStructure(NamedTuple):
    """A grammar, and the tests that follow it."""

    root: Repetition
    texts: list[InputText]
    bits: float


def find_structures(tests: Sequence[bytes]) -> Iterator[InputStructure]:
    """Yield the grammar of tests that are sorted by size, and then one of most of them.

    A few tests may have a format of their own, as when they try how a program takes bad input."""
    lines = read_tests(tests, Spacing.LINES)
    short = sum(len(text.lines) <= SAMPLE_LINES and not text.cut for text in lines)
    may_have_cases = any(text.cut or len(text.lines) > _FEWEST_CASE_LINES for text in lines)
    if may_have_cases and short < _FEWEST_SHORT:
        yield from _of_many_cases(tests)
    found = _of_all(tests, lines)
    if found and _reaches_an_end(found, tests[0]) and not _is_guesswork(found):
        yield found
    if may_have_cases and short >= _FEWEST_SHORT:
        yield from _of_many_cases(tests)
    starts = [[bool(kind_of(t)) for line in text.lines[:1] for t in line[:4]] for text in lines]
    usual = max(starts, key=starts.count)
    alike = [text for text, start in zip(lines, starts, strict=True) if start == usual]
    groups = [alike] if max(3, 0.6 * len(lines)) <= len(alike) < len(lines) else []
    if len(lines) in range(4, 7):
        groups += [[text for text in lines if text is not odd] for odd in lines]
    for group in groups:
        if (found := _search(group, _MOST_STEPS // 8)) and is_closed(found.root):
            yield found


def _of_many_cases(tests: Sequence[bytes]) -> Iterator[InputStructure]:
    for outline, examples in find_cases(tests):
        texts, reader = read_tests(examples, Spacing.LINES), OutlineReader()
        shortest = examples[:_FEWEST_SHORT]  # Some must be read to their ends.
        texts[:_FEWEST_SHORT] = [
            read_text(each, Spacing.LINES, _MOST_CHECKED_BYTES) for each in shortest
        ]
        fits = all(reader.fits(outline, text) for text in texts)
        if fits and (found := fill_in(outline, reader)) and is_likely(found):
            root = Repetition(found.parts, FieldTerm("constant", (), 1))
            yield InputStructure(root, texts, found.bits)


def _reaches_an_end(found: InputStructure, smallest: bytes) -> bool:
    """Tell whether a grammar fits some test to its end. Many fit only the start of one."""
    if not all(text.cut for text in found.texts):
        return True
    whole = read_text(smallest, found.texts[0].spacing, _MOST_CHECKED_BYTES)
    is_open = any(isinstance(part, Repetition) and part.end is None for part in found.root.body)
    last = smallest[-KIB:].decode(errors="replace").rstrip().rpartition("\n")[2].split()
    return InputParser(whole).parse(found.root) and not (is_open and is_usual_sentinel(last))


def _is_guesswork(found: InputStructure) -> bool:
    """Tell whether a grammar of one or two long tests leaves their start unexplained.

    A lone number before an open list most likely counts cases whose layout was not found. Many
    fixed fields would have the tests' own values, and so give those away."""
    body, texts = found.root.body, found.texts
    if len(texts) >= _FEWEST_SHORT or all(len(t.lines) <= _FEWEST_CASE_LINES for t in texts):
        return False
    ends = [part.end for part in repetitions(found.root)]
    counts = {field for end in ends if isinstance(end, FieldTerm) for field in end.fields}
    has_heading = all(len(text.lines[0]) == 1 and is_count(text.lines[0][0]) for text in texts)
    is_unused = isinstance(body[0], InputField) and body[0] not in counts and None in ends
    return (has_heading and is_unused) or len(fields_of(found.root)) > MOST_LEADING


def _of_all(tests: Sequence[bytes], lines: list[InputText]) -> InputStructure | None:
    best = _search(lines)
    if (not best or _may_hide_menu(best.root)) and (menu := find_menu(lines)):
        root = Repetition(menu, FieldTerm("constant", (), 1))
        if all(InputParser(text).parse(root) for text in lines):
            return InputStructure(root, lines, 0)
    for spacing in (Spacing.BLANK_LINES, Spacing.TOKENS):
        if best and is_closed(best.root):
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


def _may_hide_menu(root: Repetition) -> bool:
    """Tell whether a grammar is just a list of lines, as any list of commands is."""
    lists = list(repetitions(root))[1:]
    if len(lists) != 1 or any(isinstance(part, Alternatives) for part in lists[0].body):
        return False
    return not (isinstance(lists[0].end, FieldTerm) or lists[0].inline)


def _may_have_empty_lines(texts: Sequence[InputText]) -> bool:
    return any([] in text.lines or "0" in text.lines[-1] for text in texts)


def _may_ignore_lines(found: InputStructure, by_lines: InputStructure | None) -> bool:
    """Tell whether a grammar of tokens explains their number, as any text is a list of tokens."""
    uncounted = [part for part in repetitions(found.root) if not isinstance(part.end, FieldTerm)]
    if by_lines is None and len(uncounted) == 1:
        is_short = all(text.gaps.count("\n") <= 3 for text in found.texts)
        has_cases = any(isinstance(part, Repetition) for part in uncounted[0].body)
        return has_cases or (is_short and uncounted[0].end is not None)
    return not uncounted


def _with_sentinel(outline: Outline, texts: Sequence[InputText]) -> Outline:
    """End an open list with the sentinel that all the tests end in, if they do.

    The search may not read so far, and a last line `0` also passes for a case of no items."""
    *before, loop = outline
    lasts = {tuple(text.lines[-1]) for text in texts if text.lines and not text.cut}
    if not isinstance(loop, LineLoop) or loop.end is not None:
        return outline
    if len(lasts) != 1 or not is_usual_sentinel(last := lasts.pop()):
        return outline
    ended = (*before, loop._replace(end=Sentinel(last)), AnyLine())
    return ended if all(OutlineReader().fits(ended, text) for text in texts) else outline


def _search(texts: list[InputText], most_steps: int = _MOST_STEPS) -> InputStructure | None:
    """Search on a few tests. If the result fails on another, add that one and search again."""
    step = 1 + len(texts) // 6
    sample = [*texts[:4], *texts[4::step]]
    for _ in range(3):
        misfit = None
        for outline in islice(OutlineSearch(sample, most_steps).ranked(), 4):
            outline, reader = _with_sentinel(outline, texts), OutlineReader()
            if failed := next((text for text in texts if not reader.fits(outline, text)), None):
                misfit = misfit or failed
            elif not misfit and (found := fill_in(outline, reader)) and is_likely(found):
                root = Repetition(found.parts, FieldTerm("constant", (), 1))
                return InputStructure(root, texts, found.bits)
        if misfit is None or any(text is misfit for text in sample):
            return None
        sample.append(misfit)
    return None
