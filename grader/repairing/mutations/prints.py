"""Statements that print, read as text and values, and written back in their own style."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from grader.repairing.edits import Edit
from grader.repairing.mutations.program import (
    STRINGS,
    ParsedProgram,
    arguments_of,
    called,
    items_of,
    replaced,
)
from reference.syntax import SyntaxNode

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", '"': '\\"'}
_QUOTED = re.compile(r"""[a-zA-Z]{0,2}("{3}|'{3}|["'])(.*)\1""", re.DOTALL)
_PERCENT = re.compile(r"%([-+ #0-9.]*[hlLz]*[a-zA-Z%])")
_FIELD = re.compile(r"\{\d*:?([^{}]*)\}")
_MANIPULATOR = re.compile(r"(std::)?(fixed|setprecision|setw|setfill|showpoint)\b")


class PrintedValue(Struct, frozen=True):
    code: str
    spec: str = ""  # As after printf's %, such as ".2f".


Part = str | PrintedValue


def escaped(text: str) -> str:
    return "".join(_ESCAPES.get(character, character) for character in text)


def literal_text(node: SyntaxNode) -> str | None:
    """Return what a string or a character literal stands for, or None for any other node."""
    is_literal = node.type in (*STRINGS, "char_literal", "character_literal")
    if not (found := is_literal and _QUOTED.fullmatch(node.text)):
        return None
    return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), found[2])


def merged(parts: Sequence[Part]) -> list[Part]:
    """Join the texts that are side by side, and drop the empty ones."""
    found: list[Part] = []
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        items = [*run]
        found += ["".join(map(str, items))] if is_text else items
    return [part for part in found if part != ""]


class PrintStatement(ABC):
    """A statement that prints `parts`. `node` is its call, or its chain of `<<`."""

    def __init__(self, program: ParsedProgram, node: SyntaxNode, parts: Sequence[Part]) -> None:
        self.program, self.node, self.parts = program, node, merged(parts)
        self.values = [part for part in self.parts if isinstance(part, PrintedValue)]
        self.text = "".join(part for part in self.parts if isinstance(part, str))

    def rewritten(self, parts: Sequence[Part]) -> list[Edit]:
        """Return the edits that make it print other parts."""
        return [] if merged(parts) == self.parts else self._edits(merged(parts))

    def removed(self) -> list[Edit]:
        holder = self.node.parent
        is_alone = holder and holder.type == "expression_statement"
        return [self.program.without(holder)] if holder and is_alone else []

    @abstractmethod
    def _edits(self, parts: list[Part]) -> list[Edit]: ...


class _Printf(PrintStatement):
    def _edits(self, parts: list[Part]) -> list[Edit]:
        old, name = arguments_of(self.node), called(self.node)
        template = "".join(
            escaped(p).replace("%", "%%") if isinstance(p, str) else f"%{p.spec or 's'}"
            for p in parts
        )
        codes = [part.code for part in parts if isinstance(part, PrintedValue)]
        if name in ("printf", "format") and codes == [each.text for each in old[1:]]:
            return [replaced(old[0], f'"{template}"')]
        head = self.node.text[: self.node.text.index(name)]
        arguments = ", ".join([f'"{template}"', *codes])
        return [replaced(self.node, f"{head}printf({arguments})")]


class _Println(_Printf):
    def _edits(self, parts: list[Part]) -> list[Edit]:
        values = [part for part in parts if isinstance(part, PrintedValue)]
        if any(value.spec for value in values):
            return super()._edits(parts)
        rest, ends_line = _without_newline(parts)
        terms = [f'"{escaped(part)}"' if isinstance(part, str) else _summand(part) for part in rest]
        head = self.node.text[: self.node.text.index(called(self.node))]
        name = "println" if ends_line else "print"
        return [replaced(self.node, f"{head}{name}({' + '.join(terms)})")]


def _summand(value: PrintedValue) -> str:
    return f"({value.code})" if re.match(r"[^(\[]*[-+?<>=&|]", value.code) else value.code


class _Cout(PrintStatement):
    def _edits(self, parts: list[Part]) -> list[Edit]:
        std = "std::" if self.node.text.startswith("std::") else ""
        rest, ends_line = _without_newline(parts)
        terms = [f"{std}cout"]
        for part in rest:
            if isinstance(part, str):
                terms.append(f'"{escaped(part)}"')
                continue
            if found := re.fullmatch(r"\.(\d+)f", part.spec):
                terms += [f"{std}fixed", f"{std}setprecision({found[1]})"]
            elif found := re.fullmatch(r"0(\d+)d", part.spec):
                terms += [f"{std}setfill('0')", f"{std}setw({found[1]})"]
            terms.append(part.code)
        terms += [f"{std}endl" if "endl" in self.node.text else r'"\n"'] if ends_line else []
        edits = [replaced(self.node, " << ".join(terms))]
        if "set" in edits[0].text and not re.search("<iomanip>|bits/stdc", self.program.text):
            at = max(self.program.text.find("#include"), 0)
            needs = any(_MANIPULATOR.match(term) for term in terms)
            edits += [Edit(at, at, "#include <iomanip>\n")] if needs else []
        return edits


class _PythonPrint(PrintStatement):
    def _edits(self, parts: list[Part]) -> list[Edit]:
        rest, ends_line = _without_newline(parts)
        ending = [] if ends_line else ['end=""']
        values = [part for part in rest if isinstance(part, PrintedValue)]
        spaced = [part for value in values for part in (" ", PrintedValue(value.code))][1:]
        if rest == spaced or rest == [*spaced, " "]:
            terms = [value.code for value in values]
            ending = ['end=" "'] if rest != spaced and not ends_line else ending
        elif values:
            terms = ['f"' + "".join(map(_in_f_string, rest)) + '"']
        else:
            terms = [f'"{escaped("".join(map(str, rest)))}"']
        return [replaced(self.node, f"print({', '.join(terms + ending)})")]


def _in_f_string(part: Part) -> str:
    if isinstance(part, str):
        return escaped(part).replace("{", "{{").replace("}", "}}")
    spec = "" if part.spec in ("", "d", "s", "i") else f":{part.spec}"
    return "{" + part.code.replace('"', "'") + spec + "}"


def _without_newline(parts: list[Part]) -> tuple[list[Part], bool]:
    if parts and isinstance(last := parts[-1], str) and last.endswith("\n"):
        return merged([*parts[:-1], last[:-1]]), True
    return parts, False


def prints_in(program: ParsedProgram) -> Iterator[PrintStatement]:
    for node in program.nodes:
        name = called(node)
        arguments = arguments_of(node) if name else []
        if program.is_python:
            if name == "print":
                yield _PythonPrint(program, node, _python_parts(arguments))
        elif name == "printf" or (name == "format" and ".out." in node.text):
            if arguments and (template := literal_text(arguments[0])) is not None:
                yield _Printf(program, node, _filled(_PERCENT, template, arguments[1:]))
        elif name == "puts" and arguments:
            yield _Printf(program, node, [*_terms(arguments[0]), "\n"])
        elif (
            name in ("print", "println") and program.grammar == "java" and ".err." not in node.text
        ):
            parts = [part for each in arguments for part in _terms(each)]
            yield _Println(program, node, [*parts, "\n" if name == "println" else ""])
        elif node.is_child_of("expression_statement") and re.match(r"(std::)?cout\s*<<", node.text):
            yield _Cout(program, node, _stream_parts(node))


def _filled(pattern: re.Pattern[str], template: str, values: Sequence[SyntaxNode]) -> list[Part]:
    pieces, left = pattern.split(template), [*values]
    parts: list[Part] = [pieces[0]]
    for spec, text in zip(pieces[1::2], pieces[2::2], strict=True):
        if spec in ("%", "n"):
            parts.append("%" if spec == "%" else "\n")
        elif left:
            value = left.pop(0)
            literal = literal_text(value)
            parts.append(PrintedValue(value.text, spec) if literal is None else literal)
        parts.append(text)
    return parts


def _terms(node: SyntaxNode) -> list[Part]:
    """Take apart a string that is put together with `+`, `%`, `format` or an f-string."""
    last: list[Part] = []
    while (
        node.children[2:] and node.children[1].type == "+" and any(node.children[0].find(*STRINGS))
    ):
        last[:0], node = _term(node.children[2]), node.children[0]
    if node.children[2:] and node.children[1].type == "+" and node.children[2].type in STRINGS:
        last[:0], node = _term(node.children[2]), node.children[0]
    return [*_term(node), *last]


def _term(node: SyntaxNode) -> list[Part]:
    if fields := [each for each in node.children if each.type == "interpolation"]:
        parts: list[Part] = []
        for child in node.children[1:-1]:
            code, spec = child.child("expression"), child.child("format_specifier")
            if child in fields and code:
                parts.append(PrintedValue(code.text, spec.text[1:] if spec else ""))
            else:
                parts.append(child.text.replace("\\n", "\n").replace("\\t", "\t"))
        return parts
    if (text := literal_text(node)) is not None:
        return [text]
    first, arguments = next(node.find(*STRINGS), node), arguments_of(node)
    template = literal_text(first) or ""
    if called(node) == "format" and template:
        is_java = node.type == "method_invocation"
        return (
            _filled(_PERCENT, template, arguments[1:])
            if is_java
            else _filled(_FIELD, template, arguments)
        )
    if (
        template
        and node.children[2:]
        and node.children[0] is first
        and node.children[1].type == "%"
    ):
        given = node.children[2]
        return _filled(_PERCENT, template, items_of(given) if given.type == "tuple" else [given])
    if called(node) == "str" and len(arguments) == 1:
        return [PrintedValue(arguments[0].text)]
    return [PrintedValue(node.text)]


def _python_parts(arguments: Sequence[SyntaxNode]) -> list[Part]:
    options = {"sep": " ", "end": "\n"}
    for each in arguments:
        if each.type == "keyword_argument":
            options[each.children[0].text] = literal_text(each.children[-1]) or ""
    given = (each for each in arguments if each.type != "keyword_argument")
    parts = [part for each in given for part in (options["sep"], *_terms(each))]
    return [*parts[1:], options["end"]]


def _stream_parts(node: SyntaxNode) -> list[Part]:
    items: list[SyntaxNode] = []
    while node.type == "binary_expression" and node.children[2:] and node.children[1].type == "<<":
        items.insert(0, node.children[2])
        node = node.children[0]
    parts: list[Part] = []
    spec = ""
    for item in items:
        text = "\n" if item.text.endswith("endl") else literal_text(item)
        if found := re.fullmatch(r"(?:std::)?setprecision\((\d+)\)", item.text):
            spec = f".{found[1]}f" if any("fixed" in each.text for each in items) else "g"
        elif not _MANIPULATOR.match(item.text):
            parts.append(PrintedValue(item.text, spec) if text is None else text)
    return parts
