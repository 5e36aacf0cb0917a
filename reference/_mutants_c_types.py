"""Narrower integers in C and C++."""

import re
from collections.abc import Iterator

from reference._mutants_c_calls import FunctionCall
from reference._mutants_edits import NARROWING, MutantEdit, Span
from reference.syntax import SyntaxNode

_NARROWER = {
    "int64_t": "int32_t",
    "uint64_t": "uint32_t",
    "int32_t": "int16_t",
    "uint32_t": "uint16_t",
    "__int128": "long long",
    "__int128_t": "long long",
}
# Where the grammar cannot tell a type from a value, it calls the type an identifier.
_NAMES = ("primitive_type", "sized_type_specifier", "type_identifier", "identifier")
_INTEGER_WORDS = {"unsigned", "signed", "long", "int"}
_LONG_LITERAL = re.compile(r"[+-]?(\d[\d']*u?)ll?", re.I)
_MAIN = re.compile(r"\s+(?:main|argc)\b")
_CONVERSION = re.compile(r"%%|%(\*?)[-+ #0-9.]*(\*?)([hlLjzt]*)(\[\^?\]?[^\]]*\]|[a-zA-Z])")
_FORMAT_POSITION = {"scanf": 0, "fscanf": 1, "sscanf": 1, "printf": 0, "fprintf": 1}
_TYPE_OF_LENGTH = {"": "signed", "l": "long", "ll": "long long"}


def narrowings(root: SyntaxNode, calls: list[FunctionCall]) -> list[MutantEdit]:
    """Return an edit for each integer type, or long literal, that has a narrower one."""
    aliases = _long_aliases(root)
    casts = tuple(span for call in calls for span in _format_casts(call))
    edits = []
    for node in root.find(*_NAMES, "number_literal"):
        start, word = node.start, node.text
        if literal := _LONG_LITERAL.fullmatch(word):
            start, after = start + literal.start(1), literal[1]
        elif word in aliases and start > aliases[word]:
            after = "int"
        else:
            after = _NARROWER.get(word) or _narrower_builtin(node)
        if not after or _MAIN.match(node.source, node.end):
            continue
        if not any(first < node.end and start < last for first, last, _ in casts):
            edits.append(MutantEdit(start, node.end, NARROWING, after, casts))
    return edits


def _narrower_builtin(node: SyntaxNode) -> str:
    """Return `int` for `long long` and `short` for `int`, or "" for any other node."""
    words = {*node.text.split()}
    if node.is_child_of("sized_type_specifier", "preproc_def") or not words <= _INTEGER_WORDS:
        return ""
    sign = "unsigned " if "unsigned" in words else ""
    if "long" in words:
        return f"{sign}int"
    # A short counter goes wrong only where a short N does.
    in_for = node.parent and node.parent.role == "initializer"
    return "" if in_for or node.is_child_of("for_range_loop") else f"{sign}short"


def _long_aliases(root: SyntaxNode) -> dict[str, int]:
    """Map each other name for `long long`, such as `ll`, to where it is defined."""
    aliases = {}
    for node in root.find("type_definition", "alias_declaration", "preproc_def"):
        name = node.child("name") or node.child("declarator")
        meaning = node.child("type") or node.child("value")
        if name and meaning and name.text != "int":
            words = {*meaning.text.partition("//")[0].split()}
            if "long" in words and words <= {"signed", "long", "int"}:
                aliases[name.text] = name.start
    return aliases


def _format_casts(call: FunctionCall) -> Iterator[Span]:
    """Make a `scanf` or `printf` take each integer in the type that its format names.

    With `%lld` left to meet an int, the mutant would fail for that and never for an overflow.
    """
    position = _FORMAT_POSITION.get(call.name.text, len(call.arguments))
    arguments = call.arguments[position:]
    if not arguments or not arguments[0].text.startswith('"'):
        return
    reads = call.name.text.endswith("scanf")
    types = _integer_types(arguments[0].text, reads=reads)
    integers = [
        (number, argument, name)
        for number, (argument, name) in enumerate(zip(arguments[1:], types, strict=False))
        if name and (reads or "long" in name)
    ]
    if reads and integers:
        yield from _read_through_copies(call.node, integers)
    elif not reads:
        for _, argument, name in integers:
            yield argument.start, argument.start, f"({name})("
            yield argument.end, argument.end, ")"


def _integer_types(template: str, *, reads: bool) -> Iterator[str | None]:
    """Yield the type of each argument that a format takes, or None if it is no integer."""
    for found in _CONVERSION.finditer(template):
        if found[0] != "%%" and not (reads and found[1]):
            yield from (None for star in found.group(1, 2) if star)
            yield _TYPE_OF_LENGTH.get(found[3]) if found[4] in "diu" else None


def _read_through_copies(
    call: SyntaxNode, integers: list[tuple[int, SyntaxNode, str]]
) -> Iterator[Span]:
    """Make a `scanf` read into temporaries, in a statement expression, which GCC and Clang have."""
    copies = "".join(f"{name} _read{number}; " for number, _, name in integers)
    yield call.start, call.start, f"({{ {copies}signed _count = "
    stores = ""
    for number, argument, _ in integers:
        yield argument.start, argument.end, f"&_read{number}"
        stores += f"if (_count > {number}) *({argument.text}) = _read{number}; "
    yield call.end, call.end, f"; {stores}_count; }})"
