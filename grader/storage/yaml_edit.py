"""Appending to a list in a YAML file, and leaving the author's comments and layout alone."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from grader.model.errors import InputError
from grader.model.patterns import lazy_pattern
from grader.storage.files import read_capped, replacing
from grader.storage.text import decoded, tidied
from grader.storage.yamlfile import MAX_BYTES, parse_yaml

Entry = Mapping[str, object]  # Its values are texts, and lists and maps of them.
_WORD = lazy_pattern(r"[\w.-]+")
_DASH = lazy_pattern(r"(?m)^( *)-\s")


class Verbatim(str):
    """YAML's own text for a value, such as `[1, 'a']`, where quoting it would change its type."""

    __slots__ = ()


class YamlText:
    """The text of a YAML file, which is saved with the encoding and line ends that it had."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        saved, self._encoding = decoded(read_capped(self._path, MAX_BYTES))
        self._line_end, text = "\r\n" if "\r\n" in saved else "\n", tidied(saved)
        self.text = text if text.endswith("\n") else f"{text}\n"

    def with_item(self, owner: Sequence[str], key: str, entry: Entry) -> Iterator[str]:
        """Yield the text with one more item in the list `key`, the prettiest first, in each way
        that changes nothing else. `owner` are the keys that lead to the map which has that list."""
        if self._encoding.damaged:  # Its unreadable bytes would be lost.
            return
        for text in _edits(self.text, owner, key, entry):
            if len(text.encode()) <= MAX_BYTES and self._only_adds(text, owner, key, entry):
                yield text

    def save(self) -> None:
        text = self.text.replace("\n", self._line_end)
        try:
            content = self._encoding.encode(text)
        except UnicodeEncodeError:  # The new item has a character that cp1252 lacks.
            content = text.encode()
        with replacing(self._path) as partial:
            partial.write_bytes(content)
            shutil.copymode(self._path, partial)

    def _only_adds(self, after: str, owner: Sequence[str], key: str, entry: Entry) -> bool:
        try:
            old = old_owner = parse_yaml(self.text, self._path)
            new = new_owner = parse_yaml(after, self._path)
            for name in owner:
                old_owner, new_owner = old_owner[name], new_owner[name]
            added = new_owner[key].items().pop()
            if not old_owner[key]:
                del new_owner.entries()[key]
            wanted = parse_yaml("\n".join(_rows(entry, blocks=False)), self._path).items()[0]
        except (InputError, IndexError):
            return False
        return added.plain() == wanted.plain() and new.plain() == old.plain()


def _edits(text: str, keys: Sequence[str], key: str, entry: Entry) -> list[str]:
    owner: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    for name in keys:
        owner = _child(owner, name)
    if owner is None:
        return []
    items, one_line = _child(owner, key), inline(entry)
    if items is None:
        at, indent = _line_after(text, owner), " " * owner.start_mark.column
        return [f"{text[:at]}{indent}{key}:\n{indent}  - {one_line}\n{text[at:]}"]
    if not isinstance(items, yaml.SequenceNode):
        return []
    if items.flow_style:
        at = items.value[-1].end_mark.index if items.value else items.start_mark.index + 1
        comma = ", " if items.value else ""
        return [f"{text[:at]}{comma}{one_line}{text[at:]}"]
    at = _line_after(text, items)
    # A list with an anchor starts there, on the line of its key.
    dash = _DASH.search(text, text.rfind("\n", 0, items.start_mark.index) + 1)
    indent = dash[1] if dash else ""
    forms = (_rows(entry, blocks=True), _rows(entry, blocks=False), [f"- {one_line}"])
    return [
        text[:at] + "".join(f"{indent}{row}\n" if row else "\n" for row in form) + text[at:]
        for form in forms
    ]


def _rows(entry: Entry, *, blocks: bool) -> list[str]:
    """Spell an item with a key on each line. With `blocks`, texts of whole lines go below a `|`."""
    rows = []
    for key, value in entry.items():
        if blocks and isinstance(value, str) and value.endswith("\n"):
            rows += [
                f"  {key}: |",
                *(f"    {row}" if row else "" for row in value.split("\n")[:-1]),
            ]
        elif key == "name" and isinstance(value, str) and _WORD.fullmatch(value):
            rows.append(f"  {key}: {value}")
        else:
            rows.append(f"  {key}: {inline(value)}")
    return [f"-{rows[0][1:]}", *rows[1:]]


def inline(value: object) -> str:
    """Spell a value on one line."""
    if isinstance(value, Verbatim):
        return value
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{inline(k)}: {inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _child(node: yaml.Node | None, key: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for name, value in pairs if name.value == key), None)


def _line_after(text: str, node: yaml.Node) -> int:
    """Find the line after a node. A block's own end mark lies past the next item's comments."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return text.index("\n", len(text[: node.end_mark.index].rstrip())) + 1
