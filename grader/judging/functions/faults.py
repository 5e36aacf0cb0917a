"""What a student is told of a function that cannot be called. None of it depends on a test."""

from collections.abc import Iterable

from grader.model.errors import closest
from grader.model.language import Language
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.problem.functions.dialects import dialect_of
from grader.problem.functions.literals import Value, shortened
from grader.problem.functions.signature import FunctionSpec

_MOST_NAMES = 200


def missing(spec: FunctionSpec, language: Language, others: Iterable[str]) -> Message:
    name = spec.signature.name
    found = {
        each.lower(): each for each in [*others][:_MOST_NAMES] if each != "main" and len(each) < 80
    }
    near = closest(name, found)
    if near or len(found) == 1:
        return msg(
            "the function {name} is missing, or misnamed: the program has {other}. Write "
            "{declaration}",
            name=name,
            other=found[[*near, *found][0]],
            declaration=_declaration(spec, language),
        )
    return msg(
        "the function {name} is missing. Write {declaration}",
        name=name,
        declaration=_declaration(spec, language),
    )


def wrong_count(spec: FunctionSpec, language: Language, count: int, wanted: int) -> Message:
    return msg(
        "the function {name} has the wrong number of parameters: {count}, not {wanted}. Write "
        "{declaration}",
        name=spec.signature.name,
        count=count,
        wanted=wanted,
        declaration=_declaration(spec, language),
    )


def wrong_types(spec: FunctionSpec, language: Language) -> Message:
    return msg(
        "the types of the function {name} do not match the exercise's. Write {declaration}",
        name=spec.signature.name,
        declaration=_declaration(spec, language),
    )


def from_report(report: Value, spec: FunctionSpec, language: Language) -> Message:
    """Word a driver's report, if it is of such a fault."""
    match report:
        case ["missing", [*others], str(why)]:
            fault = missing(spec, language, map(str, others))
            if not why:
                return fault
            return msg(
                "{fault}. Loading the program gave {error}", fault=fault, error=shortened(why)
            )
        case ["count", int(count)] if count.bit_length() < 32:
            return wrong_count(spec, language, count, len(spec.signature.parameters))
        case ["misfit", int()]:
            return wrong_types(spec, language)
        case ["instance", str(owner)]:
            return msg(
                "the class {owner} has no constructor without parameters. Make {name} static",
                owner=shortened(owner),
                name=spec.signature.name,
            )
    return NO_MESSAGE


def _declaration(spec: FunctionSpec, language: Language) -> str:
    return dialect_of(language).declaration(spec)
