"""A rough outline of the statements of C, C++ and Java, in text whose comments and literals are
blanked out. It is quick enough to run on every candidate. A compiler checks all that rests on it.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from msgspec import Struct

_TOKEN = re.compile(r'[\w$]+|"+|::|->|\S')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_JUMPS = frozenset(["return", "break", "continue", "goto", "throw", "delete", "assert", "new"])
_TYPE_WORDS = r"auto|bool|char|const|double|float|int|long|short|signed|unsigned|void|decltype"
_EXPRESSION = re.compile(
    rf"[-+*(;!]|(?!(?:{_TYPE_WORDS})\b)[\w$]+(?:\s*(?:::|\.)\s*[\w$]+)*\s*"
    r"(?:[-+*/%&|^]?=|\+\+|--|->|<<|>>|[(;,?]|\[(?!\s*\]))"
)
_ENDS_A_SIGNATURE = re.compile(
    r"(?:\)(?:\s*(?:const|noexcept|override|final|mutable)\b)*"
    r"(?:\s*(?:throws\b|->)[\w\s.,:<>*&]*)?|->)\s*\Z"
)
_NO_FUNCTION = re.compile(
    r"\b(?:constexpr|consteval|record)\s|\bnew\s[\w\s.<>,?]*\([^()]*\)\s*\Z|\boperator\s*$"
)


class StatementKind(Enum):
    EXPRESSION = auto()  # Or a jump.
    DECLARATION = auto()  # Or anything else that the statements after it may depend on.
    LABEL = auto()
    BLOCK = auto()
    BRANCH = auto()
    LOOP = auto()


class ParsedStatement(Struct, frozen=True):
    kind: StatementKind
    start: int
    end: int
    # A block's statements, the bodies of a branch or a loop, or those of the lambdas within it.
    children: Sequence["ParsedStatement"] = ()
    condition: tuple[int, int] | None = None

    def walk(self) -> Iterator["ParsedStatement"]:
        yield self
        for child in self.children:
            yield from child.walk()


def function_bodies(code: str) -> list[ParsedStatement]:
    """Return the outermost bodies of functions, but for any that cannot be read."""
    try:
        parser = _StatementParser(code)
        return parser.bodies(0, parser.count)
    except (ValueError, RecursionError):
        return []


def statements_in(code: str) -> list[ParsedStatement] | None:
    """Read a run of whole statements, or return None if it is not one."""
    try:
        parser = _StatementParser(code)
        return parser.sequence(0, parser.count)
    except (ValueError, RecursionError):
        return None


def is_balanced(code: str) -> bool:
    try:
        _StatementParser(code)
    except ValueError:
        return False
    return True


def head_of(code: str, body: int) -> str:
    """Return what stands before a function's body, back to the declaration before it."""
    return code[max(code.rfind(mark, 0, body) for mark in ";{}") + 1 : body]


class _StatementParser:
    """Its places count tokens. Its methods raise ValueError for what is no statement."""

    def __init__(self, code: str) -> None:
        self._code, self._found = code, [*_TOKEN.finditer(code)]
        self._words = [*(found[0] for found in self._found), "", ""]
        self.count = len(self._found)
        self._partners: dict[int, int] = {}
        opened = []
        for at, word in enumerate(self._words):
            if word in _CLOSERS:
                opened.append(at)
            elif word in (")", "]", "}"):
                if not opened or _CLOSERS[self._words[opened[-1]]] != word:
                    raise ValueError(at)
                self._partners[opened.pop()] = at
        if opened:
            raise ValueError(opened)

    def bodies(self, at: int, end: int) -> list[ParsedStatement]:
        found = []
        while at < end:
            if self._words[at] == "{" and self._begins_a_body(at):
                try:
                    body, at = self._statement(at, end)
                except ValueError:
                    pass  # Such as a compound literal.
                else:
                    found += [body] if body.children else []
                    continue
            at += 1
        return found

    def sequence(self, at: int, end: int) -> list[ParsedStatement]:
        found = []
        while at < end:
            statement, at = self._statement(at, end)
            found.append(statement)
        return found

    def _begins_a_body(self, at: int) -> bool:
        head = head_of(self._code, self._found[at].start())
        return bool(_ENDS_A_SIGNATURE.search(head)) and not _NO_FUNCTION.search(head)

    def _statement(self, at: int, end: int) -> tuple[ParsedStatement, int]:
        """Return the statement that starts here, and the place after it."""
        words, word = self._words, self._words[at]
        if at >= end or word in ("else", "catch", "finally"):
            raise ValueError(at)
        kind, children, condition = StatementKind.BRANCH, [], None

        def body(start: int) -> int:
            child, after = self._statement(start, end)
            children.append(child)
            return after

        if word == "{":
            kind, after = StatementKind.BLOCK, self._partners[at] + 1
            children = self.sequence(at + 1, after - 1)
        elif word == "if":
            opening = at + 2 if words[at + 1] == "constexpr" else at + 1
            after = body(self._past_parentheses(opening))
            condition = self._condition(opening) if opening == at + 1 else None
            if words[after] == "else":
                after = body(after + 1)
        elif word in ("while", "for"):
            kind, after = StatementKind.LOOP, body(self._past_parentheses(at + 1))
            condition = self._condition(at + 1, is_for=word == "for")
        elif word == "do":
            kind, closing = StatementKind.LOOP, body(at + 1)
            after = self._past_parentheses(closing + 1) + 1
            if (words[closing], words[after - 1]) != ("while", ";"):
                raise ValueError(at)
            condition = self._condition(closing + 1)
        elif word == "try":
            after = at
            while after == at or words[after] in ("catch", "finally"):
                has_header = words[after + 1] == "("
                after = body(self._past_parentheses(after + 1) if has_header else after + 1)
        elif word in ("case", "default") or (words[at + 1] == ":" and word.isidentifier()):
            kind, after = StatementKind.LABEL, self._past(at, end, (":", "->"))
            if words[after - 1] == "->":
                after = body(after)
        elif word in ("switch", "synchronized"):
            after = body(self._past_parentheses(at + 1))
        elif self._is_a_loop_macro(at):
            kind, after = StatementKind.LOOP, body(self._past_parentheses(at + 1))
        else:
            after = self._past(at, end, (";",))
            is_plain = word in _JUMPS or _EXPRESSION.match(self._code, self._found[at].start())
            if word in ("this", "super") and words[at + 1] == "(":
                kind = StatementKind.LABEL  # Nothing may come before it, or around it.
            else:
                kind = StatementKind.EXPRESSION if is_plain else StatementKind.DECLARATION
            children = self.bodies(at, after)
        start, stop = self._found[at].start(), self._found[after - 1].end()
        return ParsedStatement(kind, start, stop, children, condition), after

    def _is_a_loop_macro(self, at: int) -> bool:
        """Tell whether it is like `rep(i, n) sum += i;`."""
        word = self._words[at]
        if self._words[at + 1] != "(" or word in _JUMPS or word == "decltype":
            return False
        following = self._words[self._partners[at + 1] + 1]
        return word.isidentifier() and (following == "{" or following.isidentifier())

    def _past_parentheses(self, at: int) -> int:
        if self._words[at] != "(":
            raise ValueError(at)
        return self._partners[at] + 1

    def _marks(self, at: int, end: int, marks: tuple[str, ...]) -> Iterator[int]:
        """Find these tokens, outside any brackets."""
        while at < end:
            if self._words[at] in marks:
                yield at
            at = self._partners.get(at, at) + 1

    def _past(self, at: int, end: int, marks: tuple[str, ...]) -> int:
        if (found := next(self._marks(at, end, marks), None)) is None:
            raise ValueError(at)
        return found + 1

    def _condition(self, opening: int, *, is_for: bool = False) -> tuple[int, int] | None:
        closing = self._partners[opening]
        semicolons = [*self._marks(opening + 1, closing, (";",))]
        if len(semicolons) != (2 if is_for else 0):
            return None
        before, after = semicolons or (opening, closing)
        return self._found[before].end(), self._found[after].start()
