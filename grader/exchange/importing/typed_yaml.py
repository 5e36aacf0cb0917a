"""Another judge's YAML: each value with its line, and with the type that PyYAML gives it there."""

from fractions import Fraction
from pathlib import Path

import yaml

from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.storage.text import read_text
from grader.storage.yamlfile import LOADER, MAX_BYTES, Node, parse_yaml

MAX_POINTS = 1_000_000


class TypedNode:
    """A node, and its value as the other judge reads it: there, `010` is 8 and `no` is false."""

    def __init__(self, node: Node, value: object) -> None:
        self.node, self.value = node, value

    def __contains__(self, key: str) -> bool:
        return key in self.node.entries()

    def __getitem__(self, key: str) -> "TypedNode":
        value = self.value.get(key) if isinstance(self.value, dict) else None
        return TypedNode(self.node[key], value)

    def first(self, *keys: str) -> "TypedNode":
        """Return the value of the first of these keys that is there."""
        return self[next(filter(self.__contains__, keys), keys[0])]

    def items(self) -> "list[TypedNode]":
        nodes, values = self.node.items(), self.value if isinstance(self.value, list) else []
        if len(nodes) != len(values):  # A tag such as !!set changed it.
            raise self.error(msg("'{key}' must be a list, such as [a, b].", key=self.node.key))
        return list(map(TypedNode, nodes, values))

    def number(self, low: float, high: float) -> float:
        return self._as_read().number(low, high)

    def integer(self, low: int, high: int) -> int:
        return self._as_read().integer(low, high)

    def points(self) -> Fraction:
        return Fraction(str(self.number(0, MAX_POINTS)))

    def error(self, cause: Message) -> InputError:
        return self.node.error(cause)

    def _as_read(self) -> Node:
        is_small = isinstance(self.value, int) and abs(self.value) < 10**18
        return self.node.with_value(str(self.value)) if is_small else self.node


def read_typed_yaml(path: Path) -> TypedNode:
    """Read a file of keys and values. Our own parser goes first, for its limits and messages."""
    text = read_text(path, MAX_BYTES)
    node = parse_yaml(text, path)
    node.entries()
    try:
        value = yaml.load(text, LOADER)
        repr(value)  # A number of thousands of digits fails here, and not later.
    except (yaml.YAMLError, ValueError, KeyError, AttributeError, IndexError, TypeError) as error:
        mark, detail = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        cause = msg(
            "a value cannot be read ({detail}). Put it in quotes.", detail=str(detail)[:200]
        )
        raise Node(path, mark.line + 1 if mark else 1, path.name, None).error(cause) from None
    return TypedNode(node, value)
