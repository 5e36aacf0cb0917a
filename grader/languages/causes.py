"""Causes of a failure that its signal or exception would not tell: something that the sandbox
refused, or a function that lacks its `return`. The messages hold nothing from the run, so a
student may read them for a secret test."""

import re
import signal

from grader.languages.commands import Program
from grader.languages.failures import describe_exception
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.patterns import lazy_pattern
from grader.model.results import Verdict
from grader.sandbox.command import RefusedCall, RunResult

_REFUSALS = {
    RefusedCall.PROCESS: msg(
        "it tried to start another process (fork, popen, subprocess or multiprocessing), which the "
        "sandbox refuses"
    ),
    RefusedCall.COMMAND: msg("it also called system(), whose commands the sandbox refuses to run"),
    RefusedCall.THREADS: msg(
        "it tried to have over 256 threads at once, which the sandbox refuses"
    ),
    RefusedCall.FAMILY: msg(
        "it tried to have over 64 processes at once, which the sandbox refuses"
    ),
    RefusedCall.NETWORK: msg("it tried to use the network (a socket), which the sandbox refuses"),
    RefusedCall.SHARING: msg(
        "it tried to make a named pipe, a memory file, or System V memory, semaphores or queues, "
        "which the sandbox refuses"
    ),
    RefusedCall.DESCRIPTORS: msg(
        "it tried to have over 128 files open at once, which the sandbox refuses"
    ),
    RefusedCall.CHDIR: msg(
        "it tried to enter a folder by a path in /tmp or /dev/shm, which the sandbox refuses on "
        "this machine. A relative path works"
    ),
    RefusedCall.OTHER: msg("it had made a system call that the sandbox refuses"),
    RefusedCall.FILE: msg(
        "it tried to open a file outside its working folder, which the sandbox refuses"
    ),
    RefusedCall.MISSING: msg(
        "it had tried to open a file that does not exist. The test comes on the standard input"
    ),
}
# Many programs meet these and go on unharmed, so they are only mentioned after the usual message.
_OFTEN_HARMLESS = (RefusedCall.COMMAND, RefusedCall.OTHER, RefusedCall.MISSING)
_LOSE_WORK = (RefusedCall.PROCESS, RefusedCall.FAMILY, RefusedCall.CHDIR)
_NULL_POINTER_SIGNALS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT)
_ABOUT_A_REFUSAL = lazy_pattern(
    r"(?i)temporarily unavailable|not permitted|not implemented|E(?:AGAIN|PERM|NOSYS|AI_)|socket"
    r"|resolution|host|urlopen|connect|run program|thread|child|spawn|fork|open files"
)
# Errors that only the sandbox gives to a program in it.
_ONLY_FROM_THE_SANDBOX = lazy_pattern(
    r"Operation not (?:permitted|supported)|Function not implemented|E(?:PERM|NOSYS)"
    r"|Read-only file system|not allowed to raise maximum"
)
_ABOUT_A_REFUSED_FILE = lazy_pattern(
    r"(?i)read-only file|permission denied|AccessDenied|cross-device"
    r"|(?=.*no ?such ?file).*[ '\"]/(?!tmp/|scratch/|dev/shm/)"
)
_NO_RETURN = lazy_pattern(r"^(\S.*?):(\d{1,9}):\d+: warning: (.*)\[-Wreturn-type\]$", re.MULTILINE)


def with_cause(
    message: Message, verdict: Verdict, program: Program, run_result: RunResult
) -> Message:
    """Add the likely cause to the message of a failed run, or put it in that message's place."""
    refusal = _refusal_behind(verdict, program, run_result)
    crashed = verdict is Verdict.RTE and run_result.signal in _NULL_POINTER_SIGNALS
    remark = _REFUSALS[refusal] if refusal else NO_MESSAGE
    if refusal and refusal not in _OFTEN_HARMLESS:
        if crashed:
            return msg("it crashed after {remark}", remark=remark)
    elif missing := _missing_return(verdict, program, run_result):
        message, remark = msg("it crashed") if crashed else message, missing
    return msg("{fault}; {remark}", fault=message, remark=remark) if remark else message


def _refusal_behind(
    verdict: Verdict, program: Program, run_result: RunResult
) -> RefusedCall | None:
    if verdict is not Verdict.RTE:
        # Work that was to be done in another process or folder is missing, or is waited for.
        lacks_work = run_result.refused in _LOSE_WORK
        return run_result.refused if lacks_work and verdict in (Verdict.WA, Verdict.TLE) else None
    if exception := describe_exception(program, run_result):
        # Runtimes try things for themselves and do without, so the exception must bear it out.
        said = f"{exception.arguments['exception']}"
        if run_result.file_refused and _ABOUT_A_REFUSED_FILE.search(said):
            return RefusedCall.FILE
        telling = run_result.refused not in (*_OFTEN_HARMLESS, RefusedCall.FILE)
        if run_result.refused and telling and _ABOUT_A_REFUSAL.search(said):
            return run_result.refused
        return RefusedCall.OTHER if _ONLY_FROM_THE_SANDBOX.search(said) else None
    return run_result.refused if run_result.signal in (None, *_NULL_POINTER_SIGNALS) else None


def _missing_return(verdict: Verdict, program: Program, run_result: RunResult) -> Message:
    """Name a C++ function that lacks its `return`. g++ takes its end to be unreachable, so the
    program runs on into the next code. In C the function returns, and no harm need come of it."""
    if program.language.source.endswith(".c"):
        return NO_MESSAGE
    warnings = [
        (f"{line} ({file})" if program.project_names else int(line), words)
        for file, line, words in _NO_RETURN.findall(program.log)
    ]
    if line := next((line for line, words in warnings if "no return statement" in words), None):
        return msg(
            "the function that ends on line {warned_line} lacks its return, which makes a C++ "
            "program crash, loop forever or go wrong. Return a value, or declare the function void",
            warned_line=line,
        )
    # Many right programs get the other warning, so it is not told of one that ran to its end.
    if verdict is Verdict.WA or run_result.exit_code is not None:
        return NO_MESSAGE
    if line := next((line for line, words in warnings if "control reaches end" in words), None):
        return msg(
            "the function that ends on line {warned_line} can reach its end without a return. If "
            "it does, that makes a C++ program crash or loop forever",
            warned_line=line,
        )
    return NO_MESSAGE
