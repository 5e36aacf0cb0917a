"""Mistakes with types and declarations, in C, C++ and Java."""

import itertools
import re
from collections.abc import Iterator, Mapping

from grader.repairing.edits import Edit, Patch
from grader.repairing.mutations.program import (
    CALLS,
    DECLARATIONS,
    FUNCTIONS,
    NUMBERS,
    PARAMETERS,
    STRINGS,
    SUBSCRIPTS,
    ParsedProgram,
    arguments_of,
    as_operand,
    called,
    declarators_of,
    declared_name,
    patch,
    replaced,
)
from reference.syntax import SyntaxNode

_CONVERSION = re.compile(r"%%|%(\*?)[-+ #0-9.]*((?:hh?|ll?|L|z)?(?:\[[^\]]*\]|[a-zA-Z]))")
_READ_AS = {"int": "d", "long": "ld", "long long": "lld", "float": "f", "double": "lf", "char": "c"}
_OTHER_TYPES = {
    "int": ("long long", "double", "float"),
    "long": ("long long", "double"),
    "short": ("int",),
    "unsigned short": ("int",),
    "unsigned char": ("int",),
    "byte": ("int",),
    "char": ("int",),
    "float": ("double", "int"),
    "double": ("int", "float"),
    "long long": ("double",),
    "unsigned": ("int", "long long"),
    "unsigned int": ("int", "long long"),
}
_REALS = ("float", "double")
_JAVA_READERS = {"int": "Int", "long": "Long", "double": "Double", "float": "Float"}
_JAVA_BOXES = _JAVA_READERS | {"int": "Integer"}


def type_patches(program: ParsedProgram) -> Iterator[Patch]:
    for mutate in (_other_types, _conversions, _casts, _initial_values, _sizes):
        yield from mutate(program)


def _spelt(program: ParsedProgram, kind: str) -> str:
    return "long" if program.grammar == "java" and kind == "long long" else kind


def _formats(program: ParsedProgram) -> Iterator[tuple[bool, int, re.Match[str], SyntaxNode]]:
    """Yield for each conversion whether it reads, where its string starts, it, and its argument."""
    for call in program.find(*CALLS):
        arguments = arguments_of(call)
        if called(call) in ("scanf", "printf") and arguments and arguments[0].type in STRINGS:
            found = (m for m in _CONVERSION.finditer(arguments[0].text) if m[2] not in (None, "n"))
            for conversion, value in zip(
                (m for m in found if not m[1]), arguments[1:], strict=False
            ):
                yield called(call) == "scanf", arguments[0].start, conversion, value


def _type_of(value: SyntaxNode, types: Mapping[str, str]) -> str:
    """Guess the type of a variable, an item of an array, or arithmetic on those."""
    while value.type in (*SUBSCRIPTS, "pointer_expression"):
        value = value.children[-1 if value.type == "pointer_expression" else 0]
    if any(value.find(*CALLS, "cast_expression", "field_expression", "conditional_expression")):
        return ""
    kinds = {types.get(name.text, "").removesuffix("[]") for name in value.find("identifier")}
    kinds |= {"double" for number in value.find(*NUMBERS) if "." in number.text}
    widest = ("", "double", "float", "long long", "long", "int", "char")
    return next((kind for kind in widest if kind in kinds), "")


def _matching_formats(program: ParsedProgram, changed: Mapping[str, str]) -> Iterator[Edit]:
    """Make conversions suit their arguments, after some variables have changed their types."""
    for reads, start, conversion, value in _formats(program):
        if changed and not any(name.text in changed for name in value.find("identifier")):
            continue
        kind = _type_of(value, {**program.variables_at(value), **changed})
        wanted, letter = _READ_AS.get(kind, "c"), conversion[2][-1]
        if not reads and kind in _REALS:
            wanted = conversion[2] if letter in "feg" else "f"
        elif program.grammar == "java":
            wanted = wanted.lstrip("l")
        if wanted not in ("c", conversion[2]) and (wanted, conversion[2]) != ("d", "i"):
            yield Edit(start + conversion.start(2), start + conversion.end(2), wanted)


def _other_types(program: ParsedProgram) -> Iterator[Patch]:
    by_type: dict[str, list[SyntaxNode]] = {}
    for node in program.find(*DECLARATIONS, *PARAMETERS, *FUNCTIONS):
        names = [name.text for each in declarators_of(node) if (name := declared_name(each))]
        if (kind := _type_node(node)) and not {"main", "argc", "argv"} & {*names}:
            by_type.setdefault(kind.text, []).append(node)
    for old, nodes in by_type.items():
        outside_for = [node for node in nodes if not node.is_child_of("for_statement")]
        for rank, new in enumerate(_spelt(program, each) for each in _OTHER_TYPES.get(old, ())):
            yield patch(1.2 + 0.2 * rank, *_retyped(program, outside_for, new))
            for node in nodes:
                cost = (1.0 if node in outside_for else 2.2) + 0.2 * rank
                yield patch(cost, *_retyped(program, [node], new))
                yield from _split_off(program, node, new, cost + 0.3)


def _type_node(node: SyntaxNode) -> SyntaxNode | None:
    kind = node.child("type")
    return (kind.child("element") or kind) if kind else None


def _retyped(program: ParsedProgram, nodes: list[SyntaxNode], new: str) -> list[Edit]:
    edits, changed = [], {}
    for node in nodes:
        kind = _type_node(node)
        edits += [replaced(kind, new)] if kind else []
        for declarator in declarators_of(node):
            if name := declared_name(declarator):
                changed[name.text] = new
            made = (each.child("type") for each in declarator.find("array_creation_expression"))
            edits += [replaced(each, new) for each in made if each]
    return edits + _following(program, changed)


def _following(program: ParsedProgram, changed: Mapping[str, str]) -> list[Edit]:
    """Return the changes to reading and printing that new types of variables need."""
    edits = [*_matching_formats(program, changed)] if changed else []
    for call in program.find("method_invocation"):
        target = call.parent.children[0] if call.parent else call
        new = changed.get(next((n.text for n in target.find("identifier")), ""), "")
        name, owner = call.child("name"), call.child("object")
        found = re.fullmatch("(next|parse)(Int|Long|Double|Float)", called(call))
        if found and new in _JAVA_READERS and name and owner:
            edits.append(replaced(name, found[1] + _JAVA_READERS[new]))
            edits += [replaced(owner, _JAVA_BOXES[new])] if found[1] == "parse" else []
    return edits


def _split_off(program: ParsedProgram, node: SyntaxNode, new: str, cost: float) -> Iterator[Patch]:
    """Give one variable of a declaration of several another type, on a line of its own."""
    several = declarators_of(node)
    if len(several) < 2 or node.is_child_of("for_statement"):
        return
    for index, declarator in enumerate(several):
        if name := declared_name(declarator):
            span = (
                (several[index - 1].end, declarator.end)
                if index
                else (declarator.start, several[1].start)
            )
            moved = program.after(node, f"{new} {declarator.text};")
            yield patch(cost, Edit(*span, ""), moved, *_following(program, {name.text: new}))


def _conversions(program: ParsedProgram) -> Iterator[Patch]:
    edits = [*_matching_formats(program, {})]
    yield patch(0.3, *edits)
    yield from (patch(0.6, edit) for edit in edits)
    addresses = []
    for reads, start, conversion, value in _formats(program):
        kind = program.variables_at(value).get(value.text, "[]")
        is_plain = value.type in SUBSCRIPTS or not kind.endswith("[]")
        if reads and is_plain and conversion[2][-1] not in "s]":
            addresses.append(Edit(value.start, value.start, "&"))
        elif not reads and value.text.startswith("&"):
            addresses.append(Edit(value.start, value.start + 1, ""))
        if reads and conversion[2] == "c":
            yield patch(0.9, Edit(start + conversion.start(), start + conversion.start(), " "))
        if reads and conversion[2] == "i":  # It takes 08 for octal.
            yield patch(1.5, Edit(start + conversion.start(2), start + conversion.end(2), "d"))
        if reads and conversion[2] == "s":
            yield patch(1.6, Edit(start + conversion.start(), start + conversion.end(), r" %[^\n]"))
    yield patch(0.2, *addresses)
    plain = []
    for call in program.find(*CALLS):
        for text in arguments_of(call)[:1] if called(call) == "scanf" else ():
            kept = (re.sub(r"\.\d*", "", m[0]) for m in _CONVERSION.finditer(text.text))
            bare = " ".join(kept)
            if text.type in STRINGS and re.sub(r'\s|\\[nt]|"', "", text.text) != bare.replace(
                " ", ""
            ):
                plain.append(replaced(text, f'"{bare}"'))
    yield patch(0.4, *plain)


def _casts(program: ParsedProgram) -> Iterator[Patch]:
    wide = _spelt(program, "long long")
    for node in program.find("binary_expression"):
        left, sign, right = node.children[0], node.children[1].type, node.children[-1]
        if sign == "/":
            if right.text.isdigit():
                yield patch(0.9, replaced(right, right.text + ".0"))
            else:
                yield patch(0.9, replaced(left, f"(double) {as_operand(left)}"))
            yield patch(2.2, replaced(node, f"(int) ({node.text})"))
        elif (
            sign in ("*", "+", "<<")
            and left.type != "binary_expression"
            and "cout" not in left.text
        ):
            yield patch(2.0 if sign == "+" else 1.3, replaced(left, f"({wide}) {left.text}"))
    for node in program.find("cast_expression"):
        if (value := node.child("value")) and (kind := node.child("type")):
            yield patch(1.5, replaced(node, value.text))
            if value.type == "parenthesized_expression":  # `(float) (a / b)` is cast too late.
                yield patch(0.9, replaced(node, f"(({kind.text}) {value.text[1:]}"))


def _initial_values(program: ParsedProgram) -> Iterator[Patch]:
    for node in program.find(*DECLARATIONS):
        kind = _type_node(node)
        if not kind or kind.text not in (*_OTHER_TYPES, "bool"):
            continue
        most = {"float": "3.4e38f", "double": "1e308"}.get(kind.text, "2147483647")
        values = {"0": 1.3, "1": 1.2, most: 1.4, f"-{most}": 1.4}
        extremes = []
        for declarator in declarators_of(node):
            value, name = declarator.child("value"), declared_name(declarator)
            if declarator.type == "array_declarator":
                yield patch(1.6, Edit(declarator.end, declarator.end, " = {0}"))
            elif name and (value or declarator.text == name.text):
                span = (value.start, value.end) if value else (name.end, name.end)
                edits = {v: Edit(*span, v if value else f" = {v}") for v in values}
                yield from (
                    patch(values[v] + 0.3 if value else values[v], edits[v]) for v in values
                )
                extremes.append((edits[most], edits[f"-{most}"]))
        # A least and a greatest value, which are mostly declared side by side, go wrong together.
        for one, other in itertools.pairwise(extremes):
            yield from (patch(1.6, one[side], other[1 - side]) for side in (0, 1))


def _sizes(program: ParsedProgram) -> Iterator[Patch]:
    sizes = [n.child("size") for n in program.find("array_declarator")]
    sizes += [n.children[1] for n in program.find("dimensions_expr")]
    sizes += [n for n in program.find(*NUMBERS) if n.is_child_of("template_argument_list")]
    alike: dict[str, list[Edit]] = {}
    for size in filter(None, sizes):
        larger = (
            str(int(size.text) + 1)
            if re.fullmatch("[1-9][0-9]{0,9}", size.text)
            else f"{as_operand(size)} + 1"
        )
        alike.setdefault(size.text, []).append(replaced(size, larger))
        yield patch(1.3, replaced(size, larger))
    for text, edits in alike.items():
        yield patch(1.2, *edits)
        if text.isdigit():
            yield patch(1.4, *(Edit(each.start, each.end, text + "0") for each in edits))
    for number in program.find(*NUMBERS):
        is_named = any(
            each.type in ("preproc_def", "init_declarator") for each in number.ancestors()
        )
        if number.text.isdigit() and number.text[0] != "0" and (number in sizes or is_named):
            for zeros in ("0", "00", "000") if number in sizes or len(number.text) > 1 else ():
                yield patch(1.3 + 0.2 * len(zeros), Edit(number.end, number.end, zeros))
