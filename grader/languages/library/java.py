"""The outline of a Java file, and making one of the pieces that a student may hand in."""

import re
from collections.abc import Iterator

from msgspec import Struct

from grader.languages.c_text import edited
from grader.languages.jvm import code_only

WRAPPER = "Answer$"  # The class that is put around bare methods.
_TYPE = re.compile(r"\b(class|interface|enum|record)\s+([\w$]+)")
_HEAD = re.compile(r"(?>(?:\s*+(?:;|(?:package|import)\s[^;{}]*;))*)")
_ANNOTATION = re.compile(r"@[\w.]+(?:\s*\([^()]*\))?")


class Declaration(Struct, frozen=True):
    """A type, a method or a field. Its places are offsets in the file."""

    header: str  # All before its body or its semicolon.
    start: int
    body: int  # Just after its opening brace.
    end: int  # Its closing brace, or its semicolon.

    @property
    def type_name(self) -> str | None:
        found = _TYPE.search(self.header.partition("=")[0])
        return found[2] if found else None

    @property
    def method_name(self) -> str | None:
        found = re.match(r"[^=(]*?([\w$]+)\s*\(", _ANNOTATION.sub("", self.header))
        return found[1] if found and not self.type_name else None

    @property
    def field_name(self) -> str | None:
        found = re.search(r"([\w$]+)[\s\[\]]*$", self.header.partition("=")[0])
        return found[1] if found and not (self.type_name or self.method_name) else None

    def has(self, word: str) -> bool:
        return word in self.header.split()


class JavaFile:
    def __init__(self, text: str) -> None:
        self.text, self.code = text, code_only(text)
        self.head = found.end() if (found := _HEAD.match(self.code)) else 0  # After its imports.
        package = re.search(r"\bpackage\s+([^;]+);", self.code[: self.head])
        self.package = re.sub(r"\s", "", package[1]) if package else ""
        self.declarations = [*self._declarations(self.head, len(text))]

    @property
    def has_bare_methods(self) -> bool:
        """Whether it has methods outside any class, and not because a brace is out of place."""
        is_balanced = self.code.count("{") == self.code.count("}")
        return is_balanced and any(each.method_name for each in self.declarations)

    def members_of(self, owner: Declaration) -> list[Declaration]:
        return [*self._declarations(owner.body, owner.end)]

    def _declarations(self, start: int, end: int) -> Iterator[Declaration]:
        depth, body = 0, None
        for found in re.compile(r"[{}();]").finditer(self.code, start, end):
            sign, at = found[0], found.start()
            if sign == "{" and not depth:
                body = at + 1
            depth += {"{": 1, "(": 1, "}": -1, ")": -1}.get(sign, 0)
            if sign in "};" and not depth:
                yield Declaration(
                    self.code[start : body - 1 if body else at], start, body or at, at
                )
                start, body = at + 1, None


def compilable(text: str) -> str:
    """Put a class around bare methods, and let one file hold several public classes."""
    file = JavaFile(text)
    if file.has_bare_methods:
        return f"{text[: file.head]}class {WRAPPER} {{ {text[file.head :]}\n}}\n"
    public = [each for each in file.declarations if each.has("public")]
    starts = (each.start + each.header.index("public") for each in public[1:])
    return edited(text, [(at, at + len("public"), "      ") for at in starts])
