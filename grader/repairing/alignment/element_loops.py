"""Sees `for x in a`, `for i in range(len(a))` and `for i, x in enumerate(a)` as one loop."""

from collections.abc import Iterator

from msgspec import Struct

from grader.repairing.alignment.mapping import Renaming
from grader.repairing.alignment.names import Name
from grader.repairing.alignment.outline import ProgramOutline
from grader.repairing.alignment.statements import Statement


class _Traversal(Struct):
    loop: Statement
    sequence: Name
    index: Name | None
    element: Name | None


def across_loop_styles(renaming: Renaming) -> Renaming | None:
    """Return a renaming under which loops in different styles are the same, if there are any."""
    result = Renaming(renaming.student, renaming.donor, dict(renaming.pairs))
    free = [*_traversals(renaming.student)]
    for its in _traversals(renaming.donor):
        own = next((t for t in free if t.sequence is renaming.pairs.get(its.sequence)), None)
        if own:
            free.remove(own)
            if own.loop.shape != its.loop.shape:
                _equate(result, own, its)
    return result if result.same_loops else None


def _traversals(outline: ProgramOutline) -> Iterator[_Traversal]:
    for loop in outline.features:
        if outline.is_python and loop.kind == "each" and len(loop.heads) == 2:
            targets, over = loop.heads
            words = [t.node.text for t in outline.tokens_of(over) if not t.names]
            if len(over.names) != 1:
                continue
            match "".join(words), targets.names:
                case "", [element]:
                    yield _Traversal(loop, over.names[0], None, element)
                case "range(len())" | "range(0,len())", [index]:
                    yield _Traversal(loop, over.names[0], index, None)
                case "enumerate()", [index, element]:
                    yield _Traversal(loop, over.names[0], index, element)


def _equate(renaming: Renaming, own: _Traversal, its: _Traversal) -> None:
    if not its.loop.body:
        return
    tokens, body = renaming.donor.tokens, its.loop.body.term
    phrases: dict[int, tuple[int, str]] = {}
    for at in range(body.first, body.last):
        name = tokens[at].name
        if not name:
            continue
        if name is its.element and own.index and not own.element:
            phrases[at] = (at + 1, f"{own.sequence.text}[{own.index.text}]")
        elif name is its.index:
            around = [token.name or token.kind for token in tokens[at - 2 : at + 2]]
            if own.element and around == [its.sequence, "[", name, "]"]:
                phrases[at - 2] = (at + 2, own.element.text)
            elif not own.index:
                return  # The donor needs the index itself.
    loop_names = (own.index, own.element, its.index, its.element)
    for key, value in [*renaming.pairs.items()]:
        if key in loop_names or value in loop_names:
            del renaming.pairs[key]
    for mine, theirs in ((own.index, its.index), (own.element, its.element)):
        if mine and theirs:
            renaming.pairs[theirs] = mine
    renaming.phrases |= phrases
    renaming.same_loops.add((own.loop, its.loop))
