"""Taking the hidden tests out of the teacher's files. Every line that stays keeps its number."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePath

from msgspec import Struct

from grader.judging.unit_tests.framework import words_in
from grader.judging.unit_tests.reports import Listed
from reference.syntax import SyntaxNode, parse

_QUOTED = r'''"""(?s:\\.|.)*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
_COMMENT_OR_QUOTED = {
    "python": re.compile(rf"(#.*)|'''(?s:\\.|.)*?'''|{_QUOTED}"),
    "java": re.compile(rf"(//.*|/\*(?s:.*?)\*/)|{_QUOTED}"),
}
_CLASSES = ("class_definition", "class_declaration", "interface_declaration", "record_declaration")
_FUNCTIONS = ("function_definition", "method_declaration")
# The framework finds these by their names or annotations, so no mention tells that they are used.
_NAMES_WITH_A_ROLE = re.compile(r"(?i)(async)?(set_?up|tear_?down).*|__.*|pytest.*|maxDiff")
_MARKS_OF_A_ROLE = re.compile(r"autouse|@(?:[\w.]*\.)?(?:Before|After|Override|\w*Rule|Register)")


class Declared(Struct, frozen=True):
    """A class, a function or a variable, at the top of a file or in a class."""

    file: str
    owner: str  # The class that it is in.
    name: str
    node: SyntaxNode
    is_class: bool = False

    def holds(self, other: "Declared") -> bool:
        within = self.node.start <= other.node.start and other.node.end <= self.node.end
        return self.file == other.file and within


def definitions_of(texts: Mapping[str, str], grammar: str) -> list[Declared]:
    return [
        each for name, text in texts.items() for each in _within(parse(text, grammar), name, "")
    ]


def places_of(test: Listed, definitions: Collection[Declared]) -> list[Declared]:
    """Find a test's function. In Java, the method of that name that gives its cases comes too."""
    return [
        each
        for each in definitions
        if (each.owner, each.name) == (test.definer, test.function) and test.file in ("", each.file)
    ]


def without_hidden(
    texts: Mapping[str, str], grammar: str, visible: Collection[Listed], hidden: Collection[Listed]
) -> dict[str, str]:
    """Remove the hidden tests, all that only they use, and the comments."""
    if not (visible and hidden):
        return dict(texts) if visible else {}
    pattern = _COMMENT_OR_QUOTED[grammar]
    texts = {n: pattern.sub(lambda m: _blank(m[0]) if m[1] else m[0], t) for n, t in texts.items()}
    definitions = definitions_of(texts, grammar)
    kept = [each for test in visible for each in places_of(test, definitions)]
    shown_names = {name for test in visible for name in test.path}
    hidden_names = {name for test in hidden for name in test.path[:-1]} - shown_names
    spare = [
        each
        for each in definitions
        if not any(map(each.holds, kept)) and not (each.is_class and each.name in shown_names)
    ]
    removed = [*{id(d): d for test in hidden for d in places_of(test, definitions)}.values()]
    left, mentioned = dict(texts), set(hidden_names)
    while removed:
        for each in removed:
            mentioned |= words_in(each.node.text)
            text, blank = left[each.file], _blank(each.node.text, grammar)
            left[each.file] = text[: each.node.start] + blank + text[each.node.end :]
        spare = [each for each in spare if not any(gone.holds(each) for gone in removed)]
        counts = Counter(re.findall(r"\w+", "\n".join(left.values())))
        unused = [d for d in spare if d.name in mentioned and _is_unused(d, left[d.file], counts)]
        removed = [d for d in unused if not any(o is not d and o.holds(d) for o in unused)]
    return {n: text for n, text in left.items() if not _is_dropped(n, left, hidden_names)}


def _is_dropped(name: str, texts: Mapping[str, str], hidden_names: Collection[str]) -> bool:
    """Tell whether a file has only hidden tests, and no other file needs it."""
    others = words_in("\n".join(text for other, text in texts.items() if other != name))
    is_needed = PurePath(name).stem in others or (name.endswith(".java") and "{" in texts[name])
    return PurePath(name).stem in hidden_names and not is_needed


def _is_unused(definition: Declared, text: str, counts: Counter[str]) -> bool:
    own = text[definition.node.start : definition.node.end]
    head = own.partition(f" {definition.name}")[0]
    if _NAMES_WITH_A_ROLE.fullmatch(definition.name) or _MARKS_OF_A_ROLE.search(head):
        return False
    return counts[definition.name] == re.findall(r"\w+", own).count(definition.name)


def _blank(text: str, grammar: str = "") -> str:
    """Blank a text out. In Python a statement stays, since a class cannot be empty."""
    blank = re.sub(r"[^\n]", " ", text)
    return "0" + blank[1:] if grammar == "python" else blank


def _within(parent: SyntaxNode, file: str, owner: str) -> Iterator[Declared]:
    for node in parent.children:
        inner = node.child("definition") or node
        if inner.type in (*_CLASSES, *_FUNCTIONS) and (name := inner.child("name")):
            yield Declared(file, owner, name.text, node, inner.type in _CLASSES)
            if inner.type in _CLASSES and (body := inner.child("body")):
                yield from _within(body, file, name.text)
        elif node.type in ("expression_statement", "field_declaration"):
            parts = [c for c in node.children if c.type in ("assignment", "variable_declarator")]
            name = parts[0].child("left") or parts[0].child("name") if len(parts) == 1 else None
            if name and name.type == "identifier":
                yield Declared(file, owner, name.text, node)
        else:
            yield from _within(node, file, owner)
