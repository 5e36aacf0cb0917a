"""YAML whose every value knows its line.

A scalar stays text until it is asked for as something else. PyYAML's own guesses would read `1e-6`
as text, `010` as 8 and `no` as false, and it would drop a repeated key in silence.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from grader.model.errors import InputError, not_among, suggestion
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.storage.text import read_text

MAX_BYTES = MIB
MAX_DEPTH = 32
MAX_VALUES = 200_000
_NUMBER = lazy_pattern(r"[+-]?(\d++\.?\d*+|\.\d++)([eE][+-]?\d+)?", re.ASCII)
_NULLS = ("", "~", "null", "Null", "NULL")
_STR = "tag:yaml.org,2002:str"
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Node:
    """A YAML value with its file, line and key. If absent or null, it is false and has no
    entries."""

    __slots__ = ("_content", "_null", "has_quoted_key", "is_quoted", "key", "line", "path")

    def __init__(
        self, path: Path, line: int, key: str, content: "str | list[Node] | dict[str, Node] | None"
    ) -> None:
        self.path, self.line, self.key, self._content = path, line, key, content
        self._null = ""  # How a null was spelt.
        self.is_quoted = self.has_quoted_key = False

    def __bool__(self) -> bool:
        return self._content is not None

    def __repr__(self) -> str:
        return f"Node{[getattr(self, name) for name in self.__slots__]}"

    def __getitem__(self, key: str) -> "Node":
        return self.entries().get(key, Node(self.path, self.line, key, None))

    def at(self, cause: Message) -> Message:
        return msg("{path}, line {line}: {cause}", path=self.path, line=self.line, cause=cause)

    def error(self, cause: Message) -> InputError:
        return InputError(self.at(cause))

    @property
    def is_map(self) -> bool:
        return isinstance(self._content, dict)

    @property
    def is_text(self) -> bool:
        return isinstance(self._content, str)

    def with_value(self, value: "str | Sequence[str] | Mapping[str, Node]") -> "Node":
        """Return a node at the same place that holds another value."""
        if isinstance(value, Mapping):
            return Node(self.path, self.line, self.key, dict(value))
        content = value if isinstance(value, str) else [*map(self.with_value, value)]
        return Node(self.path, self.line, self.key, content)

    def rewritten(self, change: Callable[[str], str]) -> "Node":
        """Return a copy with `change` applied to every scalar."""
        content = self._content
        if isinstance(content, dict):
            content = {key: node.rewritten(change) for key, node in content.items()}
        elif isinstance(content, list):
            content = [node.rewritten(change) for node in content]
        elif content is not None:
            content = change(content)
        return Node(self.path, self.line, self.key, content)

    def entries(self) -> "dict[str, Node]":
        if isinstance(self._content, str | list):
            raise self.error(msg("'{key}' must hold lines of the form key: value.", key=self.key))
        return self._content or {}

    def items(self) -> "list[Node]":
        if isinstance(self._content, str | dict):
            raise self.error(msg("'{key}' must be a list, such as [a, b].", key=self.key))
        return self._content or []

    def text(self) -> str:
        if self._content is None:
            raise self.error(msg("'{key}' is missing. Give it a value.", key=self.key))
        if not isinstance(self._content, str):
            raise self.error(msg("'{key}' must be a single value.", key=self.key))
        return self._content

    def as_typed(self) -> str:
        """Return a scalar's text even if YAML takes it for null. An absent value is empty."""
        if isinstance(self._content, list | dict):
            cause = msg(
                "'{key}' must be text. If it starts with [ or {{, put it in quotes.", key=self.key
            )
            raise self.error(cause)
        return self._null if self._content is None else self._content

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def one_or_more_texts(self) -> tuple[str, ...]:
        return (self._content,) if isinstance(self._content, str) else self.texts()

    def words(self) -> tuple[str, ...]:
        """Split a scalar, or a list of them, at whitespace."""
        return tuple(" ".join(self.one_or_more_texts()).split())

    def boolean(self) -> bool:
        return self.choice(("true", "false")) == "true"

    def choice(self, choices: Collection[str], *, default: str | None = None) -> str:
        if default is not None and not self:
            return default
        if (text := self.text()) not in choices:
            raise self.error(not_among(choices, self.key, text))
        return text

    def number(self, low: float, high: float) -> float:
        text = self.text()
        if _NUMBER.fullmatch(text) and low <= float(text) <= high:
            return float(text)
        cause = msg(
            "'{key}' must be a number from {low} to {high}, not '{found}'. "
            "Write it with a decimal point and no unit.",
            key=self.key,
            low=str(low),
            high=str(high),
            found=text,
        )
        raise self.error(cause)

    def integer(self, low: int, high: int) -> int:
        text = self.text()
        if _NUMBER.fullmatch(text) and low <= float(text) <= high and float(text).is_integer():
            return int(float(text))
        cause = msg(
            "'{key}' must be a whole number from {low} to {high}, with no unit, not '{found}'.",
            key=self.key,
            low=low,
            high=high,
            found=text,
        )
        raise self.error(cause)

    def unknown_keys(self, known: Collection[str]) -> list[Message]:
        return [
            node.at(msg("unknown key '{key}'.{hint}", key=key, hint=suggestion(key, known)))
            for key, node in self.entries().items()
            if key not in known
        ]

    def refuse_unknown_keys(self, known: Collection[str]) -> None:
        if unknown := self.unknown_keys(known):
            raise InputError(unknown[0])

    def require_format(self, newest: int) -> None:
        """Refuse one of our own files if its `format` is that of a later release."""
        node = self["format"]
        if node and node.integer(1, 1_000_000) > newest:
            raise node.error(msg("this file is for a newer grader. Upgrade grader."))

    def plain(self) -> object:
        """Return the value as dictionaries, lists and strings."""
        if isinstance(self._content, dict):
            return {key: node.plain() for key, node in self._content.items()}
        if isinstance(self._content, list):
            return [node.plain() for node in self._content]
        return self._content


def read_yaml(path: Path) -> Node:
    return parse_yaml(read_text(path, MAX_BYTES), path)


def absent(path: Path) -> Node:
    return Node(path, 1, path.name, None)


def parse_yaml(text: str, path: Path) -> Node:
    try:
        return _Builder(path, yaml.parse(text, LOADER)).document()
    except yaml.MarkedYAMLError as error:
        from grader.storage.yaml_syntax import explain

        line, cause = explain(error, text)
    except yaml.reader.ReaderError as error:
        # The position is in bytes for libyaml and in characters for PyYAML, so we look again.
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, found.start() if found else error.position) + 1
        cause = msg("this is not valid YAML: it has a control character. Retype the line.")
    except UnicodeDecodeError:  # libyaml lets through a tag such as !%c0%80.
        found = re.search(r"!.{0,80}%[c-fC-F]", text)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        cause = msg("this is not valid YAML: a text that starts with ! must be in quotes.")
    raise Node(path, line, path.name, None).error(cause)


def _repeated(key: str, in_a_list: bool) -> Message:
    if in_a_list:
        return msg("'{key}' appears twice. Keep one, or start a new item with '- '.", key=key)
    return msg("'{key}' appears twice. Keep one.", key=key)


class _Builder:
    """Builds nodes from the parser's events, so that the limits apply before anything grows."""

    def __init__(self, path: Path, events: Iterator[yaml.Event]) -> None:
        self._path, self._events = path, events
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._values = 0

    def document(self) -> Node:
        root = absent(self._path)
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, self._path.name, 0)
                if root and node:
                    raise node.error(msg("a second document starts here. Remove the '---'."))
                root = root or node
        return root

    def _node(self, event: yaml.Event, key: str, depth: int, *, in_a_list: bool = False) -> Node:
        node = Node(self._path, event.start_mark.line + 1 if event.start_mark else 1, key, None)
        values_before = self._values
        self._values += 1
        anchor = getattr(event, "anchor", None)
        if isinstance(event, yaml.AliasEvent):
            if anchor not in self._anchors:
                raise node.error(msg("'*{name}' names no earlier anchor. Quote it.", name=anchor))
            original, size = self._anchors[anchor]
            node._content, node._null = original._content, original._null
            node.is_quoted = original.is_quoted
            self._values += size
        if depth > MAX_DEPTH or self._values > MAX_VALUES:
            cause = msg(
                "the file passes the limits of {depth} levels and {count} values.",
                depth=MAX_DEPTH,
                count=MAX_VALUES,
            )
            raise node.error(cause)
        if isinstance(event, yaml.ScalarEvent) and (event.style or event.value not in _NULLS):
            if "\0" in event.value:
                raise node.error(msg("a value cannot hold a NUL character."))
            node._content, node.is_quoted = event.value, bool(event.style) or event.tag == _STR
        elif isinstance(event, yaml.ScalarEvent):
            node._null = event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            node._content = [
                self._node(item, key, depth + 1, in_a_list=True) for item in self._until_end()
            ]
        elif isinstance(event, yaml.MappingStartEvent):
            node._content = self._entries(key, depth + 1, in_a_list)
        if anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[anchor] = (node, self._values - values_before)
        return node

    def _until_end(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _entries(self, parent: str, depth: int, in_a_list: bool) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for event in self._until_end():
            name = self._node(event, parent, depth)
            if (key := name.text()) in entries:
                raise name.error(_repeated(key, in_a_list))
            entries[key] = self._node(next(self._events), key, depth)
            entries[key].line, entries[key].has_quoted_key = name.line, name.is_quoted
        merged = entries.pop("<<", None)
        if merged:
            for base in [merged] if merged.is_map else merged.items():
                entries = base.entries() | entries
        return entries
