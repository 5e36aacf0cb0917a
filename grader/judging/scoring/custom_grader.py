"""A legacy package's own grader, which turns a group's results into its verdict and score."""

from collections.abc import Sequence
from functools import partial

from grader.context import Context
from grader.judging.scoring.tree import CustomGrader, GroupGrade
from grader.model.errors import JudgeError
from grader.model.limits import Limits
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.model.results import Verdict
from grader.problem.groups import Branch, Suite
from grader.problem.package import Problem
from grader.programs.jury import JuryProgram, read_jury_program
from grader.programs.reading import Languages
from grader.programs.running import BuiltPrograms, JuryProgramError, build_programs, produce
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file

_REPLY = lazy_pattern(rb"\s*(AC|WA|TLE|RTE|MLE|OLE)\s+(-?\d{1,18}\.?\d*(?:[eE][+-]?\d\d?)?)\s*")
_REPLY_BYTES = 200
_FOUR_VERDICTS = {Verdict.MLE: Verdict.RTE, Verdict.OLE: Verdict.RTE}
_FIRST = (-1,)  # The result is waiting for it.


def read_grader(problem: Problem, suite: Suite, languages: Languages) -> JuryProgram | None:
    found = [each.grader for each in suite.tree.walk() if each.grader] if suite.tree else []
    return read_jury_program(problem, found[0], languages) if found else None


def build_grader(context: Context, tool: JuryProgram, limits: Limits) -> CustomGrader:
    built = build_programs(context, [tool], limits)
    return lambda branch, parts: context.pool.submit(
        partial(_ask, built, tool, branch, parts), _FIRST
    ).result()


def _ask(
    built: BuiltPrograms,
    tool: JuryProgram,
    branch: Branch,
    parts: Sequence[GroupGrade],
    box: Sandbox,
) -> GroupGrade:
    lines = (
        f"{_FOUR_VERDICTS.get(part.verdict, part.verdict)} {float(part.score)}\n" for part in parts
    )
    with anonymous_file() as output:
        try:
            produce(built, box, tool, branch.flags, map(str.encode, lines), output)
        except JuryProgramError as error:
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
    return GroupGrade(Verdict(found[1].decode()), float(found[2]))
