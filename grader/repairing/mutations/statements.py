"""Removing, moving, copying and adding statements, in every language."""

import itertools
from collections.abc import Iterator

from grader.repairing.edits import Edit, Patch
from grader.repairing.mutations.program import (
    ASSIGNMENTS,
    BLOCKS,
    DECLARATIONS,
    LOOPS,
    ParsedProgram,
    condition_of,
    patch,
    replaced,
    statements_in,
)
from reference.syntax import SyntaxNode

_JUMPS = ("return_statement", "break_statement", "continue_statement")
_NEAR = 7  # A statement is moved or copied past at most so many others.
_MOST_MOVED_LINES = 6
_MOST_NAMES = 8


def statement_patches(program: ParsedProgram) -> Iterator[Patch]:
    for mutate in (_removals, _moves, _keywords, _branches, _loops):
        yield from mutate(program)


def _lines(node: SyntaxNode) -> int:
    return node.text.count("\n") + 1


def _is_docstring(statement: SyntaxNode) -> bool:
    return [each.type for each in statement.children] == ["string"]


def _removals(program: ParsedProgram) -> Iterator[Patch]:
    bodies = [n for n in program.find("expression_statement") if not n.is_child_of(*BLOCKS)]
    for node in (*program.statements, *bodies):
        if node.type not in (*DECLARATIONS, "pass_statement") and not _is_docstring(node):
            yield patch(1.0 + 0.2 * _lines(node), program.without(node))
    for node in program.find("else_clause", "elif_clause"):
        yield patch(1.2 + 0.2 * _lines(node), program.without(node))


def _moves(program: ParsedProgram) -> Iterator[Patch]:
    ordered = sorted(program.statements, key=lambda node: node.start)
    ordered = [node for node in ordered if not _is_docstring(node)]
    for index, node in enumerate(ordered):
        if _lines(node) > _MOST_MOVED_LINES or node.type == "pass_statement":
            continue
        code, removal, scope = program.code_of(node), program.without(node), program.scope_of(node)
        is_declaration, extra = node.type in DECLARATIONS, 0.25 * (_lines(node) - 1)
        outer = [a for a in node.ancestors() if a.is_child_of(*BLOCKS) and a.start > scope.start]
        places = {each: 1.3 if each.type in LOOPS else 1.7 for each in outer}
        for other in range(max(index - _NEAR, 0), min(index + _NEAR + 1, len(ordered))):
            place = ordered[other]
            if not node.start <= place.start < node.end and program.scope_of(place) is scope:
                places.setdefault(place, 1.7 + 0.15 * abs(other - index))
        for place, cost in places.items():
            edits = [program.before(place, code)] if node.type not in _JUMPS else []
            # Any other gap after a statement is the gap before the next.
            if place in outer or statements_in(place.parent)[-1:] == [place]:
                edits += [program.after(place, code)] if place.type not in _JUMPS else []
            for edit in edits:
                if not removal.start < edit.start < removal.end:
                    yield patch(cost + extra, removal, edit)
                if not is_declaration:
                    yield patch(cost + extra + 0.6, edit)


def _keywords(program: ParsedProgram) -> Iterator[Patch]:
    for node in program.find("break_statement", "continue_statement", "pass_statement"):
        for other in ("break", "continue"):
            yield patch(1.4, replaced(node.children[0], other))
    for node in program.find("if_statement", "while_statement"):
        if not (node.child("alternative") or node.is_child_of("else_clause")):
            other = "while" if node.type == "if_statement" else "if"
            yield patch(1.9, replaced(node.children[0], other))


def _branches(program: ParsedProgram) -> Iterator[Patch]:
    chained = "elif" if program.is_python else "else if"
    for block in program.find(*BLOCKS):
        row, run = statements_in(block), list[Edit]()
        for first, second in itertools.pairwise(row):
            if first.type == second.type == "if_statement":
                run.append(replaced(second.children[0], chained))
                yield patch(1.4, run[-1])
                if (test := second.child("condition")) and not second.child("alternative"):
                    yield patch(1.6, Edit(second.start, test.end, "else"))
        yield patch(1.4, *run)
    for word in program.find("else", "elif"):
        clause = word.parent
        if not clause:
            continue
        branch = (
            clause if word.type == "elif" else clause.children[clause.children.index(word) :][-1]
        )
        if branch.type in ("if_statement", "elif_clause") and (test := branch.child("condition")):
            yield patch(1.0, Edit(word.start, branch.children[0].end, "if"))
            yield patch(1.1, Edit(word.start, test.end, "else"))
        elif not program.is_python and branch is not word:
            yield patch(1.8, Edit(word.start, branch.start, ""))
    for branch in program.find("if_statement", "elif_clause"):
        body = branch.child("consequence")
        last = statements_in(body)[-1:] if body and body.type in BLOCKS else []
        if last and last[0].type not in _JUMPS and any(a.type in LOOPS for a in branch.ancestors()):
            yield patch(1.5, program.after(last[0], "break" + program.end))
            yield patch(2.2, program.after(last[0], "continue" + program.end))


def _loops(program: ParsedProgram) -> Iterator[Patch]:
    """Add a missing step, or the value that a variable needs before a loop or at each turn."""
    for loop in program.find(*LOOPS):
        body, known = loop.child("body"), program.variables_at(loop)
        row = statements_in(body) if body and body.type in BLOCKS else []
        changed = dict.fromkeys(_changed_in(loop))
        plain = [n for n in changed if n in known and not known[n].endswith("[]")][:_MOST_NAMES]
        if loop.is_child_of(*BLOCKS):
            is_inner = any(each.type in LOOPS for each in loop.ancestors())
            for name in plain:
                for value, cost in (("0", 1.3 if is_inner else 1.9), ("1", 2.3)):
                    yield patch(cost, program.before(loop, f"{name} = {value}{program.end}"))
        if not row:
            continue
        for name in plain:
            yield patch(2.2, program.before(row[0], f"{name} = 0{program.end}"))
        test = condition_of(loop)
        tested = dict.fromkeys(name.text for name in test.find("identifier")) if test else {}
        for name in (name for name in tested if name in known and loop.type != "for_statement"):
            steps = (" += 1", " -= 1") if program.is_python else ("++;", "--;")
            for step in steps:
                yield patch(2.4 if name in changed else 0.9, program.after(row[-1], name + step))


def _changed_in(loop: SyntaxNode) -> Iterator[str]:
    for node in loop.find(*ASSIGNMENTS, "update_expression"):
        names = (each.text for each in node.children if each.type == "identifier")
        if node.type == "update_expression" or node.children[0].type == "identifier":
            yield next(names, "")
