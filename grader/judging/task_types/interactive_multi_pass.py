"""Problems in which the program talks with the interactor in each of several passes."""

from functools import partial

from msgspec import structs

from grader.judging.task_types.base import RunOutcome, RunRequest
from grader.judging.task_types.interactive import Interactive, converse
from grader.judging.task_types.multi_pass import in_passes
from grader.model.messages import msg
from grader.sandbox.box import Sandbox


class InteractiveMultiPass(Interactive):
    traits = structs.replace(
        Interactive.traits,
        name="interactive multi-pass",
        has_passes=True,
        label=msg("an interactive multi-pass problem"),
        remark=msg("This problem is interactive. The program is run more than once on each test."),
    )

    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        return in_passes(box, request, partial(converse, box, request))


TASK_TYPE = InteractiveMultiPass()
