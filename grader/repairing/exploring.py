"""The search for variants that pass every case: one patch, then more on those that did better."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from grader.model.results import Verdict
from grader.repairing.proposing import EVIDENT, Proposer
from grader.repairing.trials import Trials
from grader.repairing.variants import Variant, VariantStanding, standing_of

_FIRST_BATCH, _LARGEST_BATCH = 6, 200
_BATCH_SHARE = 0.08  # Batches grow until one takes so much of the time.
_LEAST_TURN = 60  # The cost of starting on a variant, counted in candidates.
_MOST_GAUGED = 10  # of a batch: those that are tried on more cases, to see if they did better
_GAUGE_CASES = 24
_MOST_ALIKE = 2  # Variants that behave alike are mostly the same change.
_NEARER = 0.05
_OF_THE_BEST = 0.3  # A smaller share of the greatest gain in a batch is not followed.


@dataclass
class _Lead:
    """A variant that is worth patching further."""

    variant: Variant
    standing: VariantStanding
    proposals: Iterator[Variant]
    progress: float = 0  # From 0, as the student's own program, to 1.
    tried: int = 0


class Explorer:
    """Shares the time between leads, by how promising each is and how much it has had."""

    def __init__(
        self, trials: Trials, proposers: Mapping[str, Proposer], most_steps: int, deadline: float
    ) -> None:
        self.deadline = deadline  # It may be brought forward.
        self._trials, self._proposers, self._most_steps = trials, proposers, most_steps
        self._leads: list[_Lead] = []
        self._least_s = math.inf  # The time of the quickest batch.
        self._seen: set[int] = set()
        self._behaviours: Counter[object] = Counter()
        self._batch, self._batch_s = _FIRST_BATCH, _BATCH_SHARE * (deadline - time.monotonic())

    @property
    def has_leads(self) -> bool:
        return bool(self._leads)

    def follow(self, variant: Variant, standing: VariantStanding, progress: float = 0) -> None:
        """Take a variant as a lead."""
        self._seen.add(hash((variant.file, variant.text)))
        if len(variant.steps) < self._most_steps:
            proposals = self._proposers[variant.file].variants(variant, standing, self.deadline)
            self._leads.append(_Lead(variant, standing, proposals, progress))

    def follow_anew(self, variant: Variant) -> None:
        """Take as a lead a variant that passed, and then failed a case that has been added."""
        order = [*reversed(range(len(self._trials.cases)))]
        [screening] = self._trials.screen(variant.file, [variant.text], self.deadline, order)
        self.follow(variant, standing_of(screening, order, self._trials), 0.5)

    def batches(self, is_wanted: Callable[[Variant], bool]) -> Iterator[list[Variant]]:
        """Yield those of each batch that pass, until the time or the candidates run out."""
        while self._leads and time.monotonic() < self.deadline:
            lead = self._next_lead()
            size = min(self._batch, 2 * lead.tried + _LEAST_TURN)
            batch = [*islice(filter(is_wanted, filter(self._is_new, lead.proposals)), size)]
            lead.tried += size
            if len(batch) < size:
                self._leads.remove(lead)
            order, started = lead.standing.order(len(self._trials.cases)), time.monotonic()
            texts = [each.text for each in batch]
            # A patch may mend either of two failures. A timeout is too dear to see twice.
            twice = lead.standing.failed[1:] and lead.standing.verdict is not Verdict.TLE
            file, failures = lead.variant.file, 2 if twice else 1
            screenings = self._trials.sift(file, texts, self.deadline, order, failures)
            self._resize(len(batch), time.monotonic() - started)
            pairs = [*zip(batch, screenings, strict=True)]
            yield [variant for variant, screening in pairs if screening.passes]
            if time.monotonic() < self.deadline and len(lead.variant.steps) + 1 < self._most_steps:
                failing = ((v, s) for v, s in pairs if s.verdicts and not all(s.passed))
                self._follow_better(
                    lead, [(v, standing_of(s, order, self._trials)) for v, s in failing]
                )

    def _is_new(self, variant: Variant) -> bool:
        mark = hash((variant.file, variant.text))
        is_new = mark not in self._seen
        self._seen.add(mark)
        return is_new

    def _next_lead(self) -> _Lead:
        ranked = sorted(self._leads, key=lambda lead: (-lead.progress, lead.variant.cost))

        def wait(rank: int) -> float:
            lead = ranked[rank]
            # The student's own program always keeps its share: its patches are the smallest.
            handicap = (1.3 - lead.progress) * (1 + rank) if lead.variant.steps else 0.6
            return (lead.tried + _LEAST_TURN) * handicap

        return ranked[min(range(len(ranked)), key=wait)]

    def _resize(self, count: int, seconds: float) -> None:
        """Grow the batches until one takes its share of the time, or well over its fixed cost."""
        self._least_s = min(self._least_s, seconds) if count else self._least_s
        wanted_s = max(self._batch_s, 2 * self._least_s)
        if seconds < wanted_s:
            self._batch = min(max(self._batch, 5 * count), _LARGEST_BATCH)
        elif seconds > 2 * wanted_s:
            self._batch = max(count // 2, _FIRST_BATCH)

    def _follow_better(self, lead: _Lead, tried: list[tuple[Variant, VariantStanding]]) -> None:
        """Try on more cases those that did better on the first, and follow those that still do."""
        before = lead.standing
        hopeful = [
            (variant, standing)
            for variant, standing in tried
            if standing.verdict is not Verdict.TLE or before.verdict is Verdict.TLE
            if _gain_at_first(before, standing, variant) > 0
        ]
        hopeful.sort(key=lambda pair: (-len(pair[1].passed), -pair[1].nearness, pair[0].cost))
        chosen = [pair for pair in hopeful if self._is_unusual(lead, pair[1])][:_MOST_GAUGED]
        order = before.order(len(self._trials.cases))[:_GAUGE_CASES]
        # One that fails the first case is only nearer, and more cases would not show that.
        passing = [variant for variant, standing in chosen if standing.passed]
        failures = 3 if before.verdict is Verdict.TLE else len(order)
        screenings = self._trials.screen(
            lead.variant.file, [each.text for each in passing], self.deadline, order, failures
        )
        gauged = {
            v.text: standing_of(s, order, self._trials)
            for v, s in zip(passing, screenings, strict=True)
        }
        better = []
        for variant, first in chosen:
            if standing := gauged.get(variant.text):
                missed = len({*order} - before.passed)
                gain = (len(standing.passed) - (len(order) - missed)) / max(missed, 1)
                gain = max(gain, 0.2) if variant.cost < EVIDENT and gain >= 0 else gain
                standing = standing if standing.failed else first
            else:
                gain, standing = _gain_at_first(before, first, variant), _like(before, first)
            better.append((gain, variant, standing))
        best = max([0, *(gain for gain, _, _ in better)])
        for gain, variant, standing in better:
            if gain > best * _OF_THE_BEST:
                self.follow(variant, standing, lead.progress + (1 - lead.progress) * min(gain, 0.9))

    def _is_unusual(self, lead: _Lead, standing: VariantStanding) -> bool:
        behaviour = (lead.variant.text, standing.failed, standing.verdict, standing.output)
        self._behaviours[behaviour] += 1
        return self._behaviours[behaviour] <= _MOST_ALIKE + len(standing.passed)


def _gain_at_first(before: VariantStanding, after: VariantStanding, variant: Variant) -> float:
    """Measure the progress on the first case that was failed, from 0 to 1."""
    if after.passed or not before.compiles:
        return 0.8
    gain = (after.nearness - before.nearness) / max(1 - before.nearness, _NEARER)
    if variant.cost < EVIDENT and gain >= 0 and (gain or not after.nearness):
        return max(gain, 0.2)  # Such as one of two misspelt names.
    return 0.5 * gain if after.nearness > before.nearness + _NEARER else 0


def _like(before: VariantStanding, first: VariantStanding) -> VariantStanding:
    """Guess that a variant which still fails the first case does as before on the others."""
    return VariantStanding(
        passed=before.passed,
        failed=before.failed or first.failed,
        verdict=first.verdict,
        output=first.output,
        nearness=first.nearness,
    )
