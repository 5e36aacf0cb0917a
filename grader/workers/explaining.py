"""Explaining and repairing failures, with what each problem's explanations share."""

import threading
import time
from collections.abc import Callable

from msgspec import structs

from grader.context import Context
from grader.explaining.data import ExplanationData
from grader.explaining.explain import explain
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.submission import Submission
from grader.model.errors import describe_failure
from grader.model.explanation import Explanation
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.model.results import Result, Verdict
from grader.repairing.diff_lines import diff_of
from grader.repairing.search import repair, repairable_grammar
from grader.storage.text import tidied
from grader.workers.options import ExplainOptions

# Shares of the budget, where a repair is wanted too. What explaining leaves goes to the repair.
# Measuring growth takes seconds, and a slow method seldom has a small repair.
_FOR_EXPLAINING, _FOR_EXPLAINING_A_TLE = 0.3, 0.8


class Explainer:
    """Not for the pool's threads. Several others may share one. `listener` returns whom to warn."""

    def __init__(self, context: Context, listener: Callable[[], Progress]) -> None:
        self._context, self._listener, self._lock = context, listener, threading.Lock()
        self._data: dict[str, ExplanationData] = {}  # by problem

    def explain(
        self,
        snapshot: ProblemSnapshot,
        submission: Submission,
        result: Result,
        options: ExplainOptions,
        cores: int | None,
    ) -> Explanation:
        data, budget_s = self._data_for(snapshot, options), options.budget_s
        if not options.repair:
            return explain(data, submission, result, budget_s, cores)
        is_slow = result.verdict_of_tests is Verdict.TLE
        share = _FOR_EXPLAINING_A_TLE if is_slow else _FOR_EXPLAINING
        share_s = budget_s * (share if repairable_grammar(data, submission) else 1)
        started = time.monotonic()
        found = explain(data, submission, result, share_s, cores)
        # Builds use none of the budget, so explaining may have taken more than its share.
        spent_s = min(time.monotonic() - started, share_s)
        try:
            return _with_diff(
                repair(data, submission, result, found, budget_s - spent_s), submission
            )
        except Exception as error:  # The explanation still holds.
            cause = msg("No repair could be looked for: {cause}", cause=describe_failure(error))
            self._listener().warn(msg("{path}: {cause}", path=result.path, cause=cause))
            return structs.replace(found, why_no_repair=msg("No repair could be looked for."))

    def _data_for(self, snapshot: ProblemSnapshot, options: ExplainOptions) -> ExplanationData:
        name = snapshot.problem.name
        classmates = options.classmates.get(name, ())
        with self._lock:
            data = self._data.get(name)
            if not data or data.judge.snapshot is not snapshot or data.classmates != classmates:
                data = self._data[name] = ExplanationData(self._context, snapshot, classmates)
            return data


def _with_diff(found: Explanation, submission: Submission) -> Explanation:
    if not (mended := found.repair):
        return found
    before = submission.texts[mended.file] if mended.file else next(iter(submission.texts.values()))
    diff = diff_of(before, tidied(mended.source))
    return structs.replace(found, repair=structs.replace(mended, diff=diff))
