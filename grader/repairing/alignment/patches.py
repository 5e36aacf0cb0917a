"""Patches for a wrong program, from the programs that are known to be right (the donors).

    donors = Donors(roots, "python")
    for patch in donors.patches(parse(wrong, "python")):
        candidate = apply_edits(wrong, patch.edits)

The donors are compared with the program in rounds, the nearest first. The next round is worked out
only when the patches of the last have been taken.
"""

from collections.abc import Iterator, Sequence

from grader.repairing.alignment.candidates import Candidates
from grader.repairing.alignment.outline import ProgramOutline, overlap, structure
from grader.repairing.edits import Patch
from reference.syntax import SyntaxNode

_ROUNDS = (6000, 18_000)  # The work after which each ends, in statements compared.


class Donors:
    """The right programs of one problem, in one language. Make it once, and use it for all."""

    def __init__(self, roots: Sequence[SyntaxNode], grammar: str) -> None:
        self._grammar = grammar
        distinct = {root.source: root for root in roots}
        self._structures = {root: found for root in distinct.values() if (found := structure(root))}
        self._outlines: dict[SyntaxNode, ProgramOutline] = {}

    def patches(self, root: SyntaxNode) -> Iterator[Patch]:
        """Yield patches for a wrong program. Those of one round come in order of cost."""
        own = structure(root)
        if not own or not self._structures:
            return
        pending = sorted(self._structures, key=lambda donor: overlap(own, self._structures[donor]))
        candidates = Candidates(ProgramOutline(root, self._grammar))
        for limit in _ROUNDS:
            while pending and candidates.work < limit:
                candidates.compare(self._outline(pending.pop()))
            yield from candidates.take()

    def _outline(self, root: SyntaxNode) -> ProgramOutline:
        if root not in self._outlines:
            self._outlines[root] = ProgramOutline(root, self._grammar)
        return self._outlines[root]
