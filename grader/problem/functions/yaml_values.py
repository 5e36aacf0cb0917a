"""Reading a test's values from YAML. The signature says whether `007` is a number or a text."""

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.problem.functions.calls import not_of_type, of_type, parse_call, wrong_count
from grader.problem.functions.literals import (
    INTEGER,
    MAX_DIGITS,
    REAL,
    WORDS,
    Value,
    integer_from,
    parse_value,
    spelt,
)
from grader.problem.functions.signature import ANY, VARIADIC, Signature, ValueType
from grader.storage.yamlfile import Node

_SEQUENCES = {"list": list, "any": list, "tuple": tuple, VARIADIC: tuple, "set": frozenset}
_YAML_REALS = {".inf": "inf", "-.inf": "-inf", ".nan": "nan"}


def read_arguments(node: Node, signature: Signature) -> list[Value]:
    """Read `args`: a list, a map by parameter, or a text with what stands inside a Python call."""
    parameters = signature.parameters
    if node.is_text:
        try:
            return parse_call(signature, node.text())
        except InputError as error:
            raise node.error(error.message) from None
    if node.is_map:
        node.refuse_unknown_keys(signature.names)
        items = [node[name] for name in signature.names if name in node.entries()]
    else:
        items = node.items()
    _refuse_split_tuples(items)
    if len(parameters) == 1 and _lacks_brackets(items, parameters[0].type):
        cause = msg(
            "'args' lists the arguments, so a list that is one argument needs brackets of its "
            "own, as in args: [[4, 9, 2]]."
        )
        raise node.error(cause)
    if len(items) != len(parameters):
        raise node.error(wrong_count(signature, len(items)))
    return [read_value(item, each.type) for item, each in zip(items, parameters, strict=True)]


def _lacks_brackets(items: list[Node], wanted: ValueType) -> bool:
    return wanted.kind == "list" and (len(items) != 1 or items[0].is_text)


def read_value(node: Node, wanted: ValueType) -> Value:
    if wanted.kind == "optional":
        is_none = not node or (node.is_text and not node.is_quoted and node.text() == "None")
        return None if is_none else read_value(node, wanted.items[0])
    if not node or node.is_text:
        return _scalar(node, wanted)
    if node.is_map and wanted.kind in ("dict", "any"):
        return _dictionary(node, *(wanted.items or (ANY, ANY)))
    if not node.is_map and wanted.kind in _SEQUENCES:
        items = node.items()
        types = wanted.items if wanted.kind == "tuple" else (wanted.items or (ANY,)) * len(items)
        if types[:1] and types[0].kind != "str":
            _refuse_split_tuples(items)
        if len(types) == len(items):
            try:
                return _SEQUENCES[wanted.kind](map(read_value, items, types))
            except TypeError:
                pass  # A list cannot be in a set.
    raise node.error(not_of_type(spelt(read_value(node, ANY)), wanted))


def _dictionary(node: Node, keys: ValueType, items: ValueType) -> dict[Value, Value]:
    found = {}
    for text, item in node.entries().items():
        key = item.with_value(text)
        key.is_quoted = item.has_quoted_key
        try:
            found[read_value(key, keys)] = read_value(item, items)
        except TypeError:
            raise item.error(not_of_type(text, keys)) from None
    return found


def _scalar(node: Node, wanted: ValueType) -> Value:
    text = node.as_typed()
    if not node and not text:
        raise node.error(
            msg("a value is missing in '{key}'. Write it, or '' or null.", key=node.key)
        )
    if wanted.kind == "str":
        return text
    try:
        return of_type(text if node.is_quoted else _plain(node, text), wanted)
    except InputError as error:
        raise node.error(error.message) from None


def _plain(node: Node, text: str) -> Value:
    """Tell an unquoted value's type by its look."""
    if not node or text in WORDS:
        return WORDS.get(text)
    if INTEGER.fullmatch(text):
        return integer_from(text)
    if REAL.fullmatch(real := _YAML_REALS.get(text, text)):
        if len(text) > MAX_DIGITS:
            raise InputError(msg("a number has at most {count} digits.", count=MAX_DIGITS))
        return float(real)
    try:
        return parse_value(text) if text.startswith(("(", "set()")) else text
    except ValueError:
        return text


def _refuse_split_tuples(items: list[Node]) -> None:
    for item in items:
        text = item.text() if item.is_text and not item.is_quoted else ""
        if text.startswith("(") and text.count("(") > text.count(")"):
            cause = msg(
                "between [ and ], YAML cuts '{text}' at the comma. Write a tuple as a list, and "
                "its type in the signature. Put a text in quotes.",
                text=text[:60],
            )
            raise item.error(cause)
