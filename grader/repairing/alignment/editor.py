"""Makes the difference that replaces, adds, removes or guards one statement."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from grader.repairing.alignment.differences import StatementDifference
from grader.repairing.alignment.layout import StudentLayout
from grader.repairing.alignment.mapping import Renaming
from grader.repairing.alignment.names import Name
from grader.repairing.alignment.narrowing import InnerEdit, Narrower
from grader.repairing.alignment.needs import Needs, UnmetNeedError
from grader.repairing.alignment.pairing import assigned, is_declarator
from grader.repairing.alignment.statements import BRANCHES, Block, Position, Statement
from grader.repairing.alignment.terms import Term
from grader.repairing.alignment.writing import Writer
from grader.repairing.edits import Edit

_LOOPS = ("while", "each", "do")


class StatementEditor:
    """Each method returns None if there is nothing to change, or it would not compile."""

    def __init__(self, renaming: Renaming, layout: StudentLayout) -> None:
        self._renaming, self._layout = renaming, layout
        self._student, self._donor = renaming.student, renaming.donor
        self._narrower = Narrower(renaming, layout)

    def replace(self, own: Statement, its: Statement) -> StatementDifference | None:
        """Turn a statement, less its block, into the donor's."""
        changes = self._changes(own, its)
        if any(_is_remainder(change) for change in changes) and _has_reals(own):
            return None
        if its.is_jump and not _can_jump(its, own.block):
            return None
        position = own.body.term.node.start if own.body and own.kind != "do" else own.end
        whole = self.change(changes, position, own, its)
        if len(changes) > 1:
            groups = [[change] for change in changes[:4] if change.stands_alone]
            parts = [self.change(group, position, own, its) for group in groups]
            if whole:
                whole.parts = [part for part in parts if part and not part.new_names]
        return whole

    def change(
        self,
        changes: Sequence[InnerEdit],
        position: int,
        own: Statement | None = None,
        its: Statement | None = None,
    ) -> StatementDifference | None:
        if not changes:
            return None
        size = sum(change.size for change in changes)
        difference = StatementDifference([change.edit for change in changes], size, own, its)
        difference.is_literal = all(change.is_literal for change in changes)
        copied = [token for change in changes for token in change.copied]
        binders = self._donor.table.binders
        declared = [token.names[0] for token in copied if token.node in binders and token.names]
        return self._with_needs(difference, position, copied, declared)

    def insert(
        self,
        its: Sequence[Statement],
        block: Block,
        before: Statement | None,
        after: Statement | None,
    ) -> StatementDifference | None:
        """Add the donor's statements to a block, between two of the student's."""
        if after and after.place is Position.LOOP_STEP:
            after = None
        if before and before.place is Position.LOOP_STEP:
            before = next((s for s in reversed(block.statements) if s.place is Position.OWN), None)
        first, keyword = its[0], None
        if before and before.kind in ("if", "elif"):
            is_between = first.kind == "if" and after and after.previous_branch is before
            is_last = first.kind == "else" and not before.next_branch
            if is_between or is_last or first.kind == "elif":
                return self._insert_branches(its, before)
        if after and after.previous_branch:
            before, after = after, None
        elif before and after and before.host is after.host and after.place is Position.DECLARATOR:
            after = None
        if first.kind == "else" and first.body:
            its = first.body.statements
        elif first.kind == "elif":
            keyword = "if"
        if neighbour := after or before:
            block = neighbour.block
        writer, indent = Writer(self._renaming, self._layout), self._layout.indent_in(block)
        if its and its[0].place is not Position.OWN and len(its) == 1:
            lines = [writer.statement(its[0], indent)]
        else:
            lines = [writer.statement(one, indent, keyword) for one in its[:1] if keyword]
            lines += writer.statements([*its[len(lines) :]], indent)
        text = (self._layout.newline + indent).join(lines)
        edit = self._placed(text, indent, block, before, after) if text else None
        if not edit or not all(_can_jump(one, block) for one in its):
            return None
        difference = StatementDifference([edit], len(writer.copied), None, first, fills=block)
        if braces := self._layout.braces(block):
            difference.needs, difference.closing = [braces[0]], [braces[1]]
        position = min(edit.start, block.term.node.end)
        return self._with_needs(difference, position, writer.copied, writer.declared)

    def initialise(self, its: Statement) -> StatementDifference | None:
        """Give the donor's first value to a variable that the student declares with none."""
        target = assigned(its.term)
        own = self._renaming.pairs.get(target) if target else None
        value = its.term.bare.parts[-1] if own else None
        if not own or not value or value.names or own.position is not None or not own.owner:
            return None
        if not own.declarator or own.declarator.child("value") or its.block.owner:
            return None
        mentions = (token for token in self._donor.tokens[: its.term.first] if token.name is target)
        if any(token.node not in self._donor.table.binders for token in mentions):
            return None
        declarator = target.declarator if target else None
        if declarator and declarator is not its.term.node and declarator.child("value"):
            return None
        if value.node.role not in ("value", "right") or any(value.node.find("argument_list")):
            return None
        writer, end = Writer(self._renaming, self._layout), own.declarator.end
        change = InnerEdit(Edit(end, end, f" = {writer.text(value)}"), 1, tuple(writer.copied))
        return self.change([change], end, None, its)

    def remove(self, own: Statement) -> StatementDifference | None:
        node = own.term.node
        if is_declarator(own.term) or own.place is Position.LOOP_START:
            return None  # It does no harm, and other statements may need the variable.
        if self._student.grammar == "java" and own.is_jump and not own.block.owner:
            return None  # Java wants a method to end in its `return`.
        if own.place is Position.LOOP_STEP:
            steps = [part for part in own.host.parts if part.node.role == "update"]
            edit = Edit(node.start, node.end, "")
            return StatementDifference([edit], own.term.size, own) if len(steps) == 1 else None
        size = sum(head.size for inner in own.walk() for head in inner.heads)
        return StatementDifference(
            [self._layout.remove(own.start, own.end)], size, own, removes=[own]
        )

    def unwrap(self, own: Statement) -> StatementDifference | None:
        """Remove a header, and keep its block."""
        if not own.body or own.next_branch or own.kind not in ("if", "else", "while"):
            return None
        if own.kind == "while" and own.term.kind == "for_statement":
            return None
        block, layout = own.body, self._layout
        parts = [part for part in block.term.parts if part.kind not in ("{", "}")]
        parts = [block.term] if layout.braces(block) else parts
        if not parts or layout.braces(own.block):
            return None
        text = layout.moved(parts[0].node.start, parts[-1].node.end, layout.indent_at(own.start))
        size = sum(head.size for head in own.heads) + 1
        return StatementDifference([Edit(own.start, own.end, text)], size, own)

    def guard(self, own: Statement, its: Statement) -> StatementDifference | None:
        """Put a statement under the condition of the donor's branch."""
        if own.place is not Position.OWN or own.previous_branch or not its.heads:
            return None
        start, end = own.host.node.start, own.host.node.end
        if not self._layout.starts_line(start):
            return None
        writer, indent = Writer(self._renaming, self._layout), self._layout.indent_at(start)
        inner, newline = indent + self._layout.step, self._layout.newline
        header, body = writer.branch_header(its, "if"), self._layout.moved(start, end, inner)
        text = f"{header}{newline}{inner}{body}"
        is_bare = self._layout.omits_braces and not self._layout.braces(own.block)
        if not self._student.is_python and not is_bare:
            header += self._layout.open_brace(indent)
            text = f"{header}{newline}{inner}{body}{newline}{indent}}}"
        difference = StatementDifference([Edit(start, end, text)], len(writer.copied), None, its)
        return self._with_needs(difference, start, writer.copied, writer.declared)

    def _changes(self, own: Statement, its: Statement) -> list[InnerEdit]:
        if own.kind in BRANCHES and (own.kind == "else") != (its.kind == "else"):
            if not own.body or own.next_branch or own.host.kind != "if_statement":
                return []
            writer = Writer(self._renaming, self._layout)
            end = self._student.tokens[own.body.term.first - 1].node.end
            edit = Edit(own.start, end, writer.branch_header(its, its.kind))
            return [InnerEdit(edit, len(writer.copied) + 1, tuple(writer.copied))]
        if is_declarator(own.term) or is_declarator(its.term):
            mine, theirs = own.term.bare, its.term.bare
            if not mine.parts or not theirs.parts or mine.parts[-2].kind != theirs.parts[-2].kind:
                return []
            return self._narrower.changes(mine.parts[-1], theirs.parts[-1])
        if len(own.heads) != len(its.heads):
            return []
        heads = zip(own.heads, its.heads, strict=True)
        return [change for pair in heads for change in self._narrower.changes(*pair)]

    def rebranch(self, own: Statement, its: Statement) -> StatementDifference | None:
        """Turn `elif` into `if`, or the other way, where that changes what runs."""
        keyword = own.term.parts[0].node
        if (own.kind, its.kind) == ("elif", "if") and own.previous_branch:
            if not own.previous_branch.always_jumps and not self._layout.braces(own.block):
                return StatementDifference([Edit(own.start, keyword.end, "if")], 1, own, its)
        elif (own.kind, its.kind) == ("if", "elif"):
            index = own.block.statements.index(own)
            before = own.block.statements[index - 1]
            between = self._student.tokens[own.term.first - 1].node.end
            if index and before.kind in ("if", "elif") and before.end == between:
                text = "elif" if self._student.is_python else "else if"
                if not before.always_jumps:
                    return StatementDifference([Edit(own.start, keyword.end, text)], 1, own, its)
        return None

    def _insert_branches(
        self, its: Sequence[Statement], before: Statement
    ) -> StatementDifference | None:
        writer, indent = Writer(self._renaming, self._layout), self._layout.indent_at(before.start)
        branches = [one for one in its if one.kind != "else" or not before.next_branch]
        lines = [writer.statement(one, indent, "elif" if one.heads else "else") for one in branches]
        edit = self._layout.after(before.end, (self._layout.newline + indent).join(lines), indent)
        if not edit:
            return None
        difference = StatementDifference([edit], len(writer.copied) + 1, None, its[0])
        return self._with_needs(difference, before.end, writer.copied, writer.declared)

    def _placed(
        self,
        text: str,
        indent: str,
        block: Block,
        before: Statement | None,
        after: Statement | None,
    ) -> Edit | None:
        layout, node = self._layout, block.term.node
        if after:
            return layout.before(after.host.node.start, text, indent)
        is_open = self._student.is_python or layout.braces(block)
        end = before.host.node.end if before else node.end
        if is_open and layout.is_inline(block):
            if self._student.is_python:
                return None if "\n" in text else Edit(end, end, "; " + text)
            return Edit(end, end, " " + text)
        if (before and (is_open or before.place is Position.OWN)) or is_open:
            return layout.after(end, text, indent)
        return layout.before(node.end - 1, text, indent)

    def _with_needs(
        self,
        difference: StatementDifference,
        position: int,
        copied: list[Term],
        declared: Iterable[Name],
    ) -> StatementDifference | None:
        with suppress(UnmetNeedError):
            needs = Needs(self._renaming, self._layout, position)
            needs.add(copied, declared)
            difference.needs = needs.edits + difference.needs
            difference.new_names = needs.new_names
            return difference
        return None


def _is_remainder(change: InnerEdit) -> bool:
    return "%" in change.edit.text and '"' not in change.edit.text


def _has_reals(statement: Statement) -> bool:
    """Tell whether a statement has variables on which C refuses `%`."""
    return any(name.is_real for head in statement.heads for name in head.names)


def _can_jump(statement: Statement, block: Block) -> bool:
    """Tell whether each `break`, `continue` and `return` of a statement may be in this block."""
    is_in_loop = False
    while block.owner:
        is_in_loop, block = is_in_loop or block.owner.kind in _LOOPS, block.owner.block
    node = block.term.node
    result = node.parent.child("type") if node.parent else None
    for one in statement.walk():
        is_wrong_value = result and (result.text == "void") != (one.term.size == 2)
        if one.term.kind == "return_statement" and (node.type == "source" or is_wrong_value):
            return False
    pending = [] if is_in_loop else [statement]
    for one in pending:
        pending += one.body.statements if one.body and one.kind not in _LOOPS else []
    return not any(one.term.kind in ("break_statement", "continue_statement") for one in pending)
