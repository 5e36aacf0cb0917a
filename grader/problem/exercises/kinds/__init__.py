"""The kinds of exercise, each with its own way to write a test.

To add one, write a file here whose `KIND` is an instance of a subclass of `base.ExerciseKind`, and
list it below.
"""

from grader.model.messages import msg
from grader.problem.exercises.kinds import code, function, unit_tests
from grader.problem.exercises.kinds.base import ExerciseKind
from grader.storage.yamlfile import Node

_USUAL = ExerciseKind()
_OTHERS: list[ExerciseKind] = [
    function.KIND,
    code.KIND,
    unit_tests.KIND,
]
KIND_KEYS = tuple(key for each in _OTHERS for key in each.keys)


def kind_of(settings: Node) -> ExerciseKind:
    """Return the kind that an exercise's keys choose. Raises InputError if they choose two."""
    found = [(kind, key) for kind in _OTHERS if (key := kind.choosing_key(settings)) is not None]
    if len(found) > 1:
        first, second = found[0][1], found[1][1]
        cause = msg(
            "an exercise cannot have both '{first}' and '{second}'. Make two exercises.",
            first=first.key,
            second=second.key,
        )
        raise second.error(cause)
    return found[0][0] if found else _USUAL
