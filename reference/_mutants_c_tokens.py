"""C and C++ as a list of tokens, with their brackets paired. Nothing is preprocessed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      (?P<blank>//(?:\\\r?\n|[^\n])* | /\*[\s\S]*?(?:\*/|\Z) | \\\r?\n | [^\S\n]+)
    | (?P<header>\#[ \t]*include[ \t]*<[^>\n]*>)
    | (?P<directive>\#[ \t]*\w*)
    | (?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\([\s\S]*?\)(?P=fence)"
    | (?:u8|[uUL])?(?:"(?:\\\r\n|\\[\s\S]|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*')
    | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
    | [\w$]+
    | <=> | <<=? | >>=? | -> | :: | && | \|\| | \+\+ | -- | [-+*/%&|^<>=!]= | [\s\S]
    """,
    re.VERBOSE,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
TYPE_WORDS = frozenset(
    {"auto", "bool", "char", "const", "double", "float", "int", "long", "short", "signed"}
    | {"string", "unsigned", "void", "class", "typename", "size_t"}
)
_TEMPLATES = frozenset(
    {"array", "bitset", "conditional_t", "enable_if", "enable_if_t", "function", "map", "multimap"}
    | {"multiset", "pair", "priority_queue", "set", "template", "tuple", "unordered_map", "vector"}
)
_IN_TEMPLATES = frozenset({"::", ",", "*", "+", "-", "/", "<<", ".", "="})
_LONGEST_TEMPLATE = 200
_BLANKS = 4
END_OF_DEFINE = "\n"


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Code:
    """`words[n]` is the text of `tokens[n]`. Both end in blanks, so a look to either side is safe.
    `closer` pairs brackets by their numbers, and `angles` holds those of templates."""

    def __init__(self, text: str, *, templates: bool) -> None:
        self.text = text
        self.tokens = [*_scan(text), *[Token("", len(text), len(text))] * _BLANKS]
        self.words = [token.text for token in self.tokens]
        self.closer: dict[int, int] = {}
        self.angles: set[int] = set()
        opened: list[int] = []
        for n, word in enumerate(self.words):
            if word in _CLOSERS:
                opened.append(n)
            elif opened and word == _CLOSERS[self.words[opened[-1]]]:
                self.closer[opened.pop()] = n
        for n, word in enumerate(self.words):
            if templates and word == "<" and n not in self.angles:
                self._pair_angles(n)

    def between(self, first: int, last: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[last].end]

    def with_scope(self, name: int) -> int:
        """Where a name such as `std::min` starts."""
        while self.words[name - 1] == "::":
            name -= 2 if self.words[name - 2] in ("std", "ranges") else 1
        return name

    def top_level(self, first: int, stop: int) -> Iterator[int]:
        """Of a pair of brackets and all within, only the opening one."""
        while first < stop:
            yield first
            first = self.closer.get(first, first) + 1

    def parts(self, opener: int, separator: str = ",") -> list[range]:
        """The arguments in these brackets."""
        if (closer := self.closer.get(opener)) is None:
            return []
        cuts = [n for n in self.top_level(opener + 1, closer) if self.words[n] == separator]
        return [range(a + 1, b) for a, b in zip([opener, *cuts], [*cuts, closer], strict=True)]

    def _pair_angles(self, first: int) -> None:
        """Without the types, `a < b, c > d` could be either: only a sign of a type settles it."""
        words, opened, pairs = self.words, [first], dict[int, int]()
        if not words[first - 1].isidentifier() or words[first - 1] == "operator":
            return
        typed, listed = words[first - 1] in _TEMPLATES, False
        for n in self.top_level(first + 1, min(len(words) - _BLANKS, first + _LONGEST_TEMPLATE)):
            word = words[n]
            typed, listed = typed or word in TYPE_WORDS, listed or word in (",", "=")
            if word == "<" and words[n - 1].isidentifier():
                opened.append(n)
            elif word in (">", ">>") and len(word) <= len(opened):
                pairs |= {opened.pop(): n for _ in word}
                if not opened:
                    if typed or not listed or words[n + 1] in ("::", "{") or len(pairs) > 1:
                        self.closer |= pairs
                        self.angles |= {*pairs, *pairs.values()}
                    return
            elif word in ("&", "&&"):
                if words[n + 1] not in (">", ">>", ","):
                    return
            elif not (word[0].isalnum() or word[0] in "_([" or word in _IN_TEMPLATES):
                return


def _scan(text: str) -> Iterator[Token]:
    """Of the directives, only #define is code. END_OF_DEFINE follows each."""
    directive, line_is_new = "", True
    for found in _TOKEN.finditer(text):
        word = found[0]
        if word == "\n":
            if directive == "define":
                yield Token(END_OF_DEFINE, *found.span())
            directive, line_is_new = "", True
        elif found.lastgroup != "blank":
            if line_is_new and found.lastgroup in ("header", "directive"):
                directive = word[1:].strip() or "empty"
                word = f"#{directive}"
            if directive in ("", "define"):
                yield Token(word, *found.span())
            line_is_new = False
