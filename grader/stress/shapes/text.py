"""The shape of text on standard input."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from grader.model.limits import KIB
from grader.stress.shapes.base import Shape
from grader.stress.shapes.stdin.drawing import DeadEndError, DrawingRules, InputDrawer
from grader.stress.shapes.stdin.model import InputModel, UnfitGrammarError
from grader.stress.shapes.stdin.numbers import DrawStyle
from grader.stress.shapes.stdin.simplifying import InputSimplifier
from grader.stress.shapes.stdin.sizes import InputSizes
from grader.stress.shapes.stdin.structure import find_structures

_MOST_TESTS = 200
_TRIES = 30
_MOST_ROWS = 20_000  # Of an input that is meant to be small.
_MOST_SIZED_ROWS = 3_000_000
_SIZE_BYTES = 64 * KIB  # Read of an input whose size is a count.
_KEEPING_SOFT = 0.5  # The share of draws that keep even what the tests may keep by chance.
_ALLOWING_TIES = 0.3  # The share that keep the same, but let equal values in.


def learn_text_shape(inputs: Sequence[bytes]) -> Shape | None:
    """Learn what these inputs have in common, or return None if no grammar fits them."""
    tests = sorted(dict.fromkeys(inputs), key=len)
    if not any(test[:KIB].strip() for test in tests) or any(b"\0" in test[:KIB] for test in tests):
        return None
    studied = tests
    if len(tests) > _MOST_TESTS:
        half = _MOST_TESTS // 2
        studied = tests[:half] + tests[: half - 1 : -(len(tests) // half)][::-1]
    final_newline = any(test.endswith((b"\n", b"\r")) for test in tests)
    for structure in find_structures(studied):
        with suppress(UnfitGrammarError, DeadEndError):
            return TextShape(InputModel(structure.root, structure.texts, final_newline), tests)
    return None


class TextShape(Shape):
    """Inputs that follow the tests' grammar and keep their invariants."""

    def __init__(self, model: InputModel, tests: Sequence[bytes]) -> None:
        """Raise DeadEndError if no input can be drawn."""
        self._model = model
        self._tests = {hash(test) for test in tests}  # Not all of them were read to the end.
        self._soft = model.soft_invariants()
        self._all_rules = DrawingRules(model)
        self._firm_rules = DrawingRules(model, {one for _, one in self._soft})
        self._rules_with_ties = DrawingRules(model, {one for _, one in self._soft if one.bars_ties})
        self._simplifier = InputSimplifier(model)
        rng = random.Random(0)
        drawn = (self._try(rng, size, ()) for size in (4, 8, 8, 16, 32))
        spare = next((given for given in drawn if given is not None), None)
        if spare is None:
            raise DeadEndError
        self._spare = spare

    def draw(self, rng: random.Random, size: int, constants: Sequence[int] = ()) -> bytes:
        given = self._try(rng, size, constants)
        return self._spare if given is None else given

    def _try(self, rng: random.Random, size: int, constants: Sequence[int]) -> bytes | None:
        for tried in range(_TRIES):
            # The invariants may leave nothing so small.
            style = DrawStyle(rng, size + max(0, tried - _TRIES // 2), constants)
            most_rows = max(_MOST_ROWS, 4 * size * size)
            with suppress(DeadEndError):
                given = InputDrawer(self._model, self._rules(rng), style, most_rows, {}).draw()
                if self._model.admits(given):
                    return given
        return None

    def _rules(self, rng: random.Random) -> DrawingRules:
        choice = rng.random()
        if not self._soft or choice < _KEEPING_SOFT:
            return self._all_rules
        if choice < _KEEPING_SOFT + _ALLOWING_TIES:
            return self._rules_with_ties
        return DrawingRules(self._model, {one for _, one in self._soft if rng.random() < 0.7})

    def admits(self, given: bytes) -> bool:
        return hash(given) in self._tests or self._model.admits(given)

    def simpler(self, given: bytes) -> Iterator[bytes]:
        """Yield simpler inputs. They also keep the soft invariants that this one keeps."""
        if (lists := self._model.read(given)) is None:
            return
        soft = [(r, one) for r, one in self._soft if all(map(one.holds, lists.get(r, ())))]
        seen = {given}
        for candidate in self._simplifier.candidates(lists):
            if candidate not in seen:
                seen.add(candidate)
                if self._model.admits(candidate, soft):
                    yield candidate

    @cached_property
    def _sizes(self) -> InputSizes:
        return InputSizes(self._model)

    def size_of(self, given: bytes) -> int | None:
        if (measure := self._sizes.main) is None:
            return None
        is_early = measure.repetition is self._model.root and measure.field in self._model.counts
        lists = self._model.parse(given, _SIZE_BYTES if is_early else None)
        try:
            return None if lists is None else measure.of(lists)
        except ValueError:
            return None

    def of_size(self, rng: random.Random, size: int) -> bytes | None:
        if self._sizes.main is None or size not in self._sizes.range_of(self._sizes.main):
            return None
        sizes = self._sizes.for_size(size)
        for _ in range(_TRIES if size <= 1000 else 3):
            style = DrawStyle(rng, min(size, 8))
            style.spread, style.unusual = 1, 0
            with suppress(DeadEndError):
                drawer = InputDrawer(self._model, self._firm_rules, style, _MOST_SIZED_ROWS, sizes)
                given = drawer.draw()
                if self.size_of(given) != size:
                    return None
                if self._model.admits(given):
                    return given
        return None
