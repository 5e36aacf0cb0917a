"""Patterns: calls of a generator whose numbers may vary. They are those under `stress` in the plan,
or else the plan's own tests with smaller sizes."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from pathlib import Path

from msgspec import Struct

from grader.model.messages import msg
from grader.problem.cases import SECRET
from grader.storage.yamlfile import Node
from grader.testdata.plan import Plan, PlannedCase, find_program

# The most that a size may be, at each level.
SIZES = (2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 40, 64)
_NUMBER = re.compile(r"((?:[\w-]+=)?)([1-9]\d{0,29})", re.ASCII)
_RANGE = re.compile(r"((?:[\w-]+=)?)(-?\d{1,30})\.\.(-?\d{1,30})", re.ASCII)
_SEED = "seed="
_SMALL_NUMBER = 8
_PROBE, _GROWTH = 20, 5
_SHRINKS_TO = 0.75
_CHANCE_OF_LARGER = 0.7
Measure = Callable[[Path, Sequence[str]], int | None]


class ArgumentKind(Enum):
    SIZE = auto()  # The input grows with it, as with a count of items.
    VALUE = auto()  # The input hardly grows with it, as with the largest item.
    RANGE = auto()  # The plan gives its range, as in n=2..9.


class NumericArg(Struct, frozen=True):
    prefix: str  # What comes before the number, such as "n=".
    kind: ArgumentKind
    low: int
    high: int


class Pattern(Struct, frozen=True, kw_only=True):
    """A call of a generator, with the arguments that may vary marked."""

    generator: Path
    args: tuple[str | NumericArg, ...]
    seeded: bool  # Each call gets a new `seed=` argument.
    settings: Sequence[Node]  # Those of the group in which the inputs must be valid.


def listed_patterns(folder: Path, plan: Plan) -> list[Pattern]:
    secret = [case for case in plan.cases if case.name.startswith(SECRET)] or plan.cases
    patterns = []
    for node in plan.stress.items():
        node.refuse_unknown_keys(("generator", "args"))
        named = node["generator"]
        patterns.append(
            Pattern(
                generator=find_program(folder, folder / "generators", named.text(), named),
                args=tuple(map(_read_range, node["args"].items())),
                seeded=not any(arg.startswith(_SEED) for arg in node["args"].texts()),
                settings=max(secret, key=lambda case: case.name).settings,
            )
        )
    return patterns


def _read_range(node: Node) -> str | NumericArg:
    if not (found := _RANGE.fullmatch(node.text())):
        return node.text()
    if int(found[2]) > int(found[3]):
        raise node.error(
            msg("the range '{range}' is empty. Put its low end first.", range=found[0])
        )
    return NumericArg(found[1], ArgumentKind.RANGE, int(found[2]), int(found[3]))


def derived_patterns(plan: Plan, measure: Measure) -> list[Pattern]:
    """Make patterns of the plan's tests. `measure` gives the length of what a generator prints, or
    None where it fails."""
    calls = [(c.generator, c) for c in plan.cases if c.generator and not c.origin]
    seeded = {path for path, c in calls if any(a.startswith(_SEED) for a in c.generator_args)}
    kinds: dict[object, ArgumentKind] = {}
    patterns: dict[object, Pattern] = {}
    # Each argument is classified in the call where it is smallest, which is the quickest to run.
    numbers = [(each, path, case) for path, case in calls for each in _numbers(case)]
    for (key, index, _, value), path, case in sorted(numbers, key=lambda each: each[0][3]):
        if value > _SMALL_NUMBER and key not in kinds:
            kinds[key] = _classify(path, case.generator_args, index, measure)
    for path, case in calls:
        args: list[str | NumericArg] = [*case.generator_args]
        for key, index, prefix, value in _numbers(case):
            args[index] = NumericArg(prefix, kinds.get(key, ArgumentKind.VALUE), 1, value)
        args = [arg for arg in args if not (isinstance(arg, str) and arg.startswith(_SEED))]
        patterns[path, *args] = Pattern(
            generator=path, args=tuple(args), seeded=path in seeded, settings=case.settings
        )
    return list(patterns.values())


def _numbers(case: PlannedCase) -> Iterator[tuple[object, int, str, int]]:
    """Yield each numeric argument: a key for its role, its index, its prefix and its value."""
    args = case.generator_args
    words = tuple(arg for arg in args if not re.search(r"\d", arg))
    for index, arg in enumerate(args):
        if (found := _NUMBER.fullmatch(arg)) and found[1] != _SEED:
            yield (case.generator, found[1] or (words, index)), index, found[1], int(found[2])


def _classify(generator: Path, args: Sequence[str], index: int, measure: Measure) -> ArgumentKind:
    """Tell whether an argument is a size, which makes the input much longer as it grows."""
    prefix, equals, value = args[index].rpartition("=")

    def length(number: int, others: Sequence[str] = args) -> int | None:
        changed = f"{prefix}{equals}{number}"
        return measure(generator, [*others[:index], changed, *others[index + 1 :]])

    # With the others small, since a large M would hide what N does.
    lows = [_clamped(arg) for arg in args]
    if int(value) >= _GROWTH * _PROBE and (short := length(_PROBE, lows)) is not None:
        long = length(_GROWTH * _PROBE, lows)
        return ArgumentKind.SIZE if long is None or long > 2 * short else ArgumentKind.VALUE
    # From the small end first, where it is quick. A generator may refuse that, as when M < N - 1.
    for larger in dict.fromkeys((min(int(value), SIZES[-1]), int(value))):
        if (long := length(larger)) is not None and (short := length(larger // 2)) is not None:
            return ArgumentKind.SIZE if short < _SHRINKS_TO * long else ArgumentKind.VALUE
    return ArgumentKind.SIZE


def _clamped(arg: str) -> str:
    found = _NUMBER.fullmatch(arg)
    return f"{found[1]}{min(int(found[2]), _PROBE)}" if found and found[1] != _SEED else arg


def draw_args(pattern: Pattern, level: int, least: int, rng: random.Random) -> tuple[str, ...]:
    """Draw arguments for a size level. No number is below `least`, except those of a range."""
    args = [
        arg if isinstance(arg, str) else f"{arg.prefix}{_draw(arg, level, least, rng)}"
        for arg in pattern.args
    ]
    return (*args, *_seed(pattern, rng))


def draw_large_args(pattern: Pattern, limits: Sequence[int], rng: random.Random) -> tuple[str, ...]:
    """Draw arguments as large as the plan's, or larger: up to one of `limits`, the likely
    bounds."""

    def drawn(number: NumericArg) -> int:
        high = number.high
        larger = [each for each in limits if each > high][:3]
        beyond = larger + [each for each in limits[-1:] if each > high]
        near = (high, high, high, max(number.low, high - 1), rng.randint(number.low, high))
        if beyond and rng.random() < _CHANCE_OF_LARGER:
            return rng.choice((2 * high, 8 * high, *beyond * 3))
        return rng.choice(near)

    args = [arg if isinstance(arg, str) else f"{arg.prefix}{drawn(arg)}" for arg in pattern.args]
    return (*args, *_seed(pattern, rng))


def lowered_args(
    pattern: Pattern, args: Sequence[str], least: int, rng: random.Random
) -> Iterator[tuple[str, ...]]:
    """Yield calls with one number lower, sizes first. Each has a new seed."""
    numbers = [(at, arg) for at, arg in enumerate(pattern.args) if isinstance(arg, NumericArg)]
    for at, number in sorted(numbers, key=lambda each: each[1].kind is ArgumentKind.VALUE):
        low = number.low if number.kind is ArgumentKind.RANGE else least
        span = int(args[at].removeprefix(number.prefix)) - low
        for rise in sorted({0, 1, 2, span // 8, span // 4, span // 2, span * 3 // 4, span - 1}):
            if 0 <= rise < span:
                lowered = f"{number.prefix}{low + rise}"
                yield (*args[:at], lowered, *args[at + 1 : len(pattern.args)], *_seed(pattern, rng))


def _seed(pattern: Pattern, rng: random.Random) -> list[str]:
    return [f"{_SEED}{rng.randrange(2**31)}"] if pattern.seeded else []


def _draw(number: NumericArg, level: int, least: int, rng: random.Random) -> int:
    low, high, size = number.low, number.high, SIZES[level]
    if number.kind is ArgumentKind.RANGE:
        reach = max(size, round((high - low + 1) ** min(1, (level + 1) / (len(SIZES) / 2))))
        return rng.randint(low, min(high, low + reach - 1))
    most = min(high, max(size, least))
    small = rng.randint(min(most, max(least, most // 2)), most)
    if number.kind is ArgumentKind.SIZE:
        return small
    # Large values overflow, and small ones repeat.
    return rng.choice((high, high, small, rng.randint(min(least, high), high)))
