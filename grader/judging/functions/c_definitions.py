"""Finding a function's definitions in C or C++ text. The compiler checks what is found."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from grader.languages.c_text import closing_bracket, code_only

# These keep the search quick on any text.
_MOST_DEFINITIONS, _MOST_USES = 20, 1000
_MOST_CHARACTERS = 2000  # Of a function's head, and of its parameters.
_BEFORE_THE_BODY = re.compile(
    r"\s*+(?>(?:(?:const|noexcept|override|mutable|try|throw\s*\([^()]*\))\s*+)*)(?:->([^{};]*))?\{"
)
_TYPEDEF = re.compile(r"\btypedef\b([^;{}()]{1,200}?)\b(\w+)\s*((?:\[[^\]]{0,80}\]\s*)*);")
_TYPE_WORDS = ("int", "long", "short", "char", "float", "double", "bool", "unsigned", "const")


class CDeclaration(Struct, frozen=True):
    """A parameter. An array is declared as the pointer that it is."""

    before: str  # The text before its name.
    name: str
    after: str = ""
    levels: int = 0  # How many times it can be indexed.
    arrays: int = 0  # How many of the first levels lie in one block, as in m[][10].
    is_reference: bool = False
    has_default: bool = False

    def __str__(self) -> str:
        return f"{self.before} {self.name}{self.after}"


class Definition(Struct, frozen=True, kw_only=True):
    head: str  # What stands before its name, with any trailing return type.
    parameters: tuple[CDeclaration, ...]
    owner: str  # What a call needs before the name, as in `Solution().`.

    @property
    def levels(self) -> int:
        """How many times its result can be indexed."""
        return _outside_templates(self.head).count("*")

    @property
    def is_void(self) -> bool:
        return not self.levels and bool(re.search(r"\bvoid\b", self.head))


def definitions_in(text: str, name: str, all_text: str) -> Iterator[Definition]:
    """`all_text` is the whole program's, which may have typedefs in its headers."""
    code, named = code_only(text), re.escape(name)
    typedefs = {
        found[2]: (found[1], found[3])
        for found in _TYPEDEF.finditer(code_only(all_text))
        if found[3] or "*" in _outside_templates(found[1])
    }
    count = 0
    uses = re.finditer(rf"(?<![\w.]){named}\s*(?:=\s*\[[^\]]{{0,80}}\]\s*)?\(", code)
    for found in islice(uses, _MOST_USES):
        start = found.end() - 1
        end = start + closing_bracket(code[start : start + _MOST_CHARACTERS], 0, "()")
        if not (body := _BEFORE_THE_BODY.match(code, end + 1)):
            continue
        before = code[max(found.start() - _MOST_CHARACTERS, 0) : found.start()]
        head = re.split(r"[;{}]|\b(?:public|private|protected)\s*:", before)[-1]
        if (owner := _owner(code[: found.start()], head)) is not None:
            head = " ".join(typedefs.get(word, [word])[0] for word in re.findall(r"\w+|\S", head))
            parameters = _split(code[start + 1 : end])
            yield Definition(
                head=f"{head} {body[1] or ''}",
                parameters=tuple(
                    _declaration(*each, name, typedefs) for each in enumerate(parameters)
                ),
                owner=owner,
            )
        if (count := count + 1) == _MOST_DEFINITIONS:
            return


def function_names(text: str) -> list[str]:
    found = re.findall(r"\b(\w+)\s*\([^(){};]{0,500}\)\s*\{", code_only(text))
    return [each for each in found if each not in ("if", "for", "while", "switch", "catch")]


def _owner(before: str, head: str) -> str | None:
    """Spell the namespaces and the object in which a function lies. None within a function."""
    scopes: list[str] = []
    for piece in re.split(r"(?<=[{};])", before):
        if piece.endswith("{"):
            scopes.append(piece[-_MOST_CHARACTERS:])
        elif piece.endswith("}"):
            del scopes[-1:]
    names: list[str] = []
    for scope in scopes:
        if not (found := re.search(r"\b(?:extern|namespace|class|struct)\b\s*(\w*)[^()]*$", scope)):
            return None
        names += filter(None, [found[1]])
    if qualified := re.search(r"\b(\w+)\s*::\s*$", head):
        names.append(qualified[1])
    if names and re.search(rf"\b(?:class|struct)\s+{names[-1]}\b", before):
        return f"{'::'.join(names)}()."
    return "".join(f"::{name}" for name in names) + "::"


def _split(parameters: str) -> list[str]:
    parts, depth = [""], 0
    for character in " ".join(parameters.split()):
        depth += (character in "([{<") - (character in ")]}>")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [] if parts in ([""], ["void"]) else [part.strip() for part in parts]


def _outside_templates(text: str) -> str:
    return re.sub(r"<.*>", " ", text)


def _declaration(
    place: int, text: str, function: str, typedefs: dict[str, tuple[str, str]]
) -> CDeclaration:
    text, equals, _ = text.partition("=")
    found = re.fullmatch(r"(.*?)(\w*)\s*(\)?\s*(?:\[.*\])?)\s*", text)
    assert found
    before, name, after = found.groups()
    if not name or name in _TYPE_WORDS or before.rstrip().endswith("::"):
        before, name = before + name, ""
    if name in ("", function):
        name = f"grader_parameter{place}"
    for word in re.findall(r"\w+", before):
        if word in typedefs:
            before = re.sub(rf"\b{word}\b", typedefs[word][0].replace("\\", ""), before)
            after += typedefs[word][1]
    before = before.strip() or "int"  # Old C lets a type be left out.
    plain, brackets = _outside_templates(before), after.count("[")
    levels, is_reference = plain.count("*") + brackets, "&" in plain
    if after.startswith(")") and is_reference:  # As in (&v)[10], which no pointer can stand for.
        levels = 0
    arrays = brackets + 1 if after.startswith(")") else brackets
    if after.startswith("["):
        before, after = f"{before} (*", f"){after[after.index(']') + 1 :]}"
    return CDeclaration(before, name, after, levels, arrays, is_reference, bool(equals))
