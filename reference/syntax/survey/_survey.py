"""From a program's text to its facts."""

import bisect
import re
from collections.abc import Collection, Iterator, Mapping

from reference.syntax._node import SyntaxNode
from reference.syntax._parse import parse
from reference.syntax.survey._c import C, Cpp
from reference.syntax.survey._calls import Calls
from reference.syntax.survey._dialect import Grammar, Meaning, enclosing
from reference.syntax.survey._evaluated import EVALUATED, add_evaluated_code
from reference.syntax.survey._facts import Fact, FactKind
from reference.syntax.survey._java import Java
from reference.syntax.survey._javascript import JavaScript
from reference.syntax.survey._modules import Modules
from reference.syntax.survey._names import Names
from reference.syntax.survey._python import Python

_DIALECTS: dict[str, type[Grammar]] = {
    "c": C,
    "cpp": Cpp,
    "python": Python,
    "java": Java,
    "javascript": JavaScript,
}
_KEYWORDS = frozenset(
    [
        *("for", "while", "do", "comprehension", "if", "switch", "break", "continue", "goto"),
        *("lambda", "global", "try"),
    ]
)
_DEFINED = {Meaning.FUNCTION: FactKind.FUNCTION, Meaning.CLASS: FactKind.CLASS}
_Found = tuple[FactKind, tuple[str, ...], SyntaxNode]


def survey(text: str, language: str, entries: Collection[str] = ()) -> list[Fact]:
    """List what a program uses and defines, by line. Other code may call it by `entries`."""
    return survey_files({"": text}, language, entries)


def survey_files(
    texts: Mapping[str, str], language: str, entries: Collection[str] = ()
) -> list[Fact]:
    """Survey a program's files, which are given by name, the main one first."""
    roots = {file: parse(text, language) for file, text in texts.items()}
    for root in roots.values():
        add_evaluated_code(root, language)
    modules = Modules(dict([*roots.items()][1:]), language)
    names = Names([*roots.values()], _DIALECTS[language](), modules)
    calls = Calls(names, entries)
    order = {root: number for number, root in enumerate(roots.values())}
    files = {root: file if len(roots) > 1 else "" for file, root in roots.items()}
    starts = {root: [0, *(m.end() for m in re.finditer("\n", root.source))] for root in files}
    found = [(*each, True) for each in (*_written(names), *_used(names))]
    for certain in (True, False):
        for call, function in calls.recursive_calls(certain=certain):
            if caller := names.definition_around(function):
                found.append((FactKind.RECURSION, (caller.node.text,), call, certain))
    first: dict[object, Fact] = {}
    found.sort(key=lambda each: (order[names.root_of(each[2])], each[2].start))
    for kind, name, node, is_certain in found:
        if calls.is_compiled(node):
            root, is_reached = names.root_of(node), calls.is_reached(node)
            line = bisect.bisect(starts[root], node.start)
            fact = Fact(kind, name, line, is_reached, is_certain, files[root])
            first.setdefault((kind, name, is_reached, is_certain), fact)
    return [*first.values()]


def _written(names: Names) -> Iterator[_Found]:
    """Yield the keywords, imports and definitions."""
    for node in names.nodes:
        if (keyword := names.dialect.keyword(node)) in _KEYWORDS:
            yield FactKind.KEYWORD, (keyword,), node
        elif node.type == "ERROR" and not enclosing(node, "preproc_arg", EVALUATED):
            yield FactKind.UNPARSED, (), node
    for node, paths in names.imports.items():
        libraries = (path for path in paths if not names.modules.is_own(node, path))
        yield from ((FactKind.IMPORT, path, node) for path in libraries)
    for each in names.bindings:
        if each.definition and each.meaning in _DEFINED:
            yield _DEFINED[each.meaning], (each.node.text,), each.definition


def _used(names: Names) -> Iterator[_Found]:
    """Yield the uses of libraries."""
    receivers = {mention.receiver for mention in names.mentions}
    for mention in names.mentions:
        found = names.referent(mention)
        if not found.path or found.is_own_module:
            continue
        is_a_function = mention.arguments is not None or not (
            mention.is_type or mention.expression in receivers
        )
        kind = FactKind.METHOD if found.is_method else FactKind.CALL
        kind = kind if is_a_function else FactKind.NAME
        yield kind, found.path, mention.node
        if len(found.path) == 1 and not mention.receiver:
            for module in names.wildcards[names.root_of(mention.node)]:
                yield FactKind.PERHAPS_IMPORTED, (*module, *found.path), mention.node
