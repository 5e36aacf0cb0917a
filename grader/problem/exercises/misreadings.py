"""Refusing what is valid YAML, but would make another test than the one that the teacher typed."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import yaml

from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.storage.yaml_syntax import LINE_BREAK, explain, quoted, uneven_block
from grader.storage.yamlfile import LOADER, Node, parse_yaml

_PROSE = ("statement", "title", "name")
_TEST_DATA = ("input", "output", "regex", "args", "files", "writes", "returns", "after", "code")
_IS_TEXT = "!!str "
_NO_BREAK_SPACES = "\xa0\u202f\u2007"
# What a word processor or a PDF puts in place of a minus sign, and what cannot be seen at all.
_PASTED = re.compile(f"[{_NO_BREAK_SPACES}\u200b\ufeff\xad]|(?<!\\w)[\u2212\u2013](?=\\d)")
_CURLY_QUOTES = re.compile("[\u201c\u201d].*[\u201c\u201d]|[\u2018\u2019].*[\u2018\u2019]")
_Fault = tuple[int, Message]  # Its line counts from 0.


@functools.lru_cache(maxsize=8)  # A list is read once for each of its exercises.
def refuse_misreadings(text: str, path: Path) -> None:
    """Raise InputError for the first one."""
    parse_yaml(text, path)  # It holds the text to the limits of size and nesting.
    try:
        documents = list(yaml.compose_all(text, LOADER))
    except yaml.MarkedYAMLError as error:
        raise _error(path, *explain(error, text)) from None
    for root in documents:
        for line, cause in _Source(text, root).faults(root, (), 0):
            raise _error(path, line + 1, cause)


def _error(path: Path, line: int, cause: Message) -> InputError:
    return Node(path, line, path.name, None).error(cause)


class _Source:
    """A document's values beside the lines that they were read from."""

    def __init__(self, text: str, root: yaml.Node) -> None:
        self._lines = [*LINE_BREAK.split(text), ""]
        self._uses = Counter(_all_nodes(root))
        self._checked: set[tuple[yaml.Node, str]] = set()  # Aliases may repeat a long text.

    def faults(self, node: yaml.Node, keys: tuple[str, ...], column: int) -> Iterator[_Fault]:
        """Yield the faults of a value. `keys` lead to it, and the last of them is at `column`."""
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if node.flow_style and not value.value and not self._has_a_colon(key):
                    yield key.start_mark.line, _cut_at_a_comma(key.value)
                yield from self.faults(value, (*keys, key.value), key.start_mark.column)
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                yield from self.faults(item, keys, column)
        elif isinstance(node, yaml.ScalarNode) and (field := _field(keys)):
            if (node, field) in self._checked:
                return
            self._checked.add((node, field))
            yield from self._lost_text(node, keys[-1], column)
            if field in _TEST_DATA:
                for cause in _changed_data(node, self._typed(node), keys[-1], field):
                    yield node.start_mark.line, cause

    def _has_a_colon(self, key: yaml.Node) -> bool:
        return self._after(key).lstrip().startswith(":")

    def _after(self, node: yaml.Node) -> str:
        return self._lines[node.end_mark.line][node.end_mark.column : node.end_mark.column + 200]

    def _typed(self, node: yaml.Node) -> list[str]:
        """Return the lines of a value as they are in the file, with its quotes or its `|`."""
        start, end = node.start_mark, node.end_mark
        lines = self._lines[start.line : end.line + 1]
        if len(lines) == 1:
            return [lines[0][start.column : end.column]]
        return [lines[0][start.column :], *lines[1:-1], lines[-1][: end.column]]

    def _lost_text(self, node: yaml.ScalarNode, key: str, column: int) -> Iterator[_Fault]:
        """Yield the faults by which YAML drops a part of a text."""
        line, first = node.start_mark.line, self._typed(node)[0]
        is_unused_anchor = first.startswith("&") and self._uses[node] == 1
        if is_unused_anchor or (first.startswith("!") and not first.startswith(_IS_TEXT)):
            yield line, _starts_with_a_symbol(key, first)
        if node.style in ("|", ">"):
            if not node.value:
                yield line, _starts_with_a_symbol(key, first)
            # Left of the block's first line, a drawing's line that starts with # is a comment.
            end, following = node.end_mark, self._lines[node.end_mark.line]
            is_past_the_block = not following[: end.column].strip()
            if is_past_the_block and re.match(f" {{{column + 1},}}#", following):
                yield end.line, uneven_block(key)
        elif not node.style and _is_cut_at_a_hash(node.value, after := self._after(node)):
            cause = msg(
                "YAML drops what follows ' #'. If it is part of the text, write {mend}. If it is "
                "a comment, put two spaces before the # and one after it.",
                mend=quoted(key, (node.value + after).strip()),
            )
            yield node.end_mark.line, cause


def _all_nodes(node: yaml.Node) -> Iterator[yaml.Node]:
    """Yield each value, and again wherever an alias names it."""
    yield node
    if isinstance(node, yaml.CollectionNode):
        for item in node.value:
            yield from _all_nodes(item[1] if isinstance(node, yaml.MappingNode) else item)


def _field(keys: tuple[str, ...]) -> str | None:
    """Name the key of free text, if any, under which a value lies."""
    own = [key for key in (keys[2:] if keys[:1] == ("exercises",) else keys) if key != "<<"]
    if own[:1] in (["tests"], ["examples"]):
        return next((key for key in own[1:2] if key in (*_TEST_DATA, "name")), None)
    return next((key for key in own[:1] if key in _PROSE), None)


def _is_cut_at_a_hash(value: str, after: str) -> bool:
    """Tell whether what YAML takes for a comment may be the rest of the value, as in `Case #1`."""
    if not after.lstrip().startswith("#"):
        return False
    is_set_apart = re.match(r"\s{2,}#\s.*\w", after)
    is_words_after_numbers = re.match(r"\s#\s+[^\W\d]{2}", after) and re.fullmatch(
        r"[\d\s.,+-]+", value
    )
    return not is_set_apart and not is_words_after_numbers


def _changed_data(
    node: yaml.ScalarNode, typed: list[str], key: str, field: str
) -> Iterator[Message]:
    """Yield the faults by which a test would hold other characters than were meant."""
    if _joins_lines(node, typed):
        yield msg(
            "YAML would join the lines of '{key}' into one. Write '{key}: |', and the lines below "
            "it, indented and with no quotes.",
            key=key,
        )
    if node.style in ("", None, "'") and field not in ("regex", "code") and "\\n" in node.value:
        yield msg(
            '\\n breaks a line only between double quotes, as in {key}: "1\\n2". To keep it as '
            "it is, write '{key}: |' and the text below it.",
            key=key,
        )
    if node.style == '"' and field == "regex" and "\b" in node.value:
        yield msg("between double quotes, \\ starts an escape. Use single quotes, or write \\\\.")
    if not node.style and _CURLY_QUOTES.fullmatch(node.value):
        yield msg(
            "curly quotes are not quotes to YAML, and would be part of the test. Retype them as "
            '" ". To keep them, write {mend}',
            mend=quoted(key, node.value),
        )
    if found := _PASTED.search("\n".join(typed)):
        yield msg(
            "'{key}' holds U+{code}, which comes with pasted text, and is no ordinary space or "
            "minus sign. Retype the text. To keep it, write \\u{code} between double quotes.",
            key=key,
            code=f"{ord(found[0]):04X}",
        )


def _joins_lines(node: yaml.ScalarNode, typed: list[str]) -> bool:
    if node.style == "|":
        return False
    if node.style == ">":
        return sum(bool(line.strip()) for line in typed[1:]) > 1
    if not node.style:
        return len(typed) > 1
    # Between quotes, programs write a line break as an empty line, and wrap a line with a \.
    return any(
        line.strip() and below.strip() and not (node.style == '"' and line.endswith("\\"))
        for line, below in pairwise(typed)
    )


def _starts_with_a_symbol(key: str, typed: str) -> Message:
    return msg(
        "to YAML, the {symbol} at the start of '{key}' is not text. If it is, write {mend}",
        symbol=typed[:1],
        key=key,
        mend=quoted(key, typed.strip()),
    )


def _cut_at_a_comma(stray: str) -> Message:
    if re.match(r"[a-z_]+:\S", stray):
        return msg("put a space after the colon in '{text}'.", text=stray[:60])
    return msg(
        "between {{ and }}, a comma ends a value, so '{text}' is left over. Put a text that has a "
        "comma in quotes, as in output: '7,5'. Write points with a point, as in 1.5.",
        text=stray[:60],
    )
