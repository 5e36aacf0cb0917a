"""Batch problems: the program reads a test on its standard input, and its output is checked."""

from msgspec import structs

from grader.judging.task_types.base import RunOutcome, RunRequest, TaskType
from grader.problem.package import TaskTraits
from grader.sandbox.box import Sandbox
from grader.sandbox.command import RunResult


class Batch(TaskType):
    traits = TaskTraits(name="batch", runs_plainly=True)
    can_queue = can_fork = True

    def start(self, box: Sandbox, request: RunRequest) -> None:
        keep = bool(request.case.writes)
        box.start(request.command, request.open_input(), request.output, keep=keep)

    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        run_result = box.finish(request.command)
        if run_result.signal and request.executable.shows(request.case):
            from grader.judging.unflushed import add_unflushed

            add_unflushed(box.partner, request)  # `box` may have begun the next test.
        return request.checked(box, *with_written_files(box, request, run_result))


def with_written_files(
    box: Sandbox, request: RunRequest, run_result: RunResult
) -> tuple[RunResult, dict[str, bytes]]:
    """Read the files that the test asks for. One that is too large fails the run."""
    if not request.case.writes:
        return run_result, {}
    limit = request.command.output_bytes
    written = box.read_written((name for name, _ in request.case.writes), limit + 1)
    if any(len(content) > limit for content in written.values()):
        run_result = structs.replace(run_result, scratch_full=True)
    return run_result, written


TASK_TYPE = Batch()
