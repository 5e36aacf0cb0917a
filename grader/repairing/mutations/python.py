"""Mistakes that only Python allows."""

import builtins
import itertools
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches

from grader.repairing.edits import Edit, Patch
from grader.repairing.mutations.program import (
    LOOPS,
    ParsedProgram,
    arguments_of,
    as_operand,
    called,
    condition_of,
    items_of,
    patch,
    replaced,
    statements_in,
)
from reference.syntax import SyntaxNode

_IN_PLACE = ("append", "extend", "remove", "sort", "reverse", "insert", "add", "update", "clear")
_EMPTY = ("0", "[]", "()", '""', "1", "False", "True", "{}")
_MODULES = ("math", "sys", "random", "re", "string", "itertools", "collections", "heapq")
_FROM_MODULES = {
    "math": "sqrt pi floor ceil gcd factorial log sin cos hypot inf",
    "collections": "OrderedDict Counter defaultdict deque",
}
_MOST_NAMES = 8


def python_patches(program: ParsedProgram) -> Iterator[Patch]:
    for mutate in (_undefined, _indentation, _returns, _guards, _calls, _collections):
        yield from mutate(program)


def _undefined(program: ParsedProgram) -> Iterator[Patch]:
    groups = defaultdict(list)
    for node in program.undefined:
        groups[program.scope_of(node), node.text].append(node)
    functions = [n.text for f in program.find("function_definition") if (n := f.child("name"))]
    for (scope, name), nodes in groups.items():
        known = [*program.variables_at(nodes[0])]
        known.sort(key=lambda other: -SequenceMatcher(None, other, name).ratio())
        spelt = get_close_matches(name, [*functions, *dir(builtins)], 2, 0.7)
        others = [*spelt, *([] if nodes[0].role == "function" else known[:_MOST_NAMES])]
        for rank, other in enumerate(others):
            yield patch(0.3 + 0.04 * rank, *(replaced(node, other) for node in nodes))
        used = {node.text for node in program.uses if program.scope_of(node) is scope}
        for parameter in items_of(scope.child("parameters")):
            if parameter.type == "identifier" and parameter.text not in used:
                yield patch(0.25, replaced(parameter, name))
        top = next(
            (a for a in nodes[0].ancestors() if a.parent is (scope.child("body") or scope)), None
        )
        if top and nodes[0].role != "function":
            yield from (patch(0.45, program.before(top, f"{name} = {v}")) for v in _EMPTY[:5])
        if name in _MODULES:
            yield patch(0.2, Edit(0, 0, f"import {name}\n"))
        for module, names in _FROM_MODULES.items():
            if name in names.split():
                yield patch(0.2, Edit(0, 0, f"from {module} import {name}\n"))


def _indentation(program: ParsedProgram) -> Iterator[Patch]:
    for block in program.find("block", "source"):
        row, owner = statements_in(block), block.parent
        if not row or not all(map(program.starts_line, row)):
            continue
        if owner and owner.type != "function_definition":
            for first in row[1:][-3:]:
                yield patch(1.0, program.reindented(first, row[-1], program.indent_of(owner)))
        for previous, node in itertools.pairwise(row):
            while inner := statements_in(_last_block(previous)):
                previous = inner[-1]
                yield patch(1.3, program.reindented(node, node, program.indent_of(previous)))
    for clause in program.find("else_clause", "elif_clause"):
        row = statements_in(_last_block(clause))
        outer = [a for a in clause.ancestors() if a.type in (*LOOPS, "if_statement")]
        if not (row and outer and program.starts_line(row[0])):
            continue
        # What follows `else` often belongs after the loop, or after the `if`.
        for holder in (each for each in outer if each.end == clause.end):
            moved = program.reindented(row[0], row[-1], program.indent_of(holder))
            header = Edit(program.line_start(clause.start), program.line_end(clause.start) + 1, "")
            yield patch(0.8 if holder.type in LOOPS else 1.6, header, moved)


def _last_block(node: SyntaxNode) -> SyntaxNode | None:
    last = node.children[-1] if node.children and node.type != "function_definition" else None
    if last and last.type.endswith("_clause"):
        last = last.children[-1]
    return last if last and last.type == "block" else None


def _parameters(function: SyntaxNode) -> list[str]:
    names = (next(each.find("identifier"), None) for each in items_of(function.child("parameters")))
    return [name.text for name in names if name and name.text != "self"]


def _values(program: ParsedProgram, function: SyntaxNode) -> dict[str, float]:
    """Map what a function might return to how unlikely each is."""
    returned = [n.children[1].text for n in function.find("return_statement") if n.children[1:]]
    is_test = bool({"True", "False"} & {*returned})
    names = [*dict.fromkeys(name.text for name, _, _ in program.bindings.get(function, ()))]
    values = dict.fromkeys(("[]", "()", '""', "-1", "1", "None"), 0.9) | {"0": 0.3}
    values |= dict.fromkeys(("False", "True"), 0.0 if is_test else 0.8)
    values |= dict.fromkeys(names[:_MOST_NAMES], 0.8 if is_test else 0.4)
    values |= {f"len({name})": 0.9 if is_test else 0.4 for name in _parameters(function)}
    counters = (n.children[0].text for n in function.find("augmented_assignment") if is_test)
    values |= {f"{name} {test}": 0.4 for name in counters for test in ("== 1", "== 0", "> 0")}
    return values | {text: 0.2 for text in returned if "\n" not in text}


def _returns(program: ParsedProgram) -> Iterator[Patch]:
    for function in program.find("function_definition"):
        row, values = statements_in(function.child("body")), _values(program, function)
        if any(called(call) == function.children[1].text for call in function.find("call")):
            yield patch(1.2, Edit(0, 0, "import sys\nsys.setrecursionlimit(10**6)\n"))
        if row and row[-1].type != "return_statement":
            for value, cost in values.items():
                yield patch(0.6 + cost, program.after(row[-1], f"return {value}"))
        for node in function.find("return_statement"):
            for value, cost in values.items():
                yield patch(1.4 + cost, replaced(node, f"return {value}"))
            if node.children[1:]:
                value = node.children[1].text
                yield patch(1.7, replaced(node, f"print({value})"))
                for kind in ("list", "tuple", "int", "float", "str", "bool", "sorted", "len"):
                    yield patch(2.0, replaced(node.children[1], f"{kind}({value})"))
        prints = []
        for node in function.find("expression_statement"):
            call = node.children[0]
            if called(call) == "print" and (arguments := arguments_of(call)):
                prints.append(replaced(node, f"return {arguments[-1].text}"))
                yield patch(0.8, prints[-1])
            elif call.type not in ("assignment", "augmented_assignment", "string"):
                yield patch(1.3, Edit(node.start, node.start, "return "))
        yield patch(0.7, *prints)


def _guards(program: ParsedProgram) -> Iterator[Patch]:
    """Deal with an empty sequence, or a zero."""
    for function in program.find("function_definition"):
        row = [s for s in statements_in(function.child("body")) if s.children[0].type != "string"]
        names, values = _parameters(function)[:4], _values(program, function)
        for name in names if row else ():
            for value in (*_EMPTY[:-1], "-1", "None", name):
                guard = f"if not {name}:\n{program.indent_step}return {value}"
                yield patch(1.0 + values.get(value, 0.9), program.before(row[0], guard))
        for node in function.find("if_statement", "elif_clause", "while_statement"):
            if not (test := condition_of(node)):
                continue
            indexed = {each.children[0].text for each in test.find("subscript")}
            for name in (name for name in names if name in indexed):
                is_loose = test.type == "boolean_operator" and test.children[1].type == "or"
                tight = f"({test.text})" if is_loose else test.text
                yield patch(1.1, replaced(test, f"not {name} or {test.text}"))
                yield patch(1.5, replaced(test, f"{name} and {tight}"))
    for node in program.find("comparison_operator"):
        left, sign, right = node.children[0], node.children[1], node.children[-1]
        if right.text in ("()", "[]", '""', "''", "None", "{}") and sign.type in ("==", "!=", "is"):
            yield patch(
                0.7, replaced(node, f"len({left.text}) {'!=' if sign.type == '!=' else '=='} 0")
            )


def _calls(program: ParsedProgram) -> Iterator[Patch]:
    reads = [call for call in program.find("call") if called(call) == "input"]
    bare = [call for call in reads if not call.is_child_of("argument_list", "attribute")]
    for kind in ("int", "float"):
        edits = [replaced(call, f"{kind}({call.text})") for call in bare]
        yield patch(0.8, *edits)
        yield from (patch(0.9, edit) for edit in edits)
        other = "float" if kind == "int" else "int"
        yield patch(
            1.0, *(replaced(n, other) for n in program.find("identifier") if n.text == kind)
        )
    for call in program.find("call"):
        name, function, holder = called(call), call.children[0], call.parent
        arguments = arguments_of(call)
        if not holder:
            continue
        if name in _IN_PLACE and function.type == "attribute":
            yield from _in_place(program, call, holder)
        elif holder.type == "expression_statement" and name != "print":
            target = function.children[0] if function.type == "attribute" else None
            for each in (target,) if target else arguments[:1]:
                yield patch(0.8, Edit(call.start, call.start, f"{each.text} = "))
        if name == "range" and len(arguments) == 1:
            yield patch(1.2, replaced(arguments[0], f"1, {arguments[0].text}"))
            yield patch(1.1, replaced(arguments[0], f"1, {arguments[0].text} + 1"))
            yield patch(1.4, replaced(arguments[0], f"len({arguments[0].text})"))
        if name in ("sorted", "sort"):
            flag = ", reverse=True" if arguments else "reverse=True"
            yield patch(1.6, Edit(call.end - 1, call.end - 1, flag))
        if name == "split" and not call.is_child_of("argument_list"):
            yield patch(1.0, replaced(call, f"list(map(int, {call.text}))"))
        if name == "set" and arguments:  # Unlike a set, a dict keeps the order.
            yield patch(1.3, replaced(function, "dict.fromkeys"))
            yield patch(1.4, replaced(call, f"list(dict.fromkeys({arguments[0].text}))"))
        inside = called(arguments[0]) if len(arguments) == 1 else ""  # As in `len(range(x))`.
        if inside and len(inner := arguments_of(arguments[0])) == 1:
            yield patch(1.8, replaced(call, f"{inside}({function.text}({inner[0].text}))"))
        if name == "print":
            for each in (a for a in arguments if a.type not in ("string", "keyword_argument")):
                for form in ("int({})", "round({})", "*{}", "abs({})", "float({})"):
                    yield patch(2.0, replaced(each, form.format(each.text)))
        for each in (a for a in arguments if a.type == "keyword_argument"):
            before = call.children[1].children[call.children[1].children.index(each) - 1]
            yield patch(1.6, Edit(before.start if before.type == "," else each.start, each.end, ""))
    for node in program.find("attribute"):
        if node.role != "function":
            yield patch(1.5, Edit(node.end, node.end, "()"))


def _in_place(program: ParsedProgram, call: SyntaxNode, holder: SyntaxNode) -> Iterator[Patch]:
    """Mend a use of the None that a method such as `append` returns."""
    name, target = called(call), call.children[0].children[0].text
    if holder.type == "expression_statement":
        return
    if name in ("sort", "reverse"):
        yield patch(
            0.3, replaced(call, f"sorted({target})" if name == "sort" else f"{target}[::-1]")
        )
    if holder.type in ("assignment", "augmented_assignment"):
        yield patch(0.3, replaced(holder, call.text))
    elif holder.type == "return_statement":
        yield patch(0.4, program.before(holder, call.text), replaced(call, target))


def _collections(program: ParsedProgram) -> Iterator[Patch]:
    for node in program.find("augmented_assignment", "binary_operator"):
        if node.children[1].type in ("+", "+="):
            for side in node.children[::2] if node.type == "binary_operator" else node.children[2:]:
                inner = items_of(side) if side.type == "parenthesized_expression" else [side]
                if inner and side.type not in ("integer", "list", "tuple", "string"):
                    for form in ("[{}]", "({},)", "str({})", "int({})"):
                        yield patch(1.5, replaced(side, form.format(inner[0].text)))
    for loop in program.find("for_statement", "for_in_clause"):
        if (source := loop.child("right")) and called(source) != "enumerate":
            forms = ("range(len({}))", "range({})", "{}[:]", "{}[::-1]", "{}[1:]", "enumerate({})")
            for form in ("reversed({})",) if called(source) == "range" else forms:
                yield patch(1.6, replaced(source, form.format(as_operand(source))))
            if source.text.replace(" ", "").startswith("range(len("):
                yield patch(1.6, replaced(source, source.text.partition("len")[2].strip()[1:-2]))
    for node in program.find("assignment"):
        if not (value := node.child("right")):
            continue
        for other in (*_EMPTY[:4], 'float("inf")', '-float("inf")'):
            if value.text in _EMPTY or value.type in ("integer", "subscript", "none"):
                yield patch(1.9, replaced(value, other))
        if value.type in ("identifier", "subscript"):
            yield patch(1.8, replaced(value, f"list({value.text})"))
            yield patch(2.0, replaced(value, f"[{value.text}]"))
    for node in program.find("subscript"):
        yield patch(2.0, replaced(node, node.children[0].text))
        yield patch(2.3, replaced(node, node.children[2].text))
    for node in program.uses:
        if node.is_child_of("comparison_operator", "argument_list", "return_statement"):
            yield from (patch(2.4, Edit(node.end, node.end, f"[{n}]")) for n in (0, 1, -1))
            yield from (patch(2.5, replaced(node, f"{f}({node.text})")) for f in ("len", "int"))
            for name in [*program.variables_at(node)][:_MOST_NAMES]:
                yield patch(3.0, replaced(node, f"{name}[{node.text}]"))
