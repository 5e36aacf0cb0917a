"""Differences in declarations: a variable's type, an array's size, and a missing function."""

from collections.abc import Iterator
from contextlib import suppress

from grader.model.patterns import lazy_pattern
from grader.repairing.alignment.differences import StatementDifference
from grader.repairing.alignment.editor import StatementEditor
from grader.repairing.alignment.layout import StudentLayout
from grader.repairing.alignment.mapping import Renaming
from grader.repairing.alignment.names import DECLARATIONS, Name
from grader.repairing.alignment.narrowing import InnerEdit, Narrower
from grader.repairing.alignment.needs import Needs, UnmetNeedError
from grader.repairing.alignment.writing import Writer
from grader.repairing.edits import Edit
from reference.syntax import SyntaxNode

_NUMBER_TYPE = lazy_pattern(
    r"(\b(unsigned|signed|short|int|long|float|double|u?int\d+_t|size_t|u?ll|ld|LL)\b\s*)+"
)


def declaration_differences(
    renaming: Renaming, layout: StudentLayout
) -> Iterator[StatementDifference]:
    editor, seen = StatementEditor(renaming, layout), []
    for its, own in sorted(renaming.pairs.items(), key=lambda pair: pair[1].binder.start):
        for changes in (_retype(renaming, layout, own, its), _resize(renaming, layout, own, its)):
            edits = [change.edit for change in changes]
            if edits not in seen and (difference := editor.change(changes, own.binder.start)):
                seen.append(edits)
                yield difference


def missing_functions(renaming: Renaming, layout: StudentLayout) -> Iterator[StatementDifference]:
    """Add the functions that the student calls but has not written."""
    student, donor = renaming.student, renaming.donor
    for name in donor.table:
        is_missing = name.text in student.words and renaming.spell(name) == name.text
        if name.definition and not name.owner and name not in renaming.pairs and is_missing:
            call = next(token for token in student.tokens if token.node.text == name.text)
            needs = Needs(renaming, layout, call.node.start)
            with suppress(UnmetNeedError):
                needs.add([donor.terms[name.binder]])
                size = donor.terms[name.definition].size
                yield StatementDifference([], size, needs=needs.edits)


def _retype(renaming: Renaming, layout: StudentLayout, own: Name, its: Name) -> list[InnerEdit]:
    student, donor = renaming.student, renaming.donor
    if not own.type or not its.type or not own.declaration or own.text == "main":
        return []
    if _spelled(own.type) == _spelled(its.type) or _frame(own.type) != _frame(its.type):
        return []
    if its.type.text == "int" and ("long" in own.type.text or own.type.text == "ll"):
        return []  # A wider integer does no harm.
    writer = Writer(renaming, layout)
    text = writer.text(donor.terms[its.type])
    whole = [InnerEdit(Edit(own.type.start, own.type.end, text), 1, tuple(writer.copied))]
    others = [
        theirs.type
        for theirs, mine in renaming.pairs.items()
        if mine.declaration is own.declaration and theirs.type
    ]
    declaration, declarator = own.declaration, own.declarator
    if all(_spelled(other) != _spelled(own.type) for other in others) or not declarator:
        return whole
    if declaration.type not in DECLARATIONS or declaration.role:
        return whole
    if len(student.terms[declarator].names) > 1:
        return whole  # Its value may need the variables before it.
    # The variables beside it keep their type, so it gets a declaration of its own.
    siblings = declaration.children
    index = siblings.index(declarator)
    if siblings[index - 1].type == ",":
        removal = Edit(siblings[index - 2].end, declarator.end, "")
    else:
        removal = Edit(declarator.start, siblings[index + 2].start, "")
    text = f"{student.source[declaration.start : own.type.start]}{text} {declarator.text}; "
    added = Edit(declaration.start, declaration.start, text)
    return [InnerEdit(added, 1, tuple(writer.copied)), InnerEdit(removal, 1)]


def _resize(renaming: Renaming, layout: StudentLayout, own: Name, its: Name) -> list[InnerEdit]:
    sizes = [
        [outline.terms[node] for node in name.declarator.walk() if node.role == "size"]
        for outline, name in ((renaming.student, own), (renaming.donor, its))
        if name.declarator and name.declarator in outline.terms
    ]
    if len(sizes) != 2 or len(sizes[0]) != len(sizes[1]):
        return []
    narrower = Narrower(renaming, layout)
    pairs = [pair for pair in zip(*sizes, strict=True) if not (pair[0].names or pair[1].names)]
    return [*dict.fromkeys(change for pair in pairs for change in narrower.changes(*pair))]


def _spelled(node: SyntaxNode) -> str:
    return "".join(node.text.replace("std::", "").split())


def _frame(node: SyntaxNode) -> str:
    """Spell a type without saying which kind of number it is, or holds."""
    return "".join(_NUMBER_TYPE.sub("#", node.text.replace("std::", "")).split())
