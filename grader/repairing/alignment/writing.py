"""Writes a donor's code in the student's names and layout, and without its comments."""

from grader.repairing.alignment.layout import StudentLayout
from grader.repairing.alignment.mapping import Renaming
from grader.repairing.alignment.names import Name
from grader.repairing.alignment.pairing import assigned, is_declarator
from grader.repairing.alignment.statements import Block, Position, Statement
from grader.repairing.alignment.terms import Term


class Writer:
    """Writes the text of one change, and notes what that text takes from the donor."""

    def __init__(self, renaming: Renaming, layout: StudentLayout) -> None:
        self.copied: list[Term] = []  # The donor's tokens.
        self.declared: set[Name] = set()  # The variables that the text itself brings into scope.
        self._renaming = renaming
        self._donor = renaming.donor
        self._layout = layout

    def words(self, first: int, last: int) -> list[tuple[str, str]]:
        """List the donor's `tokens[first:last]`, each as the space before it and its text."""
        tokens, words = self._donor.tokens, []
        while first < last:
            token, gap = tokens[first], self._gap(first)
            end, text = self._renaming.phrases.get(first, (0, ""))
            if first < end <= last:
                first = end
            else:
                first, text = first + 1, self._word(token)
            words.append((" " if gap else "", text))
        return words

    def text(self, term: Term) -> str:
        return self._join(term.first, term.last)

    def statement(self, statement: Statement, indent: str, keyword: str | None = None) -> str:
        """Write a statement whose first line will start at `indent`. `keyword` is for a branch."""
        term, kind = statement.term, keyword or statement.kind
        if is_declarator(term):
            return self._declarator(term)
        if statement.place is not Position.OWN:
            return self.text(term) + ";"
        if not statement.body or kind in ("do", "other"):
            return self.lines(term, indent)
        if statement.kind in ("while", "each"):
            header = self._join(term.first, statement.body.term.first)
        else:
            header = self.branch_header(statement, kind)
        return header + self._block(statement.body, indent)

    def branch_header(self, branch: Statement, kind: str) -> str:
        colon = ":" if self._donor.is_python else ""
        if kind == "else":
            return "else" + colon
        condition = self.text(branch.heads[0])
        if self._donor.is_python:
            return f"{kind} {condition}:"
        return f"{'else if' if kind == 'elif' else 'if'} ({condition})"

    def statements(self, statements: list[Statement], indent: str) -> list[str]:
        # A loop's start and step are written with its header.
        places = (Position.OWN, Position.DECLARATOR)
        return [self.statement(inner, indent) for inner in statements if inner.place in places]

    def declaration(self, whole: Term, declarator: Term) -> str:
        """Write a declaration with only one of its variables."""
        first = next(part for part in whole.parts if is_declarator(part))
        return f"{self._join(whole.first, first.first)} {self.text(declarator)};"

    def lines(self, term: Term, indent: str) -> str:
        """Write any code with the donor's own line breaks."""
        source, pieces, levels = self._donor.source, [], [-1]
        if "\n" not in term.node.text.rstrip() or not (
            self._donor.is_python or "{" in term.node.text
        ):
            return self.text(term)
        if term.kind in ("expression_statement", "return_statement"):
            return self.text(term)
        idle = {
            i for string in self._comment_strings(term) for i in range(string.first, string.last)
        }
        for index in range(term.first, term.last):
            start, gap = self._donor.tokens[index].node.start, self._gap(index)
            if index in idle:
                continue
            if index == term.first or "\n" in gap:
                width = len(source[source.rfind("\n", 0, start) + 1 : start].expandtabs())
                while levels[-1] >= width:
                    levels.pop()
                gap = self._layout.newline + indent + self._layout.step * (len(levels) - 1)
                levels.append(width)
            elif gap:
                gap = " "
            pieces += [gap, self._word(self._donor.tokens[index])]
        return "".join(pieces[1:])

    def _comment_strings(self, term: Term) -> list[Term]:
        statements = map(self._donor.terms.get, term.node.find("expression_statement"))
        return [inner for inner in statements if inner and inner.bare.kind == "string"]

    def _block(self, block: Block, indent: str) -> str:
        inner = indent + self._layout.step
        lines = self.statements(block.statements, inner)
        is_lone = len(lines) == 1 and all(s.kind == "simple" for s in block.statements)
        if self._donor.is_python:
            lines = lines or ["pass"]
        text = "".join(self._layout.newline + inner + line for line in lines)
        if self._donor.is_python or (
            is_lone and self._layout.omits_braces and block.statements[0].place is Position.OWN
        ):
            return text
        return f"{self._layout.open_brace(indent)}{text}{self._layout.newline}{indent}}}"

    def _declarator(self, term: Term) -> str:
        """Declare a new variable, or assign to one that the student has."""
        name, value, parent = assigned(term), term.part("value"), term.node.parent
        is_plain = value and value.kind not in ("initializer_list", "array_initializer")
        if name in self._renaming.pairs and value and is_plain and term.parts[1].kind == "=":
            self.copied.append(self._donor.terms[name.binder])
            return f"{self._renaming.spell(name)} = {self.text(value)};"
        return self.declaration(self._donor.terms[parent] if parent else term, term)

    def _join(self, first: int, last: int) -> str:
        return "".join(gap + text for gap, text in self.words(first, last)).lstrip(" ")

    def _gap(self, index: int) -> str:
        tokens = self._donor.tokens
        return (
            self._donor.source[tokens[index - 1].node.end : tokens[index].node.start]
            if index
            else ""
        )

    def _word(self, token: Term) -> str:
        text = token.node.text
        if text in self._donor.constants:
            return self._donor.constants[text].text
        self.copied.append(token)
        if not (name := token.name):
            return text
        if token.node in self._donor.table.binders:
            self.declared.add(name)
        return self._renaming.spell(name)
