"""How the student lays out a program, and the edits that add or remove lines in that manner."""

from collections import Counter

from grader.repairing.alignment.outline import ProgramOutline
from grader.repairing.alignment.statements import BLOCKS, Block, Position
from grader.repairing.edits import Edit


class StudentLayout:
    def __init__(self, outline: ProgramOutline) -> None:
        self.source = source = outline.source
        self.is_python = outline.is_python
        self.newline = "\r\n" if "\r\n" in source else "\n"
        blocks = [*outline.bodies.values(), *[s.body for s in outline.features if s.body]]
        steps = Counter(
            self.indent_at(block.statements[0].start).removeprefix(self._outer_indent(block))
            for block in blocks
            if block.statements and block.term.kind != "source"
        )
        del steps[""]
        self.step = max(steps, key=steps.__getitem__, default="    ")
        braced = [block for block in blocks if block.term.kind in BLOCKS]
        opens = [block.term.node.start for block in [b for b in braced if b.owner] or braced]
        self._has_brace_below = 2 * sum(map(self.starts_line, opens)) > len(opens)
        inner = [block for block in blocks if block.owner and len(block.statements) == 1]
        self.omits_braces = any(block.term.kind not in BLOCKS for block in inner)

    def line_start(self, position: int) -> int:
        return self.source.rfind("\n", 0, position) + 1

    def next_line(self, position: int) -> int:
        return self.source.find("\n", position) + 1 or len(self.source)

    def indent_at(self, position: int) -> str:
        line = self.source[self.line_start(position) : self.next_line(position)]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def starts_line(self, position: int) -> bool:
        return not self.source[self.line_start(position) : position].strip()

    def ends_line(self, position: int) -> bool:
        rest = self.source[position : self.next_line(position)].strip()
        is_comment = rest.startswith("/*") and rest.find("*/") == len(rest) - 2
        return not rest or is_comment or rest.startswith("#" if self.is_python else "//")

    def open_brace(self, indent: str) -> str:
        return f"{self.newline}{indent}{{" if self._has_brace_below else " {"

    def indent_in(self, block: Block) -> str:
        starts = [
            s.start for s in block.statements if s.place in (Position.OWN, Position.DECLARATOR)
        ]
        if block.term.kind == "source":
            return ""
        if starts and self.line_start(starts[0]) > self._header_start(block):
            return self.indent_at(starts[0])
        return self._outer_indent(block) + self.step

    def before(self, position: int, text: str, indent: str) -> Edit | None:
        """Put a statement before the one that starts here. None if it cannot be written there."""
        if self.starts_line(position):
            start = self.line_start(position)
            return Edit(start, start, indent + text + self.newline)
        if not self.is_python:
            return Edit(position, position, text + " ")
        return Edit(position, position, text + "; ") if "\n" not in text else None

    def after(self, position: int, text: str, indent: str) -> Edit | None:
        """Put a statement after the one that ends here."""
        if not self.ends_line(position):
            return None if self.is_python else Edit(position, position, " " + text)
        end = self.next_line(position)
        if self.source[end - 1 : end] == "\n":
            return Edit(end, end, indent + text + self.newline)
        return Edit(end, end, self.newline + indent + text)

    def is_inline(self, block: Block) -> bool:
        """Tell whether a block is on the line of its header, as in `if a: b`."""
        return not self.starts_line(block.term.node.start) and block.term.kind != "source"

    def braces(self, block: Block) -> tuple[Edit, Edit] | None:
        """Return the edits that put braces round a block. None if it needs none."""
        if self.is_python or block.term.kind in BLOCKS:
            return None
        node, indent = block.term.node, self._outer_indent(block)
        siblings = node.parent.children if node.parent else []
        header_end = max((one.end for one in siblings if one.end <= node.start), default=node.start)
        if not self.starts_line(node.start):
            return Edit(header_end, header_end, " {"), Edit(node.end, node.end, " }")
        closing = self.after(node.end, "}", indent) or Edit(node.end, node.end, " }")
        return Edit(header_end, header_end, self.open_brace(indent)), closing

    def remove(self, start: int, end: int) -> Edit:
        """Remove a statement, with its lines if it has them to itself."""
        rest = self.source[end : self.next_line(end)]
        if self.starts_line(start) and self.ends_line(end):
            return Edit(self.line_start(start), self.next_line(end), "")
        if self.is_python and rest.lstrip().startswith(";"):
            return Edit(start, end, "pass")
        return Edit(start, end + len(rest) - len(rest.lstrip(" \t")), "")

    def moved(self, start: int, end: int, indent: str) -> str:
        """Return the student's own statements, for a place that has this indentation."""
        old = self.indent_at(start)
        first, *rest = self.source[start:end].split("\n")
        lines = [indent + line.removeprefix(old) if line.strip() else line for line in rest]
        return "\n".join([first, *lines])

    def _header_start(self, block: Block) -> int:
        parent = block.term.node.parent
        return block.owner.start if block.owner else parent.start if parent else 0

    def _outer_indent(self, block: Block) -> str:
        return self.indent_at(self._header_start(block))
