"""Filling in the limits that a problem leaves open, and saying what was assumed."""

import math
import os
from typing import TYPE_CHECKING

from msgspec import structs

from grader.context import Context
from grader.judging.snapshot import ProblemSnapshot
from grader.judging.task_types import TASK_TYPES
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.problem.assumptions import with_option
from grader.problem.package import Problem, has_accepted_solution
from grader.problem.reading import reader_of

if TYPE_CHECKING:
    from grader.judging.limits.search import DerivedLimit

_ROOM_FOR_OUTPUT = 2  # times the longest answer


def may_derive_time_limit(problem: Problem) -> bool:
    return _lacks_a_time_limit(problem) and has_accepted_solution(problem)


def _lacks_a_time_limit(problem: Problem) -> bool:
    return "time_limit" in problem.unstated and not problem.task.takes_answers


def with_final_limits(context: Context, snapshot: ProblemSnapshot) -> ProblemSnapshot:
    """Return the snapshot with the limits in force, and with its problem's `assumptions`."""
    problem, suite = snapshot.problem, snapshot.suite
    assumed = reader_of(problem).assumptions(problem, snapshot.data, suite)
    if "output" in problem.unstated:
        answers = (p for case in suite.cases for p in (case.answer, *dict(case.writes).values()))
        longest = max(map(os.path.getsize, answers))
        output = max(problem.limits.output, math.ceil(_ROOM_FOR_OUTPUT * longest / MIB))
        problem = structs.replace(problem, limits=structs.replace(problem.limits, output=output))
    if _lacks_a_time_limit(problem):
        problem, why = _with_time_limit(context, structs.replace(snapshot, problem=problem))
        assumed += why
    assumed += TASK_TYPES[problem.task.name].assumptions(problem)
    return structs.replace(snapshot, problem=structs.replace(problem, assumptions=tuple(assumed)))


def _with_time_limit(context: Context, snapshot: ProblemSnapshot) -> tuple[Problem, list[Message]]:
    problem = snapshot.problem
    if may_derive_time_limit(problem):
        from grader.judging.limits.derived import derive_time_limit

        derived = derive_time_limit(context, snapshot)
        if derived.failed:
            context.progress.warn(
                msg(
                    "The time limit leaves out these, which are not accepted here: {names}",
                    names=", ".join(derived.failed),
                )
            )
        if derived.slowest:
            limits = structs.replace(problem.limits, time_limit=derived.limit_s)
            problem = structs.replace(problem, limits=limits, time_limit_basis=derived.basis)
            return problem, _how_derived(derived)
    limit = problem.limits.time_limit
    if problem.format.has_settings:
        context.progress.warn(
            msg(
                "{path} gives no time_limit, so config.yaml's {limit} s applies.",
                path=problem.yaml.path,
                limit=limit,
            )
        )
    why = msg("The time limit, {limit} s, is config.yaml's.", limit=limit)
    return problem, [with_option(why, "--time-limit")]


def _how_derived(derived: "DerivedLimit") -> list[Message]:
    if derived.lowered_for:
        how = msg(
            "The time limit, {limit} s, lies between {name}'s {seconds} s and the time of {slow}, "
            "which must not pass.",
            slow=derived.lowered_for,
            limit=derived.limit_s,
            name=derived.slowest,
            seconds=derived.seconds,
        )
    else:
        how = msg(
            "The time limit, {limit} s, is {factor} times {name}'s {seconds} s, rounded up.",
            factor=derived.factor,
            limit=derived.limit_s,
            name=derived.slowest,
            seconds=derived.seconds,
        )
    told = [how]
    if derived.need_pypy:
        told.append(
            msg(
                "The time limit leaves out these, which seem meant for PyPy: {names}",
                names=", ".join(derived.need_pypy),
            )
        )
    if derived.pass_anyway:
        too_fast = msg(
            "These are meant to be too slow, but on this machine no fair limit stops them: "
            "{names}.",
            names=", ".join(derived.pass_anyway),
        )
        told.append(with_option(too_fast, "--time-limit"))
    return told
