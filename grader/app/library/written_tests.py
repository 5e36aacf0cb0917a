"""An exercise's tests, between a form's rows and the items in its YAML."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from grader.app.library.written import NO_EXTRAS, REGEX, SILENCE, TestExtras, WrittenTest
from grader.model.errors import InputError
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.problem.functions.calls import CallOutcome, of_type, parse_outcome
from grader.problem.functions.literals import Value, shortened, spelt
from grader.problem.functions.signature import ANY, NONE, Signature, ValueType
from grader.problem.functions.yaml_values import read_arguments, read_value
from grader.storage.files import digest
from grader.storage.yaml_parts import comments_in, entries_of, put, quoted, scalar
from grader.storage.yamlfile import Node, parse_yaml

_OF_A_PROGRAM = ("input", "output", "regex", "compare", "code", "name", "points")
_OF_A_FUNCTION = ("args", "returns", "raises", "after", "name", "points")
_NOWHERE = Path()


class FieldError(InputError):
    """A fault in one field of the form, such as `function`, or in a row, such as `tests-2`."""

    def __init__(self, field: str, message: Message) -> None:
        super().__init__(message)
        self.field = field


class StoredTest:
    """An item of `examples` or `tests`. Raises InputError if no row can hold it."""

    def __init__(self, text: str, signature: Signature | None) -> None:
        node, self.text = parse_yaml(text, _NOWHERE), text
        shown = _OF_A_FUNCTION if signature else _OF_A_PROGRAM
        files = {key: node[key]["file"].text() for key in ("input", "output") if node[key].is_map}
        others = {key: each.plain() for key, each in node.entries().items() if key not in shown}
        self.extras, unseen = TestExtras(tuple(others), files), (others, files, comments_in(text))
        self.row = structs.replace(
            _call_in(node, signature) if signature else _run_in(node),
            name=" ".join(node["name"].as_typed().split("\n")),
            points=node["points"].as_typed(),
            extras=digest(repr(unseen))[:12] if any(unseen) else NO_EXTRAS,
        )
        if any("\r" in text for text in structs.astuple(self.row)):  # A browser would change it.
            raise InputError(NO_MESSAGE)


def items_for(
    section: str,
    rows: Sequence[WrittenTest],
    stored: Sequence[StoredTest],
    signature: Signature | None,
    *,
    is_new_signature: bool,
) -> list[str]:
    """Spell rows as items. What a row leaves unchanged keeps its text."""
    same = {} if is_new_signature else {each.row: each.text for each in stored}
    bases = {each.row.extras: each for each in stored if each.row.extras != NO_EXTRAS}
    items = []
    for number, row in enumerate(rows):
        try:
            items.append(same.get(row) or _item(row, bases.get(row.extras), signature))
        except InputError as error:
            raise FieldError(f"{section}-{number}", error.message) from None
    return items


def _item(row: WrittenTest, base: StoredTest | None, signature: Signature | None) -> str:
    entries = entries_of(base.text) if base else {}
    values = _call_values(row, signature) if signature else _run_values(row)
    values |= {key: _given(getattr(row, key)) for key in ("name", "points")}
    for key, value in values.items():
        is_in_a_file = base and key in base.extras.files and not getattr(row, key)
        if not is_in_a_file:
            put(entries, key, value)
    return "".join(entries.values())


def _given(text: str) -> str | None:
    return scalar(text) if text else None


def _run_in(node: Node) -> WrittenTest:
    texts = {key: "" if node[key].is_map else node[key].as_typed() for key in ("input", "output")}
    match = node["compare"].as_typed()
    if node["regex"]:
        texts["output"], match = node["regex"].as_typed(), REGEX
    elif node["output"].is_text and not texts["output"]:
        match = SILENCE
    return WrittenTest(**texts, code=node["code"].as_typed(), match=match)


def _run_values(row: WrittenTest) -> dict[str, str | None]:
    if row.match == SILENCE and row.output:
        raise InputError(msg("It must print nothing, yet has an answer. Remove one of the two."))
    return {
        "code": _given(row.code),
        "input": scalar(row.input) if row.input or not row.code else None,
        "output": "''" if row.match == SILENCE else _given(row.output * (row.match != REGEX)),
        "regex": quoted(row.output) if row.match == REGEX else None,
        "compare": None if row.match in (REGEX, SILENCE) else _given(row.match),
    }


def _call_in(node: Node, signature: Signature) -> WrittenTest:
    given, types = node["args"], {each.name: each.type for each in signature.parameters}
    if given.is_text or not given:
        arguments = given.as_typed()
    else:
        arguments = ", ".join(map(spelt, read_arguments(given, signature)))
    lines = [f"raises {node['raises'].text()}"] if node["raises"] else []
    if "returns" in node.entries():
        lines.append(spelt(read_value(node["returns"], signature.returns)))
    for name, value in node["after"].entries().items():
        lines.append(f"{name} = {spelt(read_value(value, types.get(name, ANY)))}")
    return WrittenTest(input=arguments, output="\n".join(lines))


def _call_values(row: WrittenTest, signature: Signature) -> dict[str, str | None]:
    values: dict[str, str | None] = dict.fromkeys(("args", "returns", "raises", "after"))
    values["args"] = scalar(row.input)
    if not row.output.strip():
        return values
    outcome, types = _outcome(row.output, signature), {e.name: e.type for e in signature.parameters}
    if outcome.raised:
        return values | {"raises": scalar(outcome.raised)}
    if len(row.output.strip().split("\n")) > len(outcome.after) or signature.returns != NONE:
        values["returns"] = _in_yaml(outcome.returned, signature.returns)
    after = (f"{quoted(k)}: {_in_yaml(v, types.get(k, ANY))}" for k, v in outcome.after.items())
    return values | {"after": f"{{{', '.join(after)}}}" if outcome.after else None}


def _outcome(text: str, signature: Signature) -> CallOutcome:
    """Read an answer. Where the function returns a text, its quotes may be left out."""
    outcome = None
    with suppress(ValueError):
        outcome = parse_outcome(text.strip())
    is_spelt = outcome and (outcome.raised or isinstance(outcome.returned, str))
    if signature.returns.kind == "str" and not is_spelt:
        return CallOutcome(returned=text)
    if not outcome:
        raise InputError(_not_a_value(text))
    return outcome


def _in_yaml(value: Value, wanted: ValueType) -> str:
    """Spell a value so that it is read back as itself."""
    value = of_type(value, wanted)
    for text in (_flow(value), spelt(value)):
        with suppress(InputError):
            if spelt(read_value(parse_yaml(f"v: {text}", _NOWHERE)["v"], wanted)) == spelt(value):
                return text
    cause = msg(
        "{value} can be typed only if the signature gives its type. Add that, or leave the answer "
        "to the solution.",
        value=shortened(spelt(value)),
    )
    raise InputError(cause)


def _flow(value: Value) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(k)}: {_flow(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple | frozenset):
        items = sorted(value, key=spelt) if isinstance(value, frozenset) else value
        return f"[{', '.join(map(_flow, items))}]"
    return quoted(value) if isinstance(value, str) else "null" if value is None else spelt(value)


def _not_a_value(text: str) -> Message:
    return msg(
        "'{text}' is not a value. Spell it as in Python, as in 3, 2.5, True, 'text' or [1, 2].",
        text=shortened(text.strip()),
    )
