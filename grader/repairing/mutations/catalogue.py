"""Which mutations suit which language."""

from collections.abc import Iterator

from grader.repairing.edits import Patch
from grader.repairing.mutations.braces import punctuation_patches
from grader.repairing.mutations.expressions import expression_patches
from grader.repairing.mutations.program import ParsedProgram
from grader.repairing.mutations.python import python_patches
from grader.repairing.mutations.statements import statement_patches
from grader.repairing.mutations.typed import type_patches

_TYPED = (punctuation_patches, type_patches, expression_patches, statement_patches)
MUTATORS = {
    **dict.fromkeys(("c", "cpp", "java"), _TYPED),
    "python": (python_patches, expression_patches, statement_patches),
}


def mutations_of(program: ParsedProgram) -> Iterator[Patch]:
    """Yield patches in no order. Some change nothing, or do not compile."""
    for mutate in MUTATORS[program.grammar]:
        yield from mutate(program)
