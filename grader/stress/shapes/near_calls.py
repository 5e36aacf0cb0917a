"""Telling whether a call would give a secret test away."""

from collections.abc import Sequence

from grader.problem.functions.literals import Value, spelt
from grader.stress.shapes.calls import CallsByForm
from grader.stress.shapes.near_copies import NearCopies
from grader.stress.shapes.values.relations import items_of


class NearCalls:
    """The calls whose arguments are those of one of these, or nearly: ask with `given in calls`.

    It is the rule of NearCopies, with each argument as a line. So a tuple in place of a list makes
    no difference, and an argument that holds much may not come again beside other ones."""

    def __init__(self, calls: CallsByForm, others: NearCopies | None = None) -> None:
        self._others = others  # For the inputs that are no calls.
        self._copies = {form: NearCopies(map(_as_lines, each)) for form, each in calls.items()}

    def __contains__(self, given: bytes) -> bool:
        text = given.decode(errors="replace")
        readings = ((form.arguments_in(text), copies) for form, copies in self._copies.items())
        found = [_as_lines(each) in copies for each, copies in readings if each is not None]
        return any(found) if found else self._others is not None and given in self._others


def _as_lines(arguments: Sequence[Value]) -> bytes:
    return "\n".join(map(_as_words, arguments)).encode(errors="replace")


def _as_words(value: Value) -> str:
    if isinstance(value, str):
        return value if value.strip() else ascii(value).replace(" ", "_")
    if isinstance(value, list | tuple | dict | frozenset):
        return " ".join(map(_as_words, items_of(value))) or "[]"
    return spelt(value)
