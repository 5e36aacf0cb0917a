"""Explaining and repairing failures, with what each problem's explanations share."""

import threading

from grader.context import Context
from grader.explaining.data import ExplanationData
from grader.explaining.explain import explain
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.submission import Submission
from grader.model.explanation import Explanation
from grader.model.results import Result
from grader.workers.options import ExplainOptions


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
        data = self._data_for(snapshot, options)
        return explain(data, submission, result, options.budget_s, cores)

    def _data_for(self, snapshot: ProblemSnapshot, options: ExplainOptions) -> ExplanationData:
        name = snapshot.problem.name
        classmates = options.classmates.get(name, ())
        with self._lock:
            data = self._data.get(name)
            if not data or data.judge.snapshot is not snapshot or data.classmates != classmates:
                data = self._data[name] = ExplanationData(self._context, snapshot, classmates)
            return data
