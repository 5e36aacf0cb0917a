"""A legacy package's own grader, which turns a group's results into its verdict and score."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from grader.judging.grading import Grade, OwnGrader
from grader.model.errors import JudgeError
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.problem.groups import Branch, Suite
from grader.problem.package import Problem
from grader.sandbox.box import Sandbox
from grader.sandbox.pool import Pool
from grader.storage.files import anonymous_file
from grader.testdata.generation import Job
from grader.testdata.programs import Tool, read_tool
from grader.testdata.workshop import ToolError, Workshop, open_workshop, produce

_REPLY = re.compile(rb"\s*(AC|WA|TLE|RTE|MLE|OLE)\s+(-?\d{1,18}\.?\d*(?:[eE][+-]?\d\d?)?)\s*")
_REPLY_BYTES = 200
_FOUR_VERDICTS = {Verdict.MLE: Verdict.RTE, Verdict.OLE: Verdict.RTE}
_FIRST = (-1,)  # The result is waiting for it.


def open_grader(job: Job, suite: Suite) -> OwnGrader | None:
    tool = read_grader(job, suite)
    return build_grader(job.pool, job.cache, job.problem, tool) if tool else None


def read_grader(job: Job, suite: Suite) -> Tool | None:
    pending = [suite.tree] if suite.tree else []
    while pending:
        if (branch := pending.pop()).grader:
            return read_tool(job.problem, branch.grader, job.languages)
        pending += [child for child in branch.children if isinstance(child, Branch)]
    return None


def build_grader(pool: Pool, cache: Path, problem: Problem, tool: Tool) -> OwnGrader:
    workshop = open_workshop(pool, cache, [tool], problem.limits)
    return lambda branch, parts: pool.submit(
        partial(_ask, workshop, tool, branch, parts), _FIRST
    ).result()


def _ask(
    workshop: Workshop, tool: Tool, branch: Branch, parts: Sequence[Grade], box: Sandbox
) -> Grade:
    lines = (
        f"{_FOUR_VERDICTS.get(part.verdict, part.verdict)} {float(part.score)}\n" for part in parts
    )
    with anonymous_file() as output:
        try:
            produce(workshop, box, tool, branch.flags, map(str.encode, lines), output)
        except ToolError as error:
            raise JudgeError(error.message) from None
        output.seek(0)
        reply = output.read(_REPLY_BYTES)
    if not (found := _REPLY.fullmatch(reply)):
        raise JudgeError(
            msg(
                "{path} must print a verdict and a score, not '{found}'.",
                path=tool.source.path,
                found=reply.decode(errors="replace").strip(),
            )
        )
    return Grade(Verdict(found[1].decode()), float(found[2]))
