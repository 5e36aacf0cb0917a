"""What borrowed code needs if it is to compile: declarations, helpers, includes and imports."""

import builtins
from collections.abc import Iterable

from grader.repairing.alignment.layout import StudentLayout
from grader.repairing.alignment.mapping import Renaming
from grader.repairing.alignment.names import DECLARATIONS, Name, enclosing_function, is_member
from grader.repairing.alignment.terms import Term
from grader.repairing.alignment.writing import Writer
from grader.repairing.edits import Edit
from reference.syntax import SyntaxNode

_HEADER_NAMES = {
    "stdio.h cstdio": "printf scanf puts putchar getchar fgets sprintf sscanf EOF stdin stdout",
    "stdlib.h cstdlib": "abs labs llabs malloc calloc realloc free qsort atoi exit",
    "math.h cmath": "sqrt pow fabs floor ceil round log log2 log10 exp sin cos tan acos atan2 "
    "hypot fmod fmax fmin M_PI INFINITY",
    "string.h cstring": "strlen strcmp strcpy strcat strchr strstr strncmp memset memcpy",
    "ctype.h cctype": "isdigit isalpha isalnum isspace isupper islower toupper tolower",
    "limits.h climits": "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN",
    "float.h cfloat": "FLT_MAX FLT_MIN DBL_MAX DBL_MIN",
    "stdint.h cstdint": "int64_t uint64_t int32_t uint32_t",
    "stdbool.h": "bool true false",
    "iostream": "cin cout cerr endl",
    "iomanip": "setprecision setw setfill",
    "algorithm": "sort stable_sort reverse lower_bound upper_bound unique fill max_element "
    "min_element next_permutation",
    "numeric": "accumulate iota gcd lcm",
}
_HEADERS = {name: key.split() for key, names in _HEADER_NAMES.items() for name in names.split()}
_WORDS = ("identifier", "type_identifier", "field_identifier", "true", "false", "primitive_type")
_MAX_HELPERS = 6


class UnmetNeedError(Exception):
    """The donor's code cannot be made to compile at that place."""


class Needs:
    """Gathers the needs of the code that one change puts at one position."""

    def __init__(self, renaming: Renaming, layout: StudentLayout, position: int) -> None:
        self.edits: list[Edit] = []
        self.new_names: set[Name] = set()  # Another change has to give these their values.
        self._renaming, self._layout, self._position = renaming, layout, position
        self._student, self._donor = renaming.student, renaming.donor
        self._helpers: set[SyntaxNode] = set()

    def add(
        self, copied: Iterable[Term], declared: Iterable[Name] = (), at: int | None = None
    ) -> None:
        done = set(declared)
        self.new_names |= {name for name in done if name not in self._renaming.pairs and at is None}
        for token in copied:
            # The text of a directive may hold a comment.
            if token.node.is_child_of("ERROR") or token.kind in ("ERROR", "preproc_arg"):
                raise UnmetNeedError
            if not (name := token.name):
                if token.kind in _WORDS:
                    self._add_word(token.node)
            elif token.node.is_child_of("field_expression") and self._lacks_methods(name):
                raise UnmetNeedError
            elif name not in done:
                done.add(name)
                self._add_name(name, self._position if at is None else at)

    def _lacks_methods(self, name: Name) -> bool:
        """Tell whether the student has an array where the donor has a vector."""
        own = self._renaming.pairs.get(name)
        return bool(
            own and own.type and name.type and "<" in name.type.text and "<" not in own.type.text
        )

    def _add_name(self, name: Name, position: int) -> None:
        if own := self._renaming.pairs.get(name):
            if not own.is_visible_at(position):
                raise UnmetNeedError
        elif name.definition:
            self._add_helper(name.definition)
        elif not name.owner and name.declarator and name.declaration:
            self.new_names.add(name)
            self._declare_global(name.declaration, name.declarator)
        else:
            self.new_names.add(name)
            self._declare_local(name)

    def _declare_local(self, name: Name) -> None:
        """Declare, at the top of the function, a variable that no statement declares."""
        declaration, declarator = name.declaration, name.declarator
        if not declaration or not declarator or declaration.type not in DECLARATIONS:
            return
        if declarator.child("value") or len(self._donor.terms[declarator].names) > 1:
            return
        own = next((own for own, its in self._renaming.bodies() if its is name.owner), None)
        if not own:
            raise UnmetNeedError
        body = self._student.bodies[own]
        text = self._declaration(declaration, declarator)
        self._keep(self._layout.after(body.term.node.start + 1, text, self._layout.indent_in(body)))

    def _declare_global(self, declaration: SyntaxNode, declarator: SyntaxNode) -> None:
        if declaration.is_child_of("field_declaration_list"):
            raise UnmetNeedError
        if declarator not in self._helpers:
            self._helpers.add(declarator)
            self._put_above(self._declaration(declaration, declarator))

    def _declaration(self, declaration: SyntaxNode, declarator: SyntaxNode) -> str:
        writer = Writer(self._renaming, self._layout)
        text = writer.declaration(self._donor.terms[declaration], self._donor.terms[declarator])
        self.add(writer.copied, writer.declared, self._position)
        return text

    def _add_helper(self, node: SyntaxNode) -> None:
        """Copy a function, a type or a macro."""
        if node in self._helpers:
            return
        self._helpers.add(node)
        if len(self._helpers) > _MAX_HELPERS or enclosing_function(node):
            raise UnmetNeedError
        writer, top = Writer(self._renaming, self._layout), self._top()
        if node.type.startswith("preproc"):
            text = node.text.strip()
            if "//" in text or "/*" in text:
                raise UnmetNeedError
            for inner in node.find("identifier", "type_identifier"):
                if inner.text in self._donor.definitions:
                    self._add_word(inner)
        else:
            text = writer.lines(self._donor.terms[node], self._layout.indent_at(top))
            text += ";" if node.type.endswith("_specifier") else ""
        self.add([t for t in writer.copied if t.kind != "field_identifier"], writer.declared, top)
        self._put_above(text)

    def _top(self) -> int:
        """Return where the outermost statement or definition that is being changed starts."""
        tops = self._student.root.children
        if self._student.grammar == "java":
            tops = [
                node for body in self._student.root.find("class_body") for node in body.children
            ]
        around = (node.start for node in tops if node.start <= self._position <= node.end)
        return next(around, self._position)

    def _put_above(self, text: str) -> None:
        top = self._top()
        self._keep(self._layout.before(top, text, self._layout.indent_at(top)))

    def _keep(self, edit: Edit | None) -> None:
        if not edit:
            raise UnmetNeedError
        self.edits.append(edit)

    def _add_word(self, node: SyntaxNode) -> None:
        word, student = node.text, self._student
        if node.type == "field_identifier" and word in self._donor.members - student.members:
            raise UnmetNeedError
        if word in student.words:
            hiding = (name for name in student.table if name.text == word and not is_member(node))
            if any(not n.definition and n.is_visible_at(self._position) for n in hiding):
                raise UnmetNeedError  # The student has a variable called `max`, say.
        elif word in self._donor.definitions:
            self._add_helper(self._donor.definitions[word])
        elif word in self._donor.members:
            raise UnmetNeedError
        elif node.role not in ("attribute", "field"):
            for line in self._imports(word):
                above = [
                    n for n in student.root.children if n.type.startswith(("package", "future"))
                ]
                above = student.imports[:1] or above
                if line.startswith("using"):
                    above = student.imports[-1:]
                end = above[-1].start + len(above[-1].text.rstrip()) if above else 0
                layout = self._layout
                self._keep(
                    layout.after(end, line, "") if end else Edit(0, 0, line + layout.newline)
                )

    def _imports(self, word: str) -> list[str]:
        """List the lines that the student lacks, for the use of a library's name."""
        own = "".join("".join(node.text.split()) for node in self._student.imports)
        lines = {node: self._import_line(node) for node in self._donor.imports}
        if self._donor.grammar in ("c", "cpp"):
            return self._includes(word, [*lines.values()], own)
        naming = [n for n in lines if any(inner.text == word for inner in n.find("identifier"))]
        is_class = word[0].isupper() and word not in ("Math", "System", "String", "Integer", "Long")
        if not naming and (is_class or (self._donor.is_python and word not in dir(builtins))):
            naming = [node for node, line in lines.items() if "*" in line]
        return [lines[node] for node in naming if "".join(lines[node].split()) not in own]

    def _includes(self, word: str, its: list[str], own: str) -> list[str]:
        is_cpp, headers = self._donor.grammar == "cpp", _HEADERS.get(word)
        if word in ("int", "double", "float", "char", "void") or (
            is_cpp and headers == ["stdbool.h"]
        ):
            return []
        usings = [line for line in its if line.startswith("using")]
        if "bits/stdc++" in own or any(f"<{header}>" in own for header in headers or ()):
            wanted = []
        elif headers:
            wanted = [f"#include <{headers[-1] if is_cpp else headers[0]}>"]
        else:
            wanted = [line for line in its if f"<{word}>" in line] or its
        return [line for line in dict.fromkeys(wanted + usings) if "".join(line.split()) not in own]

    def _import_line(self, node: SyntaxNode) -> str:
        return Writer(self._renaming, self._layout).text(self._donor.terms[node]).strip()
