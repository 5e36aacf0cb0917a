"""The patches to try on a variant, the likeliest first."""

import heapq
import time
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice, pairwise, takewhile
from operator import attrgetter

from msgspec import structs

from grader.explaining.data import ExplanationData
from grader.judging.syntax_trees import parse_in_sandbox
from grader.repairing.changes import lines_of
from grader.repairing.edits import Patch, apply_edits
from grader.repairing.experience import Experience
from grader.repairing.keys import key_of_patch
from grader.repairing.localising import LineWeights
from grader.repairing.mutations.catalogue import mutations_of
from grader.repairing.mutations.expressions import other_constants
from grader.repairing.mutations.formats import format_patches
from grader.repairing.mutations.program import ParsedProgram
from grader.repairing.mutations.syntax_errors import syntax_patches
from grader.repairing.trials import Trials
from grader.repairing.variants import Variant, VariantStanding

EVIDENT = 0.5  # A cheaper patch mends a mistake that the text or the output shows.
_MOST_PATCHES = 20_000  # from one source
_SHARE_OF_TIME = 0.15  # of what is left, for one source
_MOST_EXAMPLES = 12
_FOR_EACH_LINE = 0.1
_IF_IT_WORKED = 0.6
_COST = attrgetter("cost")


class Proposer:
    """Proposes variants of one file of a submission."""

    def __init__(
        self,
        data: ExplanationData,
        grammar: str,
        trials: Trials,
        experience: Experience,
        weights: LineWeights,
        compile_log: str,
    ) -> None:
        self._context, self._grammar, self._trials = data.context, grammar, trials
        self._experience, self._weights, self._compile_log = experience, weights, compile_log

    def variants(
        self, of: Variant, standing: VariantStanding, deadline: float
    ) -> Iterator[Variant]:
        """Yield the variants that are one patch away. Nothing is done until the first is wanted."""
        for patch in self._patches(of.text, standing, deadline):
            yield Variant(
                file=of.file,
                text=apply_edits(of.text, patch.edits),
                cost=patch.cost,
                steps=(*of.steps, self._key(of.text, patch)),
                is_borrowed=of.is_borrowed or patch.is_borrowed,
            )

    def _patches(self, text: str, standing: VariantStanding, deadline: float) -> Iterable[Patch]:
        if not standing.compiles:
            return sorted(syntax_patches(text, self._compile_log, self._grammar), key=_COST)
        [root] = self._context.pool.submit(
            lambda box: parse_in_sandbox(box, self._context, [text], self._grammar)
        ).result()
        if not root:
            return []
        program, trials = ParsedProgram(root, self._grammar), self._trials
        places = dict.fromkeys([*standing.failed[:1], *range(len(trials.cases))])
        examples = [trials.example(place) for place in islice(places, _MOST_EXAMPLES)]
        sources = (
            format_patches(program, examples, standing.output),
            mutations_of(program),
            other_constants(program, self._experience.numbers),
        )
        own = chain.from_iterable(_bounded(each, deadline) for each in sources)
        # Aligning is slow, and its patches come nearly in order, so they are taken as needed.
        aligned = self._weighed(text, self._experience.donors.patches(root))
        return heapq.merge(sorted(self._weighed(text, own), key=_COST), aligned, key=_COST)

    def _weighed(self, text: str, patches: Iterable[Patch]) -> Iterator[Patch]:
        """Adjust each cost by the patch's place, its size, and its past."""
        starts, weights = [0, *accumulate(map(len, lines_of(text)))][:-1], self._weights.of(text)
        successes = self._experience.successes
        for patch in filter(_is_sound, patches):
            lines = {bisect_right(starts, edit.start) - 1 for edit in patch.edits}
            cost = patch.cost
            if cost >= EVIDENT and weights:
                more = len(lines) - 1 + sum(edit.text.count("\n") for edit in patch.edits)
                cost = cost * min(weights[line] for line in lines) + _FOR_EACH_LINE * more
                if successes and self._key(text, patch) in successes:
                    cost *= _IF_IT_WORKED
                cost = max(cost, EVIDENT)
            yield structs.replace(patch, cost=cost)

    def _key(self, text: str, patch: Patch) -> str:
        return key_of_patch(text, patch.edits, is_python=self._grammar == "python")


def _bounded(patches: Iterator[Patch], deadline: float) -> Iterator[Patch]:
    now = time.monotonic()
    until = now + _SHARE_OF_TIME * (deadline - now)
    return takewhile(lambda _: time.monotonic() < until, islice(patches, _MOST_PATCHES))


def _is_sound(patch: Patch) -> bool:
    """Tell whether it has edits, and none overlap."""
    edits = sorted(patch.edits)
    return bool(edits) and all(one.end <= other.start for one, other in pairwise(edits))
