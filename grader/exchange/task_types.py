"""What each outside format needs to know of a problem's task type. No other export module asks."""

from grader.exchange.parts import cannot_hold
from grader.judging.task_types.batch import Batch
from grader.judging.task_types.interactive import Interactive
from grader.judging.task_types.interactive_multi_pass import InteractiveMultiPass
from grader.judging.task_types.multi_pass import MultiPass
from grader.judging.task_types.submit_answer import SubmitAnswer
from grader.model.messages import verbatim
from grader.problem.package import Problem

_IN_EVERY_VERSION = (Batch.traits, Interactive.traits)
_IN_2025_09 = (
    *_IN_EVERY_VERSION,
    MultiPass.traits,
    InteractiveMultiPass.traits,
    SubmitAnswer.traits,
)


def require_standard_type(problem: Problem, format_name: str) -> None:
    """Refuse a type that other judges do not know."""
    if problem.task not in (_IN_2025_09 if format_name == "icpc" else _IN_EVERY_VERSION):
        raise cannot_hold(format_name, problem.task.label or verbatim(f"type: {problem.task.name}"))


def current_type(problem: Problem, *, scoring: bool) -> str | list[str]:
    """Return `type` in version 2025-09: one word if possible, as DOMjudge cannot read a list."""
    if problem.task == Batch.traits:
        return "scoring" if scoring else "pass-fail"
    words = ["scoring", *problem.task.name.split()] if scoring else problem.task.name.split()
    return words if len(words) > 1 else words[0]


def legacy_validation(problem: Problem, *, gives_scores: bool) -> str:
    """Return the legacy `validation` of a problem with an output validator."""
    word = "custom" if problem.task == Batch.traits else "custom interactive"
    return word + (" score" if gives_scores else "")


def validator_is_a_checker(problem: Problem) -> bool:
    """Tell whether the validator checks a finished output. DOMjudge passes flags to no other."""
    return problem.task != Interactive.traits


def require_boca_type(problem: Problem) -> None:
    """Refuse any problem but a batch one, which is all that BOCA judges."""
    if problem.task != Batch.traits:
        raise cannot_hold("boca", problem.task.label)
