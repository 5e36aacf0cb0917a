"""Matching the parameters of a C or C++ function with those of a signature."""

import re
from collections.abc import Sequence

from msgspec import Struct, structs

from grader.judging.functions.c_definitions import CDeclaration, Definition
from grader.problem.functions.signature import NONE, SCALARS, Signature, ValueType

_NAMES_A_LENGTH = re.compile(r"(?i)n|qt\w*|quant\w*|count|\w*(?:len|length|size|tam|tamanho)\w*")


class Passed(Struct, frozen=True):
    """How an argument, or the result, is passed."""

    value: CDeclaration | None  # None for a result that is returned.
    lengths: tuple[CDeclaration, ...] = ()  # Of a list, of its lists, and so on.


class CallLayout(Struct, frozen=True):
    parameters: tuple[CDeclaration, ...]  # Those that the call gives.
    arguments: tuple[Passed, ...]
    result: Passed


def layout_of(definition: Definition, signature: Signature, *, is_cpp: bool) -> CallLayout | None:
    """Return None if the parameters cannot stand for the signature's."""
    parameters = definition.parameters
    while True:
        for lengths_first in (False, True):
            left = [*parameters]
            types = [each.type for each in signature.parameters]
            taken = [_take(left, each, lengths_first, is_cpp) for each in types]
            arguments = [each for each in taken if each]
            result = _result(left, definition, signature.returns, is_cpp)
            if result and len(arguments) == len(taken):
                return CallLayout(parameters, _by_name(arguments, signature), result)
        if not (parameters and parameters[-1].has_default):
            return None
        parameters = parameters[:-1]


def _can_hold(levels: int, wanted: ValueType, is_cpp: bool) -> bool:
    if is_cpp and (not levels or (levels == 1 and wanted.depth)):
        return True  # The driver's templates tell.
    is_text = wanted.element.kind == "str"
    return wanted.element.kind in SCALARS and levels in (wanted.depth, wanted.depth + is_text)


def _take(
    left: list[CDeclaration], wanted: ValueType, lengths_first: bool, is_cpp: bool
) -> Passed | None:
    """Take an argument's parameters from the start of `left`."""
    place = 0
    if lengths_first and wanted.depth:
        place = next((at for at, each in enumerate(left[: wanted.depth + 1]) if each.levels), 0)
    if not left or not _can_hold(left[place].levels, wanted, is_cpp):
        return None
    value = left.pop(place)
    count = min(value.levels, wanted.depth)
    lengths = tuple(left[:count])
    del left[:count]
    # One number may stand for the lengths of all the lists at a level.
    are_lengths = all(each.levels in (0, level) for level, each in enumerate(lengths))
    return Passed(value, lengths) if are_lengths and len(lengths) == count >= place else None


def _result(
    left: Sequence[CDeclaration], definition: Definition, wanted: ValueType, is_cpp: bool
) -> Passed | None:
    if not left and (wanted == NONE or definition.is_void):
        return Passed(None)
    if not definition.levels and len(left) == 1 and left[0].levels == 1:
        fills_a_list = wanted.depth == 1 and wanted.element.kind in SCALARS
        if (fills_a_list and not definition.is_void) or wanted.kind == "str":
            return Passed(left[0])
    if not _can_hold(definition.levels, wanted, is_cpp):
        return None
    are_lengths = len(left) == min(definition.levels, wanted.depth) and all(
        each.levels + each.is_reference in (1, level + 1) for level, each in enumerate(left)
    )
    return Passed(None, tuple(left)) if are_lengths else None


def _by_name(arguments: list[Passed], signature: Signature) -> tuple[Passed, ...]:
    """Go by the names where they show a length to come late, as in busca(v, x, n)."""
    for place, (passed, name) in enumerate(zip(arguments, signature.names, strict=True)):
        late = passed.value
        if not late or late.levels or not _NAMES_A_LENGTH.fullmatch(late.name):
            continue
        for other, each in enumerate(arguments):
            if [one.name for one in each.lengths] == [name] and not _NAMES_A_LENGTH.fullmatch(name):
                arguments[place] = Passed(each.lengths[0])
                arguments[other] = structs.replace(each, lengths=(late,))
    return tuple(arguments)
