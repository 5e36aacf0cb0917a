"""Mistakes of punctuation and control that C, C++ and Java allow."""

from collections.abc import Iterator

from grader.repairing.edits import Edit, Patch
from grader.repairing.mutations.expressions import COMPARISONS
from grader.repairing.mutations.program import (
    BLOCKS,
    CALLS,
    FUNCTIONS,
    LOOPS,
    STRINGS,
    ParsedProgram,
    arguments_of,
    called,
    condition_of,
    declared_name,
    patch,
    replaced,
    statements_in,
)
from reference.syntax import SyntaxNode

_MOST_NAMES = 6


def punctuation_patches(program: ParsedProgram) -> Iterator[Patch]:
    for mutate in (_bodies, _comparisons, _returns, _reading):
        yield from mutate(program)
    for case in program.find("case_statement", "switch_block_statement_group"):
        if (row := statements_in(case)) and row[-1].type != "break_statement":
            yield patch(0.9, program.after(row[-1], "break;"))
    for value in filter(None, (macro.child("value") for macro in program.find("preproc_def"))):
        body = value.text.rstrip()
        if any(value.find("binary_expression")) and "//" not in body:
            yield patch(1.0, Edit(value.start, value.start + len(body), f"({body})"))
        if body.endswith(";"):
            yield patch(1.0, Edit(value.start + len(body) - 1, value.start + len(body), ""))


def _bodies(program: ParsedProgram) -> Iterator[Patch]:
    """Remove a stray semicolon, or put in the braces that the indentation shows."""
    for node in program.find("if_statement", "else_clause", *LOOPS):
        body = node.children[-1]
        owner = node.parent if node.type == "else_clause" and node.parent else node
        if body.text == ";" and node.type != "do_statement":
            yield patch(0.3, replaced(body, ""))
        elif body.type.endswith("_statement") and body.type not in (*BLOCKS, "if_statement"):
            later = [each for each in statements_in(owner.parent) if each.start >= owner.end]
            opening, indent = node.children[-2].end, program.indent_of(node)
            for count, last in enumerate(later[:4], 1):
                is_shown = all(len(program.indent_of(s)) > len(indent) for s in later[:count])
                end = program.line_end(last.end) if program.ends_line(last) else last.end
                closing = Edit(end, end, f"\n{indent}}}")
                yield patch(0.6 if is_shown else 2.0, Edit(opening, opening, " {"), closing)


def _comparisons(program: ParsedProgram) -> Iterator[Patch]:
    for test in filter(None, map(condition_of, program.nodes)):
        signs = [
            n.children[1] for n in test.find("assignment_expression") if n.children[1].type == "="
        ]
        yield from (patch(0.4, replaced(sign, "==")) for sign in signs)
    for node in program.find("binary_expression"):
        left, sign, right = node.children[0], node.children[1], node.children[-1]
        if sign.type == "==" and node.is_child_of("expression_statement"):
            yield patch(0.3, replaced(sign, "="))
        if sign.type == "^" and right.text == "2":
            yield patch(0.4, replaced(node, f"{left.text} * {left.text}"))
        if sign.type not in COMPARISONS:
            continue
        if left.type == "binary_expression" and left.children[1].type in COMPARISONS:
            yield patch(0.4, Edit(left.end, left.end, f" && {left.children[-1].text}"))
        kinds = {program.variables_at(node).get(side.text) for side in (left, right)}
        is_text = left.type in STRINGS or right.type in STRINGS or kinds & {"String", "char[]"}
        if is_text and sign.type in ("==", "!="):
            same = f"strcmp({left.text}, {right.text}) {sign.type} 0"
            if program.grammar == "java":
                same = f"{'!' if sign.type == '!=' else ''}{left.text}.equals({right.text})"
            yield patch(0.4, replaced(node, same))
    for node in program.find("assignment_expression"):
        sign, value = node.children[1], node.children[-1]
        if sign.type == "=" and value.start == sign.end and value.text[0] in "+-":  # `x =+ 1`
            yield patch(0.6, Edit(sign.start, value.start + 1, value.text[0] + "="))
    for node in program.find("update_expression"):
        if not node.is_child_of("expression_statement", "for_statement"):
            first, second = node.children[0], node.children[-1]
            name = first if first.type not in ("++", "--") else second
            yield patch(1.4, replaced(node, second.text + first.text))
            yield patch(1.5, replaced(node, name.text))


def _returns(program: ParsedProgram) -> Iterator[Patch]:
    for function in program.find(*FUNCTIONS):
        row, kind = statements_in(function.child("body")), function.child("type")
        name = declared_name(function)
        if not (row and kind and name):
            continue
        if name.text == "main":
            if kind.text == "void" and program.grammar != "java":
                yield patch(0.9, replaced(kind, "int"))
            statuses = [n.children[1] for n in function.find("return_statement") if n.children[2:]]
            yield patch(0.9, *(replaced(each, "0") for each in statuses if each.text != "0"))
        elif kind.text != "void":
            yield from _values_returned(program, function, row)


def _values_returned(
    program: ParsedProgram, function: SyntaxNode, row: list[SyntaxNode]
) -> Iterator[Patch]:
    names = [*program.variables_at(row[-1])][-_MOST_NAMES:]
    constants = ("false", "true") if "bool" in function.text.partition("(")[0] else ("0", "1", "-1")
    for value in (*constants, *names):
        if row[-1].type != "return_statement":
            yield patch(0.9, program.after(row[-1], f"return {value};"))
        for node in function.find("return_statement"):
            yield patch(2.2, replaced(node, f"return {value};"))
    for name, kind in [*program.variables_at(row[0]).items()][-_MOST_NAMES:]:
        sizes = {"String": ".length()", "string": ".size()"}.get(kind, "")
        if kind.endswith("[]") and program.grammar == "java":
            sizes = ".length"
        for value in constants:
            guard = f"if ({name}{sizes} == 0)\n{program.indent_step}return {value};"
            yield patch(2.0, program.before(row[0], guard))
    for node in function.find("expression_statement"):
        call = node.children[0]
        if called(call) in ("printf", "println", "print") and (arguments := arguments_of(call)):
            yield patch(1.4, replaced(node, f"return {arguments[-1].text};"))
        elif call.type in CALLS:
            yield patch(1.3, Edit(node.start, node.start, "return "))


def _reading(program: ParsedProgram) -> Iterator[Patch]:
    """Skip the newline that reading a number leaves, and stop at the end of the input."""
    for call in program.find(*CALLS):
        statement = next((a for a in call.ancestors() if a.is_child_of(*BLOCKS)), call)
        skip = {"getline": "cin.ignore();", "nextLine": f"{call.text};", "fgets": "getchar();"}
        if code := skip.get(called(call)):
            outer = (a for a in statement.ancestors() if a.type in LOOPS and a.is_child_of(*BLOCKS))
            yield from (patch(1.2, program.before(each, code)) for each in (statement, *outer))
        if called(call) == "scanf" and call.is_child_of(
            "parenthesized_expression", "condition_clause"
        ):
            yield patch(0.6, Edit(call.end, call.end, " != EOF"))
