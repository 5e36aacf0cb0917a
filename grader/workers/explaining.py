"""Explaining and repairing failures, with what each problem's explanations share."""

import threading
import time

from msgspec import structs

from grader.context import Context
from grader.explaining.data import ExplanationData
from grader.explaining.explain import explain
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.submission import Submission
from grader.model.errors import describe_failure
from grader.model.explanation import Explanation
from grader.model.messages import msg
from grader.model.results import Result
from grader.repairing.diff_lines import diff_of
from grader.repairing.search import repair
from grader.storage.text import tidied
from grader.workers.options import ExplainOptions

_FOR_EXPLAINING = 0.3  # of the budget, where a repair is wanted too


class Explainer:
    """Not for the pool's threads. Several others may share one."""

    def __init__(self, context: Context) -> None:
        self._context, self._lock = context, threading.Lock()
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
        started = time.monotonic()
        found = explain(data, submission, result, budget_s * _FOR_EXPLAINING, cores)
        # Builds use none of the budget, so explaining may have taken more than its share.
        spent_s = min(time.monotonic() - started, budget_s * _FOR_EXPLAINING)
        try:
            found = repair(data, submission, result, found, budget_s - spent_s)
        except Exception as error:  # The explanation still holds.
            cause = msg("No repair could be looked for: {cause}", cause=describe_failure(error))
            self._context.progress.warn(msg("{path}: {cause}", path=result.path, cause=cause))
            return structs.replace(found, why_no_repair=cause)
        if not (mended := found.repair):
            return found
        before = (
            submission.texts[mended.file] if mended.file else next(iter(submission.texts.values()))
        )
        return structs.replace(
            found, repair=structs.replace(mended, diff=diff_of(before, tidied(mended.source)))
        )

    def _data_for(self, snapshot: ProblemSnapshot, options: ExplainOptions) -> ExplanationData:
        name = snapshot.problem.name
        classmates = options.classmates.get(name, ())
        with self._lock:
            data = self._data.get(name)
            if not data or data.judge.snapshot is not snapshot or data.classmates != classmates:
                data = self._data[name] = ExplanationData(self._context, snapshot, classmates)
            return data
