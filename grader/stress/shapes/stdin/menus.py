"""Finding a menu: commands that each have their own number of lines after them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from grader.stress.shapes.stdin.documents import InputText
from grader.stress.shapes.stdin.grammar import (
    Alternatives,
    FieldTerm,
    InputField,
    LineEnd,
    Part,
    Repetition,
    Sentinel,
    same,
)
from grader.stress.shapes.stdin.lines import LineLearner, Occurrence
from grader.stress.shapes.stdin.outlines import AnyLine, lines_row
from grader.stress.shapes.stdin.tokens import is_count, kind_of

_MOST_COMMANDS = 10
_MOST_ARGUMENT_LINES = 7
_MOST_STEPS = 40_000
_STUDIED_LINES = 150

_Lines = Sequence[Sequence[str]]


def find_menu(texts: Sequence[InputText]) -> list[Part] | None:
    """Return a grammar of a few lines and then commands, not all of which are as long."""
    whole = [text.lines for text in texts if not text.cut]
    if not whole or not all(whole):
        return None
    has_sentinel = len({tuple(lines[-1]) for lines in whole}) == 1 and len(whole[0][-1]) == 1
    for heading, ending in product(range(3), (1, 0) if has_sentinel else (0,)):
        bodies = [lines[heading : len(lines) - ending] for lines in whole]
        if all(bodies) and (sizes := _MenuSearch(bodies).fewest_commands()):
            is_heading = all(
                line[0] not in sizes or kind_of(line[0]) for line in whole[0][:heading]
            )
            if is_heading and (parts := _grammar(whole, heading, ending, sizes)):
                return parts
    return None


class _MenuSearch:
    """Guesses how many lines each command has, and backtracks when the tests disagree."""

    def __init__(self, bodies: Sequence[_Lines]) -> None:
        self._bodies = [body for body in bodies if len(body) <= _STUDIED_LINES][:12] or bodies[:1]
        self._are_numbers = bool(kind_of(bodies[0][0][0]))
        self._steps_left = _MOST_STEPS

    def fewest_commands(self) -> dict[str, int] | None:
        for most in range(2, _MOST_COMMANDS + 1):
            for sizes in self._guesses(0, 0, {}, {}, most):
                uses = Counter(body[at][0] for body in self._bodies for at in _starts(body, sizes))
                is_repeated = uses.total() >= 3 * len(uses) and sorted(uses.values())[1] > 1
                if len(set(sizes.values())) > 1 and is_repeated:
                    return sizes
        return None

    def _guesses(
        self, test: int, at: int, sizes: dict[str, int], kinds: dict[object, object], most: int
    ) -> Iterator[dict[str, int]]:
        for index, body in enumerate(self._bodies[test:], test):
            while at < len(body):
                self._steps_left -= 1
                key = body[at][0]
                if self._steps_left < 0 or not self._may_be_command(key):
                    return
                if key not in sizes:
                    for size in range(1, _MOST_ARGUMENT_LINES + 2) if len(sizes) < most else ():
                        yield from self._guesses(index, at, {**sizes, key: size}, {**kinds}, most)
                    return
                for offset, line in enumerate(body[at : at + sizes[key]]):
                    kind = [bool(kind_of(token)) for token in line]
                    kind = kind if any(kind) else []
                    if kinds.setdefault((key, offset), kind) != kind:
                        return
                at += sizes[key]
            if at > len(body):
                return
            at = 0
        if len(sizes) > 1:
            yield sizes

    def _may_be_command(self, token: str) -> bool:
        return token.isdigit() and len(token) == 1 if self._are_numbers else not kind_of(token)


def _starts(body: _Lines, sizes: dict[str, int]) -> Iterator[int]:
    at = 0
    while at < len(body) and body[at][0] in sizes:
        yield at
        at += sizes[body[at][0]]


def _grammar(
    tests: Sequence[_Lines], heading: int, ending: int, sizes: dict[str, int]
) -> list[Part] | None:
    places: dict[tuple[str, int], list[Sequence[str]]] = defaultdict(list)
    lengths = []
    for lines in tests:
        body = lines[heading : len(lines) - ending]
        starts = list(_starts(body, sizes))
        lengths.append(str(len(starts)))
        for at in starts:
            for offset, line in enumerate(body[at : at + sizes[body[at][0]]]):
                places[body[at][0], offset].append(line[0 if offset else 1 :])
    branches = {}
    for key, size in sorted(sizes.items()):
        if (branch := _lines([places[key, offset] for offset in range(size)])) is None:
            return None
        branches[key] = branch
    before = _lines([[lines[at] for lines in tests] for at in range(heading)])
    if before is None:
        return None
    end: FieldTerm | Sentinel | None = Sentinel(tuple(tests[0][-1])) if ending else None
    if heading and not ending and all(is_count(lines[heading - 1][-1]) for lines in tests):
        is_counted = lengths == [lines[heading - 1][-1] for lines in tests]
        if not is_counted or not isinstance(count := before[-2], InputField):
            return None
        end = same(count)
    after: list[Part] = [InputField(), LineEnd()] if ending else []
    return [*before, Repetition([Alternatives(InputField(), branches)], end), *after]


def _lines(places: Sequence[_Lines]) -> list[Part] | None:
    parts: list[Part] = []
    for lines in places:
        place, found = AnyLine(), []
        for tokens in lines:
            row = lines_row({})
            row[place] = tokens
            found.append(Occurrence(tokens, row))
        if not found:
            return None
        learner = LineLearner(found, place.fields, [], uncounted=False, weight=0.1)
        if (line := learner.plain()) is None:
            return None
        parts += [*line.parts, LineEnd()]
    return parts
