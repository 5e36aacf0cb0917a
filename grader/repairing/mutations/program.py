"""A parsed program, with the look-ups and the edits that mutations share."""

import builtins
from collections.abc import Iterator
from functools import cached_property

from grader.repairing.edits import Edit, Patch
from reference.syntax import SyntaxNode

BLOCKS = ("block", "compound_statement", "source", "case_statement", "switch_block_statement_group")
CALLS = ("call", "call_expression", "method_invocation")
ASSIGNMENTS = ("assignment", "augmented_assignment", "assignment_expression")
DECLARATIONS = ("declaration", "local_variable_declaration", "field_declaration")
PARAMETERS = ("parameter_declaration", "formal_parameter")
FUNCTIONS = ("function_definition", "method_declaration", "constructor_declaration")
BINARY = ("binary_expression", "binary_operator", "boolean_operator", "comparison_operator")
NUMBERS = (
    *("number_literal", "integer", "float"),
    *("decimal_integer_literal", "decimal_floating_point_literal"),
)
STRINGS = ("string", "string_literal")
SUBSCRIPTS = ("subscript", "subscript_expression", "array_access")
LOOPS = (
    *("for_statement", "while_statement", "do_statement"),
    *("enhanced_for_statement", "for_range_loop"),
)
_IMPORTS = (
    *("preproc_include", "using_declaration", "import_declaration", "package_declaration"),
    *("import_statement", "import_from_statement"),
)
_NOT_VARIABLES = ("function", "attribute", "field", "name")
_PYTHON_BINDERS = (*ASSIGNMENTS[:1], "for_statement", "for_in_clause")
_PYTHON_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern")
_PYTHON_NAMED = ("parameters", "lambda_parameters", "as_pattern_target", "typed_parameter")
_STATEMENTS = ("_statement", *DECLARATIONS)


def patch(cost: float, *edits: Edit) -> Patch:
    return Patch(edits, cost)


def replaced(node: SyntaxNode, text: str) -> Edit:
    return Edit(node.start, node.end, text)


def items_of(brackets: SyntaxNode | None) -> list[SyntaxNode]:
    """Return the items of a list in brackets, without the punctuation."""
    return [each for each in brackets.children[1:-1] if each.type != ","] if brackets else []


def arguments_of(call: SyntaxNode) -> list[SyntaxNode]:
    brackets = call.child("arguments")
    is_bare = brackets and brackets.type == "generator_expression"
    return [brackets] if brackets and is_bare else items_of(brackets)


def callee(node: SyntaxNode) -> SyntaxNode | None:
    """Return the `max` of `std::max(a, b)` or of `x.max()`. None if the node is no call."""
    name = node.child("function") or node.child("name") if node.type in CALLS else None
    while name and name.children:
        name = name.child("attribute") or name.child("field") or name.child("name")
    return name


def called(node: SyntaxNode) -> str:
    return name.text if (name := callee(node)) else ""


def condition_of(node: SyntaxNode) -> SyntaxNode | None:
    """Return the test of a branch or a loop, without the brackets that the language demands."""
    test = node.child("condition")
    if test and test.type in ("parenthesized_expression", "condition_clause"):
        return test.children[-2] if len(test.children) > 2 else None
    return test


def as_operand(node: SyntaxNode) -> str:
    is_loose = node.type in (*BINARY, *ASSIGNMENTS) or node.type.startswith(("condit", "ternary"))
    return f"({node.text})" if is_loose else node.text


def statements_in(block: SyntaxNode | None) -> list[SyntaxNode]:
    return [each for each in block.children if each.type.endswith(_STATEMENTS)] if block else []


def declared_name(declarator: SyntaxNode) -> SyntaxNode | None:
    node: SyntaxNode | None = declarator
    while node and node.type != "identifier":
        is_reference = node.type == "reference_declarator"
        node = node.children[-1] if is_reference else node.child("declarator") or node.child("name")
    return node


def declarators_of(declaration: SyntaxNode) -> list[SyntaxNode]:
    return [each for each in declaration.children if each.role in ("declarator", "name")]


class ParsedProgram:
    """One file's syntax tree. Its text has LF line ends."""

    def __init__(self, root: SyntaxNode, grammar: str) -> None:
        self.root, self.text, self.grammar = root, root.source, grammar
        self.is_python = grammar == "python"
        self.end = "" if self.is_python else ";"  # Of a simple statement.
        self.nodes = [*root.walk(skip=lambda node: node.type in _IMPORTS)]
        self.statements = [s for block in self.find(*BLOCKS) for s in statements_in(block)]

    def find(self, *types: str) -> list[SyntaxNode]:
        return [node for node in self.nodes if node.type in types]

    def scope_of(self, node: SyntaxNode) -> SyntaxNode:
        """Return the function that holds a node, or else the root."""
        return next((each for each in node.ancestors() if each.type in FUNCTIONS), self.root)

    def variables_at(self, node: SyntaxNode) -> dict[str, str]:
        """Map each variable that may be used there to its type, which is "" in Python. An array's
        or a pointer's ends in "[]"."""
        scope, found = self.scope_of(node), {}
        for name, kind, holder in (
            *self.bindings.get(self.root, ()),
            *self.bindings.get(scope, ()),
        ):
            if self.is_python or name.start < node.start < holder.end:
                found[name.text] = kind
        return found

    @cached_property
    def bindings(self) -> dict[SyntaxNode, list[tuple[SyntaxNode, str, SyntaxNode]]]:
        """List by scope each name that is given to a variable, its type, and where it is seen."""
        found: dict[SyntaxNode, list[tuple[SyntaxNode, str, SyntaxNode]]] = {}
        for binding in self._python_bindings() if self.is_python else self._declarations():
            found.setdefault(self.scope_of(binding[0]), []).append(binding)
        return found

    @cached_property
    def uses(self) -> list[SyntaxNode]:
        """List the names that stand for variables, but for those that declare or bind one."""
        bound = {name for each in self.bindings.values() for name, _, _ in each}
        names = (node for node in self.find("identifier") if node not in bound)
        return [name for name in names if name.role not in (*_NOT_VARIABLES, "declarator")]

    @cached_property
    def undefined(self) -> list[SyntaxNode]:
        """List a Python program's uses of names that nothing defines."""
        if not self.is_python or any(self.root.find("wildcard_import")):
            return []
        known = {n.text for node in self.root.find(*_IMPORTS) for n in node.find("identifier")}
        known |= {*dir(builtins), *(n.text for n in self.find("identifier") if n.role == "name")}
        names = [*self.uses, *(n for n in self.find("identifier") if n.role == "function")]
        return [n for n in names if n.text not in known and n.text not in self.variables_at(n)]

    def _python_bindings(self) -> Iterator[tuple[SyntaxNode, str, SyntaxNode]]:
        for name in self.find("identifier"):
            top = name
            while top.parent and top.is_child_of(*_PYTHON_PATTERNS):
                top = top.parent
            if (
                (top.role == "left" and top.is_child_of(*_PYTHON_BINDERS))
                or top.is_child_of(*_PYTHON_NAMED)
                or (top.role == "name" and top.is_child_of("default_parameter", "named_expression"))
            ):
                yield name, "", self.root

    def _declarations(self) -> Iterator[tuple[SyntaxNode, str, SyntaxNode]]:
        for node in self.find(*DECLARATIONS, *PARAMETERS, *LOOPS[3:]):
            kind, holder = node.child("type"), node if node.type in LOOPS else node.parent
            holder = self.scope_of(node) if node.type in PARAMETERS else holder
            for declarator in declarators_of(node):
                if kind and holder and (name := declared_name(declarator)):
                    shape = self.text[declarator.start : declarator.end].partition("=")[0]
                    if not name.is_child_of("function_declarator"):
                        yield name, kind.text + ("[]" if {*shape} & {*"[*"} else ""), holder

    def line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def line_end(self, position: int) -> int:
        """Return where the line's newline is, or the end of the text."""
        end = self.text.find("\n", position)
        return len(self.text) if end < 0 else end

    def indent_of(self, node: SyntaxNode) -> str:
        line = self.text[self.line_start(node.start) : self.line_end(node.start)]
        return line[: len(line) - len(line.lstrip(" \t"))]

    @cached_property
    def indent_step(self) -> str:
        return min(filter(None, map(self.indent_of, self.statements)), key=len, default="    ")

    def starts_line(self, node: SyntaxNode) -> bool:
        return not self.text[self.line_start(node.start) : node.start].strip()

    def ends_line(self, node: SyntaxNode) -> bool:
        rest = self.text[node.end : self.line_end(node.end)].strip()
        return not rest or rest.startswith(("#", "//")) or (rest[:2], rest[-2:]) == ("/*", "*/")

    def code_of(self, node: SyntaxNode) -> str:
        """Return a statement's text, as it would be with no indentation."""
        return node.text.replace("\n" + self.indent_of(node), "\n")

    def before(self, statement: SyntaxNode, code: str) -> Edit:
        """Return the edit that puts unindented code before a statement of a block."""
        indent = self.indent_of(statement)
        gap = "\n" + indent if self.starts_line(statement) else "; " if self.is_python else " "
        return Edit(statement.start, statement.start, code.replace("\n", "\n" + indent) + gap)

    def after(self, statement: SyntaxNode, code: str) -> Edit:
        """Return the edit that puts unindented code after a statement of a block."""
        if not (self.starts_line(statement) and self.ends_line(statement)):
            return Edit(statement.end, statement.end, ("; " if self.is_python else " ") + code)
        end = self.line_end(statement.end)
        return Edit(end, end, f"\n{code}".replace("\n", "\n" + self.indent_of(statement)))

    def without(self, statement: SyntaxNode) -> Edit:
        """Return the edit that removes a statement, with its lines if it has them to itself."""
        block = statement.parent
        if self.is_python and block and block.type == "block" and len(block.children) == 1:
            if not statement.type.endswith("_clause"):
                return replaced(statement, "pass")
        elif not (
            self.is_python or statement.is_child_of(*BLOCKS) or statement.role == "alternative"
        ):
            return replaced(statement, "{}")
        end = self.line_end(statement.end)
        if self.starts_line(statement) and not self.text[statement.end : end].strip():
            return Edit(self.line_start(statement.start), min(end + 1, len(self.text)), "")
        return replaced(statement, "")

    def reindented(self, first: SyntaxNode, last: SyntaxNode, indent: str) -> Edit:
        """Return the edit that gives some statements in a row another indentation."""
        start, old = self.line_start(first.start), self.indent_of(first)
        lines = self.text[start : last.end].split("\n")
        moved = (indent + line.removeprefix(old) if line.strip() else line for line in lines)
        return Edit(start, last.end, "\n".join(moved))
