"""A function's body as lists of statements, in a form that hides how it happens to be written.

- `if`, `elif` and `else` are statements side by side, each with one block.
- `for (a; b; c) d` is `a` and then a `while` on `b`, whose block holds `d` and `c`.
- `int a = 1, b, c = 2` is the two assignments.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from grader.repairing.alignment.names import DECLARATIONS, FUNCTIONS
from grader.repairing.alignment.terms import Term

BLOCKS = ("block", "compound_statement", "constructor_body")
BRANCHES = ("if", "elif", "else")
_MACRO_LOOP = "macro_loop"
_MAX_MACRO_NESTING = 5
_JUMPS = ("return_statement", "break_statement", "continue_statement", "raise_statement")
_NOT_STATEMENTS = (
    *FUNCTIONS,
    *("{", "}", ";", "pass_statement", "line_continuation", "decorated_definition"),
    "future_import_statement",
    *("class_definition", "class_declaration", "import_statement", "import_from_statement"),
)


class Position(Enum):
    """Where a statement's text is."""

    OWN = auto()  # It stands by itself in its block.
    DECLARATOR = auto()
    LOOP_START = auto()
    LOOP_STEP = auto()


@dataclass(eq=False, slots=True)
class Block:
    term: Term  # With the braces. A lone statement, if there are none.
    owner: "Statement | None"
    statements: list["Statement"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Statement:
    kind: str  # "simple", "while", "each", "do", "other", or one of BRANCHES.
    term: Term
    heads: list[Term]  # All but its block: a condition, or the whole of a simple statement.
    block: Block  # The one it is in.
    host: Term  # The whole statement of the block that has its text.
    place: Position = Position.OWN
    body: Block | None = None
    start: int = 0  # Of an `else if`, at the `else`.
    end: int = 0  # Of an `if`, before its `else`.
    previous_branch: "Statement | None" = None  # Or the loop that an `else` belongs to.
    next_branch: "Statement | None" = None

    @property
    def shape(self) -> int:
        return hash(tuple(head.shape for head in self.heads))

    @property
    def is_jump(self) -> bool:
        return self.term.kind in _JUMPS

    @property
    def always_jumps(self) -> bool:
        """Tell whether control never goes from this branch, or one before it, to what follows."""
        if self.kind not in BRANCHES:
            return not any(self.term.node.find("break_statement"))  # A loop before its `else`.
        inner = self.body.statements if self.body else []
        ends = bool(inner) and inner[-1].is_jump
        return ends and (not self.previous_branch or self.previous_branch.always_jumps)

    def walk(self) -> Iterator["Statement"]:
        yield self
        for inner in self.body.statements if self.body else ():
            yield from inner.walk()


def read_block(term: Term, owner: Statement | None = None) -> Block:
    block = Block(term, owner)
    parts: list[Term] = []
    nesting = 0
    for part in reversed(term.parts if term.kind in (*BLOCKS, "source") else [term]):
        nesting = nesting + 1 if _is_macro_header(part) else 0
        if 0 < nesting <= _MAX_MACRO_NESTING and parts and parts[-1].kind != "}":
            part = _macro_loop(part, parts.pop())
        parts.append(part)
    for part in reversed(parts):
        _read(part, block)
    return block


def _is_macro_header(term: Term) -> bool:
    """Tell whether a statement is such as `rep(i, n)`, which parses as a call that lacks a `;`."""
    return term.kind == "expression_statement" and term.parts[-1].kind == "call_expression"


def _macro_loop(header: Term, body: Term) -> Term:
    node = replace(
        header.node, type=_MACRO_LOOP, end=body.node.end, children=[header.node, body.node]
    )
    return Term(node, [header, body], header.first, body.last, 0, header.names + body.names)


def in_sequence(block: Block) -> list[Statement]:
    """List a block's statements, with those of a needless `else` in the place of that `else`."""
    statements = []
    for statement in block.statements:
        before = statement.previous_branch
        if statement.kind == "else" and statement.body and before and before.always_jumps:
            statements += in_sequence(statement.body)
        else:
            statements.append(statement)
    return statements


def _read(term: Term, block: Block) -> None:
    kind, body = term.kind, term.part("body")
    if kind in _NOT_STATEMENTS or kind.startswith("preproc") or _is_idle(term):
        return
    if kind in DECLARATIONS:
        _read_declarators(term, block, term, Position.DECLARATOR)
    elif kind == _MACRO_LOOP:
        _add(block, "each", term, [term.parts[0].bare], term.parts[1])
    elif kind == "if_statement" and term.part("consequence"):
        _read_branches(term, block)
    elif kind == "for_statement" and body and not term.part("right"):
        _read_counting_loop(term, body, block)
    elif body and kind in ("for_statement", "for_range_loop", "enhanced_for_statement"):
        roles = ("left", "declarator", "name", "right", "value")
        heads = [part for part in term.parts if part.node.role in roles]
        _read_loop_else(_add(block, "each", term, heads, body))
    elif body and kind in ("while_statement", "do_statement"):
        loop = _add(block, kind.removesuffix("_statement"), term, _condition(term), body)
        _read_loop_else(loop)
    elif body and body.kind in BLOCKS and kind != "switch_statement":
        _add(block, "other", term, [part for part in term.parts if part is not body], body)
        block.statements[-1].end = term.node.end
    else:
        _add(block, "simple", term, [term])


def _add(
    block: Block, kind: str, term: Term, heads: list[Term], body: Term | None = None
) -> Statement:
    statement = Statement(kind, term, heads, block, term, start=term.node.start, end=term.node.end)
    if body:
        statement.body = read_block(body, statement)
        if kind != "do":
            statement.end = body.node.end
    block.statements.append(statement)
    return statement


def _add_part(block: Block, term: Term, host: Term, place: Position) -> None:
    statement = _add(block, "simple", term, [term])
    statement.host, statement.place = host, place


def _read_declarators(declaration: Term, block: Block, host: Term, place: Position) -> None:
    for part in declaration.parts:
        # `int a[n]` must stay after the reading of n, so it has a place among the statements.
        if part.node.role == "declarator" and (part.part("value") or len(part.names) > 1):
            _add_part(block, part, host, place)


def _read_counting_loop(term: Term, body: Term, block: Block) -> None:
    for part in term.parts:
        if part.kind in DECLARATIONS and part is not body:
            _read_declarators(part, block, term, Position.LOOP_START)
        elif part.node.role in ("initializer", "init"):
            _add_part(block, part, term, Position.LOOP_START)
    loop = _add(block, "while", term, _condition(term), body)
    for part in term.parts:
        if part.node.role == "update" and loop.body:
            _add_part(loop.body, part, term, Position.LOOP_STEP)


def _read_branches(top: Term, block: Block) -> None:
    pending, previous = [(top, top.node.start)], None
    while pending:
        term, start = pending.pop(0)
        if term.kind == "else_clause":
            term = term.parts[-1]
        if term.kind in ("if_statement", "elif_clause") and (body := term.part("consequence")):
            branch = _add(block, "elif" if previous else "if", term, _condition(term), body)
            for before, part in zip(term.parts, term.parts[1:], strict=False):
                if part.node.role == "alternative":  # Java has no node that holds the `else`.
                    pending.append((part, (before if before.kind == "else" else part).node.start))
        else:
            branch = _add(block, "else", term, [], term)
        branch.host, branch.start, branch.previous_branch = top, start, previous
        if previous:
            previous.next_branch = branch
        previous = branch


def _read_loop_else(loop: Statement) -> None:
    if clause := loop.term.part("alternative"):
        branch = _add(loop.block, "else", clause, [], clause.parts[-1])
        branch.host, branch.previous_branch, loop.next_branch = loop.term, loop, branch


def _condition(term: Term) -> list[Term]:
    condition = term.part("condition")
    return [condition.bare] if condition else []


def _is_idle(term: Term) -> bool:
    """Tell whether a statement is empty, or a string that serves as a comment."""
    return term.kind == "expression_statement" and (
        term.bare.kind in ("string", "concatenated_string") or term.parts[0].kind == ";"
    )
