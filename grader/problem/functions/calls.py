"""A test's two files: its input is a call, and its answer is what comes of that call."""

import re
from collections.abc import Sequence

from msgspec import Struct

from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.problem.functions.literals import Value, parse_value, parse_values, shortened, spelt
from grader.problem.functions.signature import NONE, Signature, ValueType
from grader.problem.functions.values import conformed, fits

_RAISES = "raises "


class CallOutcome(Struct, frozen=True, kw_only=True):
    returned: Value = None
    raised: str = ""  # The name of an exception.
    after: dict[str, Value] = {}  # Arguments, by name, as the function left them.


def call_text(signature: Signature, arguments: Sequence[Value]) -> str:
    return f"{signature.name}({', '.join(map(spelt, arguments))})"


def parse_call(signature: Signature, text: str) -> list[Value]:
    """Read the arguments of a call, or the arguments alone. Raises InputError, with no place."""
    call = re.fullmatch(rf"\s*{signature.name}\s*\((.*)\)[\s;]*", text, re.DOTALL)
    try:
        values = parse_values(call[1] if call else text)
    except ValueError:
        cause = msg(
            "'{text}' is not a call of {signature}. Spell its values as in Python, as in 3, 2.5, "
            "True, 'text' or [1, 2].",
            text=shortened(text.strip()),
            signature=signature,
        )
        raise InputError(cause) from None
    if len(values) != len(signature.parameters):
        raise InputError(wrong_count(signature, len(values)))
    pairs = zip(values, signature.parameters, strict=True)
    return [of_type(value, parameter.type) for value, parameter in pairs]


def of_type(value: Value, wanted: ValueType) -> Value:
    """Return a teacher's value as one of this type. Raises InputError, with no place."""
    if not fits(value := conformed(value, wanted), wanted):
        raise InputError(not_of_type(spelt(value), wanted))
    return value


def not_of_type(text: str, wanted: ValueType) -> Message:
    return msg(
        "{value} is not of the type {type}. Mend the value or the signature.",
        value=shortened(text),
        type=wanted,
    )


def wrong_count(signature: Signature, count: int) -> Message:
    return msg(
        "{signature} takes {wanted} argument(s), and is given {count}. Give one for each "
        "parameter.",
        signature=signature,
        wanted=len(signature.parameters),
        count=count,
    )


def is_resized(signature: Signature, arguments: Sequence[Value], outcome: CallOutcome) -> bool:
    """Tell whether a call leaves a list of its arguments with another length."""
    given = dict(zip(signature.names, arguments, strict=True))
    return any(_lengths(given[name]) != _lengths(value) for name, value in outcome.after.items())


def _lengths(value: Value) -> Value:
    return [*map(_lengths, value)] if isinstance(value, list) else None


def outcome_text(signature: Signature, outcome: CallOutcome) -> str:
    if outcome.raised:
        return f"{_RAISES}{outcome.raised}\n"
    lines = [] if signature.returns == NONE and outcome.after else [spelt(outcome.returned)]
    lines += [f"{name} = {spelt(value)}" for name, value in outcome.after.items()]
    return "".join(f"{line}\n" for line in lines)


def parse_outcome(text: str) -> CallOutcome:
    """Read what `outcome_text` wrote. Raises ValueError."""
    if text.startswith(_RAISES):
        return CallOutcome(raised=text.removeprefix(_RAISES).strip())
    returned, after = None, {}
    for line in text.removesuffix("\n").split("\n"):
        if changed := re.fullmatch(r"([^\s'\"]+) = (.*)", line):
            after[changed[1]] = parse_value(changed[2])
        else:
            returned = parse_value(line)
    return CallOutcome(returned=returned, after=after)
