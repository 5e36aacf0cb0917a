"""Taking a YAML text apart and putting it together, so that an edit leaves the rest as it was.

Every part is a text of whole lines that starts at column 0, with the comments that stand above it.
"""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

import yaml

from grader.storage.yamlfile import LOADER

_PLAIN = re.compile(r"(?:\w|-\d)[\w .,+/()=*-]*(?<! )")
_NULLS = ("null", "Null", "NULL")
# What YAML would change, and what an exercise's reader takes for a slip unless it is escaped.
_ESCAPED = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\xa0\xad\u2007\u200b\u2013\u2028\u2029\u202f\u2212"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_OTHER_BREAKS = re.compile("[\r\x85\u2028\u2029]")


def can_be_split(text: str) -> bool:
    """Tell whether a valid text's parts stand alone, which those with anchors do not."""
    tied = (yaml.AnchorToken, yaml.AliasToken, yaml.DirectiveToken, yaml.DocumentEndToken)
    tokens = yaml.scan(text, LOADER)
    return not _OTHER_BREAKS.search(text) and not any(isinstance(each, tied) for each in tokens)


def entries_of(text: str) -> dict[str, str]:
    """Split a map into its `key: value` parts."""
    root, lines = yaml.compose(text, LOADER), text.split("\n")
    if not isinstance(root, yaml.MappingNode):
        return {}
    if root.flow_style:
        parts = [f"{_source(lines, key)}: {_source(lines, value)}\n" for key, value in root.value]
        parts[:1] = [comments_in(text) + part for part in parts[:1]]
    else:
        parts = _cut(lines, [key.start_mark.line for key, _ in root.value])
        parts = [_dedented(part, root.value[0][0].start_mark.column) for part in parts]
    return {key.value: part for (key, _), part in zip(root.value, parts, strict=True)}


def items_of(text: str) -> list[str]:
    """Split a list into its items, without their dashes."""
    root, lines = yaml.compose(text, LOADER), text.split("\n")
    if not isinstance(root, yaml.SequenceNode):
        return []
    if root.flow_style:
        items = [f"{_source(lines, item)}\n" for item in root.value]
        items = [item if item[0] == "{" else f"{{{item[:-1]}}}\n" for item in items]
        return [comments_in(text) + item for item in items[:1]] + items[1:]
    parts = _cut(lines, [n for n, line in enumerate(lines) if re.match(r"-(\s|$)", line)])
    return [
        _dedented(re.sub(r"(?m)^-", " ", part, count=1), item.start_mark.column)
        for part, item in zip(parts, root.value, strict=True)
    ]


def opened(entry: str) -> tuple[str, str]:
    """Split an entry into its key's line, and its map or list."""
    lines, root = entry.split("\n"), yaml.compose(entry, LOADER)
    assert root
    [(key, value)] = root.value
    if isinstance(value, yaml.ScalarNode) or value.flow_style:
        head = f"{comments_in(entry)}{_source(lines, key)}:\n"
        return head, f"{_source(lines, value)}\n"
    below = key.start_mark.line + 1
    body = _dedented("\n".join(lines[below:]), value.start_mark.column)
    return "\n".join(lines[:below]) + "\n", body


def nested(head: str, body: str) -> str:
    return head + re.sub(r"(?m)^(?=.)", "  ", body)


def listed(items: Iterable[str]) -> str:
    """Join items into a list. Each one's comments stay above its dash."""
    parts = []
    for item in items:
        above = re.match(r"(?: *(?:#.*)?\n)*", item)
        assert above
        parts.append(above[0] + "-" + nested("", item[above.end() :])[1:])
    return "".join(parts)


def put(entries: dict[str, str], key: str, value: str | None) -> None:
    """Give a key a value that is spelt in YAML, or remove it. Its comments stay."""
    comments = comments_in(entries.get(key, ""))
    entries[key] = comments + (f"{key}: {value}\n" if value is not None else "")


def put_within(entries: dict[str, str], key: str, values: Mapping[str, str | None]) -> None:
    """Like `put`, for keys of the map that `key` holds."""
    head, body = opened(entries[key]) if key in entries else (f"{key}:\n", "")
    inner = entries_of(body)
    for name, value in values.items():
        put(inner, name, value)
    entries[key] = nested(head, "".join(inner.values()))
    if not entries_of("".join(inner.values())):
        put(entries, key, None)


def comments_in(text: str) -> str:
    """Collect a text's comments, each on a line."""
    if "#" not in text:
        return ""
    lines = text.split("\n")
    for token in yaml.scan(text, LOADER):
        if isinstance(token, yaml.ScalarToken):
            start, end = token.start_mark, token.end_mark
            assert start and end
            first = start.line + (token.style in ("|", ">"))  # A comment may follow the `|`.
            for number in range(first, min(end.line + 1, len(lines))):
                line = lines[number]
                left = start.column if number == start.line else 0
                right = end.column if number == end.line else len(line)
                lines[number] = line[:left] + " " * (right - left) + line[right:]
    return "".join(f"{line[line.index('#') :]}\n" for line in lines if "#" in line)


def scalar(text: str) -> str:
    """Spell a text as the value of a key at column 0, so that it is read back unchanged."""
    if _PLAIN.fullmatch(text) and text not in _NULLS:
        return text
    body = text.removesuffix("\n")
    if "\n" not in text or _ESCAPED.search(text) or not body.rpartition("\n")[2].strip():
        return quoted(text)
    return nested(f"|{'2' * text[0].isspace()}{'-' * (body == text)}\n", body)


def quoted(text: str) -> str:
    spelt = json.dumps(text, ensure_ascii=False)
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", spelt)


def word_list(words: Iterable[str]) -> str:
    spelt = (quoted(word) if "," in word or "\n" in word else scalar(word) for word in words)
    return f"[{', '.join(spelt)}]"


def _source(lines: list[str], node: yaml.Node) -> str:
    """Return a value in flow style as it is written, with any further lines indented."""
    start, end = node.start_mark, node.end_mark
    own = lines[start.line : end.line + 1]
    own[-1] = own[-1][: end.column]
    own[0] = own[0][start.column :]
    return "\n  ".join(own)


def _cut(lines: list[str], starts: list[int]) -> list[str]:
    """Cut lines before each of `starts`, and before the comments right above it."""
    cuts = [0]
    for start in starts[1:]:
        while lines[start - 1].startswith("#"):
            start -= 1
        cuts.append(start)
    end = len(lines) - (not lines[-1])
    return ["".join(f"{line}\n" for line in lines[a:b]) for a, b in pairwise([*cuts, end])]


def _dedented(text: str, columns: int) -> str:
    return re.sub(f"(?m)^ {{0,{columns}}}", "", text)
