"""From a failing submission to the smallest repair that can be found."""

import time

from msgspec import structs

from grader.explaining.data import ExplanationData
from grader.judging.evaluation import evaluate
from grader.judging.rules.enforcing import held_to_the_rules
from grader.languages.submission import Submission
from grader.model.explanation import Explanation, Repair
from grader.model.messages import msg
from grader.model.results import Result, Verdict
from grader.repairing.changes import changed_lines, lines_of


def repair(
    data: ExplanationData,
    submission: Submission,
    result: Result,
    explanation: Explanation,
    budget_s: float,
) -> Explanation:
    """Return the explanation with `repair` or `why_no_repair` set, if the result falls short.

    Not for the pool's threads.
    """
    if not result.is_explainable or data.problem.task.takes_answers:
        return explanation
    deadline, text = time.monotonic() + budget_s, submission.source.text
    lines = lines_of(text)
    for number in reversed(range(len(lines))):
        if time.monotonic() > deadline:
            break
        mended = "".join(lines[:number] + lines[number + 1 :])
        candidate = submission.with_text(mended)
        judged = held_to_the_rules(data.judge, candidate, evaluate(data.judge, candidate))
        if judged.verdict is Verdict.AC and not judged.is_explainable:
            found = Repair(source=mended, lines=changed_lines(text, mended))
            return structs.replace(explanation, repair=found)
    return structs.replace(explanation, why_no_repair=msg("No small repair was found."))
