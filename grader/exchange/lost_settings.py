"""Notes on the settings of ours that no other judge has."""

from collections.abc import Iterator

from grader.model.messages import Message, msg
from grader.problem.package import Problem


def lost_settings(problem: Problem) -> Iterator[Message]:
    if problem.rules:
        yield msg("Other judges do not check its rules.")
    if problem.flags:
        yield msg("Other judges compile with their own flags, and not with its flags.")
    if problem.conduct.ignores_exit_status:
        yield msg("Other judges fail an exit status that is not 0, as 'void main' may give.")
    if problem.conduct.is_unbuffered:
        yield msg("Other judges ignore 'unbuffered', so programs must flush their output there.")
    if problem.conduct.allows_habits:
        yield msg(
            "Other judges do not forgive beginners' habits, such as a last pause, conio.h or "
            "clearing the screen."
        )
