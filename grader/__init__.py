"""Grade programming submissions in a rootless sandbox.

The names in `__all__` are the public API (docs/api.md). Every submodule is private.
"""

from typing import TYPE_CHECKING

from grader._version import __version__
from grader.model.errors import AmbiguousProjectError, GraderError, InputError, JudgeError
from grader.model.explanation import Advice, AdviceKind, Counterexample, Explanation, Repair
from grader.model.limits import Allowance, RunLimits
from grader.model.messages import Message
from grader.model.progress import Progress
from grader.model.results import CaseResult, GroupResult, Result, Verdict

if TYPE_CHECKING:
    from grader.app.judge import judge, judge_many

__all__ = [
    "Advice",
    "AdviceKind",
    "Allowance",
    "AmbiguousProjectError",
    "CaseResult",
    "Counterexample",
    "Explanation",
    "GraderError",
    "GroupResult",
    "InputError",
    "JudgeError",
    "Message",
    "Progress",
    "Repair",
    "Result",
    "RunLimits",
    "Verdict",
    "__version__",
    "judge",
    "judge_many",
]


def __getattr__(name: str) -> object:
    """Load the judge on first use, so that `grader --help` starts quickly."""
    if name not in ("judge", "judge_many"):
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    from grader.app import judge as module

    return getattr(module, name)
