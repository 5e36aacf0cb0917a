"""Deciding the verdict of a run. Nothing here does any input or output."""

import signal

from grader.model.limits import KIB, MIB, RunLimits
from grader.model.messages import Message, msg
from grader.model.results import Verdict
from grader.sandbox.command import RunResult, Stop

# A run goes on to this much of the limit, and is repeated if it ends between the two.
BORDERLINE = 1.15


def verdict_for(
    run_result: RunResult, limits: RunLimits, output_mib: int, *, wrong: bool, refused_memory: bool
) -> Verdict:
    """Give a run its verdict. `wrong` is of its output, `refused_memory` of a failed allocation."""
    if run_result.stopped in (Stop.CPU, Stop.WALL) or run_result.cpu_s > limits.time_s:
        return Verdict.TLE
    if run_result.stopped is Stop.MEMORY or run_result.memory_kib > limits.memory_mib * KIB:
        return Verdict.MLE
    # With exit status 0 too: Java and Python end that way when it was a thread that died.
    if refused_memory and (run_result.failed or wrong):
        return Verdict.MLE
    if run_result.output_bytes > output_mib * MIB or _filled_scratch(run_result):
        return Verdict.OLE
    if run_result.failed:
        return Verdict.RTE
    return Verdict.WA if wrong else Verdict.AC


def deserves_another_run(run_result: RunResult, limits: RunLimits) -> bool:
    if run_result.stopped is not None:
        return False
    if run_result.paused_s:  # A program that reads the clock or sets an alarm may have been misled.
        return True
    # A SIGKILL that was not ours may have come from a machine short of memory.
    return limits.time_s < run_result.cpu_s <= limits.time_s * BORDERLINE or (
        run_result.signal == signal.SIGKILL
    )


def needs_a_new_start(run_result: RunResult, verdict: Verdict, limits: RunLimits) -> bool:
    """Tell whether a run that was to be a fork may have ended otherwise than a plain one would.

    A fork's figures are exact only to within those of its zygote. And had it been faulty, its
    runtime would have crashed or hung.
    """
    if not run_result.zygote_kib:  # It was no fork, perhaps since what we add to one failed.
        return verdict is not Verdict.AC
    if verdict in (Verdict.TLE, Verdict.MLE):
        return True
    return run_result.stopped is None and (
        run_result.signal is not None
        or run_result.cpu_s + run_result.zygote_cpu_s > limits.time_s
        or run_result.memory_kib + run_result.zygote_kib > limits.memory_mib * KIB
    )


def was_left_waiting(run_result: RunResult, limits: RunLimits) -> bool:
    return run_result.stopped is Stop.WALL and run_result.cpu_s <= limits.time_s


def _filled_scratch(run_result: RunResult) -> bool:
    was_killed = run_result.stopped is Stop.SCRATCH or run_result.signal == signal.SIGXFSZ
    return was_killed or run_result.scratch_full


def describe_limit(
    verdict: Verdict, run_result: RunResult, limits: RunLimits, output_mib: int
) -> Message:
    if verdict is Verdict.TLE and was_left_waiting(run_result, limits):
        return msg("it was still waiting or sleeping when its time ran out")
    if verdict is Verdict.TLE:
        return msg("it used more than {limit} s of processor time", limit=limits.time_s)
    if verdict is Verdict.MLE and run_result.memory_kib > limits.memory_mib * KIB:
        return msg(
            "it used more than {limit} MiB of memory, in its data or in deep recursion",
            limit=limits.memory_mib,
        )
    if verdict is Verdict.MLE:
        return msg("it asked for more memory than fits in {limit} MiB", limit=limits.memory_mib)
    if _filled_scratch(run_result):
        return msg("it wrote too much to files")
    return msg("it printed more than {limit} MiB", limit=output_mib)
