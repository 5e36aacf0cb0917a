"""The fewest tokens to change, so that the student's expression says what the donor's does."""

from collections.abc import Sequence

from msgspec import Struct, structs

from grader.repairing.alignment.layout import StudentLayout
from grader.repairing.alignment.mapping import Renaming
from grader.repairing.alignment.terms import ASSIGNMENTS, BINARY, MIRRORED, STRINGS, Term
from grader.repairing.alignment.writing import Writer
from grader.repairing.edits import Edit

# From the loosest. The languages differ on `&`, `|` and `^`, which therefore always get brackets.
_LEVELS = ("or ||", "and &&", "not", "< <= > >= == != in is", "<< >>", "+ -", "* / // %", "**")
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS, 1) for op in ops.split()}
_PRECEDENCE |= {"not in": 4, "is not": 4}
_LOOSE = (
    *ASSIGNMENTS,
    *("conditional_expression", "ternary_expression", "lambda", "comma_expression"),
    *("expression_list", "named_expression"),
)
_UNARY = ("unary_expression", "unary_operator", "cast_expression", "pointer_expression")
_POSTFIX_ROLES = ("object", "function", "argument", "array")
_CALLEE_ROLES = ("function", "object", "name", "field", "attribute")
_LISTS = ("argument_list", "expression_list", "list", "tuple", "initializer_list")
_MAX_MIRRORED_TOKENS = 40  # Trying both orders doubles the work at each level.


class InnerEdit(Struct, frozen=True):
    """An edit within a statement."""

    edit: Edit
    size: float  # In tokens.
    copied: tuple[Term, ...] = ()
    is_literal: bool = False  # It turns a string into a string.
    stands_alone: bool = True  # It makes sense without the other changes to its statement.


class Narrower:
    def __init__(self, renaming: Renaming, layout: StudentLayout) -> None:
        self._renaming = renaming
        self._student = renaming.student
        self._layout = layout

    def changes(self, own: Term, its: Term) -> list[InnerEdit]:
        if self._renaming.is_same(own, its):
            return []
        if not own.bare.kind.endswith("statement") and not its.bare.kind.endswith("statement"):
            # Keep the student's brackets. The donor's are put back if they are needed.
            own, its = own.bare, its.bare
        options = [self._replace(own, its)]
        if own.operator and its.operator:
            options += self._binary(own, its)
        elif own.kind == its.kind and own.parts and _has_same_frame(own, its):
            options.append(self._pairwise(own.parts, its.parts))
            if self._is_other_operation(own, its):
                options[-1] = [structs.replace(one, stands_alone=False) for one in options[-1]]
        elif own.kind == its.kind and own.kind in _LISTS:
            options += self._items(own, its)
        return min(reversed(options), key=lambda changes: sum(c.size for c in changes))

    def _is_other_operation(self, own: Term, its: Term) -> bool:
        """Tell whether another function is called, so that its arguments must change with it."""
        return any(
            not self._renaming.is_same(mine, theirs)
            for mine, theirs in zip(own.parts, its.parts, strict=True)
            if mine.node.role in _CALLEE_ROLES or own.kind == "update_expression"
        )

    def _pairwise(self, own: Sequence[Term], its: Sequence[Term]) -> list[InnerEdit]:
        return [change for pair in zip(own, its, strict=True) for change in self.changes(*pair)]

    def _binary(self, own: Term, its: Term) -> list[list[InnerEdit]]:
        left, _, right = its.parts
        operator = its.operator or ""
        orders = [(left, operator, right)]
        if operator in MIRRORED and own.size <= _MAX_MIRRORED_TOKENS:
            orders.insert(0, (right, MIRRORED[operator], left))
        options = []
        for left, operator, right in orders:
            changes = self._pairwise([own.parts[0], own.parts[2]], [left, right])
            if operator != own.operator:
                if not _can_change_operator(own, operator, left, right):
                    continue
                node = own.parts[1].node
                changes.append(InnerEdit(self._narrowed(node.start, node.end, operator), 1))
            options.append(changes)
        return options

    def _items(self, own: Term, its: Term) -> list[list[InnerEdit]]:
        """Change the first items of a list one by one, and add or remove the last."""
        shared = min(len(own.parts), len(its.parts)) - 1
        if own.parts[-1].kind not in (")", "]", "}") or shared < 2:
            return []
        mine, theirs = [*own.parts[:shared]], [*its.parts[:shared]]
        if [part.kind == "keyword_argument" for part in mine] != [
            part.kind == "keyword_argument" for part in theirs
        ]:
            return []
        writer = Writer(self._renaming, self._layout)
        words = writer.words(theirs[-1].last, its.last - 1)
        edit = Edit(mine[-1].node.end, own.parts[-1].node.start, _joined(words))
        size = max(len(words), own.last - 1 - mine[-1].last)
        return [[*self._pairwise(mine, theirs), InnerEdit(edit, size, tuple(writer.copied))]]

    def _replace(self, own: Term, its: Term) -> list[InnerEdit]:
        """Replace all of a term but the tokens that both start and end with."""
        writer = Writer(self._renaming, self._layout)
        words = writer.words(its.first, its.last)
        if _needs_brackets(own, its):
            words = [("", "("), ("", words[0][1]), *words[1:], ("", ")")]
        if own.kind.endswith("statement") and own.parts[-1].kind == ";" != words[-1][1]:
            words.append(("", ";"))
        tokens = [token.node for token in self._student.tokens_of(own)]
        if len(tokens) == len(words) == 1:
            return self._replace_token(own, its, words[0][1], writer)
        old, new = [token.text for token in tokens], [text for _, text in words]
        if "".join(old) == "".join(new):
            return []
        head = _shared_start(old, new)
        tail = _shared_start(old[head:][::-1], new[head:][::-1])
        start = tokens[head - 1].end if head else own.node.start
        end = tokens[-tail].start if tail else own.node.end
        text = _joined(words[head : len(words) - tail]) + (words[-tail][0] if tail else "")
        text = text if head else text.lstrip(" ")
        size = max(len(old), len(new)) - head - tail
        return [InnerEdit(self._narrowed(start, end, text), size + 0.1, tuple(writer.copied))]

    def _replace_token(self, own: Term, its: Term, text: str, writer: Writer) -> list[InnerEdit]:
        node = own.node
        if not its.names and its.kind in (*STRINGS, "number_literal"):
            node = self._student.constants.get(node.text, node)  # Mend the macro, not its use.
        if node.text == text:
            return []
        is_literal = node.type in STRINGS and its.kind in STRINGS
        if is_literal and node.text[0] != text[0] and node.type == "string":
            quote = node.text[0]
            if quote in "'\"" and text[0] in "'\"" and not {*text[1:-1]} & {*"'\""}:
                text = quote + text[1:-1] + quote
        edit = self._narrowed(node.start, node.end, text)
        stands_alone = (node.type in STRINGS) == (its.kind in STRINGS)
        return [InnerEdit(edit, 1, tuple(writer.copied), is_literal, stands_alone)]

    def _narrowed(self, start: int, end: int, text: str) -> Edit:
        """Make the edit, keeping words apart where the text meets its neighbours."""
        source = self._student.source
        if _is_word(source[start - 1 : start]) and _is_word(text[:1] or source[end : end + 1]):
            text = " " + text
        if _is_word(text[-1:]) and _is_word(source[end : end + 1]):
            text += " "
        if text[:1] in ("+", "-") and source[start - 1 : start] == text[0]:
            text = " " + text
        return Edit(start, end, text)


def _shared_start(one: list[str], other: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _is_word(character: str) -> bool:
    return character.isalnum() or character == "_"


def _joined(words: list[tuple[str, str]]) -> str:
    return "".join(gap + text for gap, text in words)


def _has_same_frame(own: Term, its: Term) -> bool:
    """Tell whether two terms differ only in parts that can be changed one at a time."""
    if len(own.parts) != len(its.parts) or own.kind == "string":
        return False
    return all(
        mine.node.role == theirs.node.role
        and (mine.kind == "keyword_argument") == (theirs.kind == "keyword_argument")
        and (
            mine.kind == theirs.kind
            or mine.node.role == "operator"
            or (mine.kind != mine.node.text and theirs.kind != theirs.node.text)
        )
        for mine, theirs in zip(own.parts, its.parts, strict=True)
    )


def _precedence(term: Term) -> float:
    if term.operator:
        return _PRECEDENCE.get(term.operator, 0.5)
    if term.kind in _LOOSE:
        return 0
    if term.kind in _UNARY:
        return 7.5
    return {"not_operator": 3, "comparison_operator": 4}.get(term.kind, 10)


def _needs_brackets(own: Term, its: Term) -> bool:
    """Tell whether the donor's term would fall apart in the place of the student's."""
    node, parent, precedence = own.node, own.node.parent, _precedence(its)
    if not parent or precedence == 10 or (own.operator and own.operator == its.operator):
        return False
    if its.kind == "expression_list":
        return not node.is_child_of("return_statement", *ASSIGNMENTS)
    if parent.type in BINARY:
        around = _PRECEDENCE.get(parent.children[1].type, 7)
        return precedence < around or (
            precedence == around and (node is not parent.children[0] or around == 4)
        )
    if parent.type == "not_operator":
        return precedence < 3
    if parent.type in _UNARY:
        return precedence < 7.5
    return node is parent.children[0] and (
        node.role in _POSTFIX_ROLES or parent.type == "subscript"
    )


def _can_change_operator(own: Term, operator: str, *operands: Term) -> bool:
    """Tell whether the operands, and what is around them, stay grouped as they are."""
    precedence = _PRECEDENCE.get(operator, 0)
    if precedence == _precedence(own):
        return True
    inner = [own.parts[0], own.parts[2], *[operand.bare for operand in operands]]
    is_operand = own.node.is_child_of(*BINARY, "not_operator")
    return not is_operand and all(_precedence(term) > (precedence or 7) for term in inner)
