"""Which task type the words in problem.yaml choose."""

from collections.abc import Iterable, Mapping

from grader.model.messages import msg
from grader.problem.package import TaskTraits
from grader.storage.yamlfile import Node


def task_named(
    node: Node, words: Iterable[str], task_types: Mapping[str, TaskTraits]
) -> TaskTraits | None:
    """Return the type that the words name together, or None if they name none.

    A type that takes several words has them all in its name, in alphabetical order.
    """
    if not (named := sorted({word for word in words if word in task_types})):
        return None
    if task := task_types.get(" ".join(named)):
        return task
    cause = msg(
        "a problem cannot be both {one} and {other}. Keep one.", one=named[0], other=named[-1]
    )
    raise node.error(cause)
