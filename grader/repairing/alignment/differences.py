"""One difference between the student's program and a donor, and how several make a patch."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.repairing.alignment.layout import StudentLayout
from grader.repairing.alignment.names import Name
from grader.repairing.alignment.statements import BLOCKS, Block, Position, Statement
from grader.repairing.edits import Edit, apply_edits


@dataclass(eq=False, slots=True)
class StatementDifference:
    """The edits that replace, add or remove one statement or header."""

    edits: list[Edit]
    size: float  # In tokens.
    own: Statement | None = None
    its: Statement | None = None
    needs: list[Edit] = field(default_factory=list)  # Other differences may have these too.
    closing: list[Edit] = field(default_factory=list)  # Likewise: braces that end a block.
    new_names: set[Name] = field(default_factory=set)
    removes: list[Statement] = field(default_factory=list)
    fills: Block | None = None  # The block that it adds a statement to.
    is_literal: bool = False  # It changes only strings.
    # Lesser changes in the same place.
    parts: list["StatementDifference"] = field(default_factory=list)


def combine(differences: Sequence[StatementDifference], layout: StudentLayout) -> list[Edit] | None:
    """Return the edits of these differences, which come in order. None if they overlap."""
    edits = [*dict.fromkeys(edit for difference in differences for edit in difference.needs)]
    closings = {edit: index for index, one in enumerate(differences) for edit in one.closing}
    for index, difference in enumerate(differences):
        edits += [edit for edit in difference.edits if edit.start == edit.end or edit not in edits]
        edits += [edit for edit in difference.closing if closings[edit] == index]
    removed = [statement for difference in differences for statement in difference.removes]
    filled = [difference.fills for difference in differences]
    for block in dict.fromkeys([statement.block for statement in removed]):
        if block not in filled and _is_emptied(block, removed):
            edits = _without_block(edits, block, layout)
            removed += [block.owner] if block.owner and block.owner.kind == "else" else []
    for statement in sorted(removed, key=lambda statement: -statement.start):
        branch = None if statement.previous_branch else statement.next_branch
        while branch and branch in removed:
            branch = branch.next_branch
        if branch:
            edits = _as_first_branch(edits, branch, layout)
    return _merged(edits)


def _merged(edits: list[Edit]) -> list[Edit] | None:
    merged: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if merged and edit.start < merged[-1].end:
            return None
        if merged and merged[-1].start == edit.end:  # Two insertions at one place keep their order.
            edit = Edit(edit.start, edit.end, merged.pop().text + edit.text)
        merged.append(edit)
    return merged


def changed_lines(source: str, edits: Sequence[Edit]) -> int:
    """Count the lines that sorted edits change, as a line diff would."""
    total = removed = added = 0
    counted = -1  # The lines up to here are counted.
    for edit in edits:
        old, start = source[edit.start : edit.end], source.rfind("\n", 0, edit.start) + 1
        if start > counted:
            total, removed, added = total + max(removed, added), 0, 0
        removed, added = removed + old.count("\n"), added + edit.text.count("\n")
        is_whole = start == edit.start and all(t[-1:] in ("", "\n") for t in (old, edit.text))
        if is_whole or (edit.start == len(source) and edit.text[:1] in ("\r", "\n")):
            counted = max(counted, edit.end)
        else:
            if start >= counted:
                removed, added = removed + 1, added + 1
            counted = source.find("\n", edit.end) + 1 or len(source)
    return total + max(removed, added)


def _is_emptied(block: Block, removed: list[Statement]) -> bool:
    in_header = (Position.LOOP_START, Position.LOOP_STEP)
    return all(one in removed or one.place in in_header for one in block.statements)


def _without_block(edits: list[Edit], block: Block, layout: StudentLayout) -> list[Edit]:
    """Mend the edits that leave nothing in a block."""
    owner, node = block.owner, block.term.node
    if owner and owner.kind == "else":
        whole = layout.remove(owner.start, owner.end)
    elif node.type != "source" and (layout.is_python or node.type not in BLOCKS):
        whole = Edit(node.start, node.end, "pass" if layout.is_python else "{}")
    else:
        return edits
    inside = [edit for edit in edits if edit.start < node.end and edit.end > node.start]
    return [*[edit for edit in edits if edit not in inside], whole]


def _as_first_branch(edits: list[Edit], branch: Statement, layout: StudentLayout) -> list[Edit]:
    """Mend the edits that remove all the branches before this one."""
    if branch.kind == "elif" or not branch.body:
        keyword = Edit(branch.start, branch.term.parts[0].node.end, "if")
        return edits if keyword in edits else [*edits, keyword]
    first = branch.body.term.node.start
    if not layout.is_python or layout.is_inline(branch.body):
        return [*edits, Edit(branch.start, first, "")]
    start, end = layout.next_line(branch.start), layout.next_line(branch.end)
    inner, outer = layout.indent_at(first), layout.indent_at(branch.start)
    inside = [
        edit
        for edit in edits
        if start <= edit.start < end
        or (edit.start == end and edit.text.lstrip("\r\n").startswith(inner))
    ]
    lines = apply_edits(layout.source[:end], _merged(inside) or ())[start:].split("\n")
    moved = [outer + line[len(inner) :] if line.startswith(inner) else line for line in lines]
    whole = Edit(layout.line_start(branch.start), end, "\n".join(moved))
    return [*[edit for edit in edits if edit not in inside], whole]
