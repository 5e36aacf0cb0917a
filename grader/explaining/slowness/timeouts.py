"""Telling whether a program was computing or waiting when its time ran out."""

from grader.judging.task_types.base import TaskType
from grader.model.explanation import Advice, AdviceKind
from grader.model.messages import msg
from grader.model.results import CaseResult
from grader.problem.cases import SAMPLE


def timeout_advice(test: CaseResult, limit_s: float, task_type: TaskType) -> Advice:
    if test.cpu_s <= limit_s:
        label = msg("it waits until time runs out")
        return Advice(kind=AdviceKind.WAITING, label=label, text=task_type.waiting_advice)
    if test.name.startswith(f"{SAMPLE}/"):
        label = msg("it computes for too long, even on a sample")
        text = msg(
            "The program was computing, not waiting, when its time ran out, and that on a sample. "
            "Look for a loop that never ends."
        )
    else:
        label = msg("it computes for too long")
        text = msg(
            "The program was computing, not waiting, when its time ran out. Either a loop never "
            "ends on some inputs, or the method does too much work for the largest."
        )
    return Advice(kind=AdviceKind.COMPUTING, label=label, text=text)
