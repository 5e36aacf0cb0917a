"""Why a program failed, in plain words."""

import re
import signal

from grader.languages.commands import Program
from grader.languages.own_names import place_of_error
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.patterns import lazy_pattern
from grader.sandbox.command import RunResult, Stop

_LINE_CHARACTERS = 300
_ABOUT_MEMORY = lazy_pattern(r"(?i)memory|alloc|assertion .* failed|thread|temporarily unavailable")
# Java's heap limit is no refusal by the kernel, and the exit status is that of the main thread.
_JAVA_THREAD_DIED = lazy_pattern(r'Exception in thread "(?!main")')


def ran_out_of_memory(program: Program, run_result: RunResult) -> bool:
    """Tell whether a run went wrong because an allocation was refused. It did not if it went on,
    and was then ended by an exception about something else."""
    report = _find(program.language.out_of_memory, run_result, last=True)
    if not run_result.failed:  # No runtime ended it, so its stderr is what it chose to print.
        return run_result.allocation_refused or bool(report and _JAVA_THREAD_DIED.match(report[0]))
    exception = _find(program.language.exception, run_result, last=True)
    if report and not (exception and _start_of(exception) >= report.end()):
        return True
    if exception and not _ABOUT_MEMORY.search(" ".join(filter(None, exception.groups()))):
        return False
    return run_result.allocation_refused


def describe_exception(program: Program, run_result: RunResult) -> Message:
    """Describe the uncaught exception in stderr, with its line, or return an empty message."""
    exception = _find(program.language.exception, run_result)
    if not exception:
        return NO_MESSAGE
    text = ": ".join(filter(None, exception.groups())) or exception[0]
    if program.project_names:
        if not (place := place_of_error(_short_lines(run_result), program.project_names)):
            return msg("{exception}", exception=text)
        file, number = place
        return msg("{exception} ({file}, line {line})", exception=text, file=file, line=number)
    line = _find(program.language.exception_line, run_result)
    if line and line.groups():
        return msg("{exception} (line {line})", exception=text, line=line[1])
    return msg("{exception}", exception=text)


def describe_crash(program: Program, run_result: RunResult) -> Message:
    if run_result.stopped is Stop.TASKS:
        return msg("it started too many threads or processes")
    if exception := describe_exception(program, run_result):
        return exception
    match run_result.signal:
        case None if program.language.source.endswith(".c"):
            return msg(
                "it ended with exit status {status}, not 0. Declare int main, not void main, "
                "and return 0",
                status=run_result.exit_code,
            )
        case None:
            return msg("it ended with exit status {status}, not 0", status=run_result.exit_code)
        case signal.SIGSEGV | signal.SIGBUS:
            return msg(
                "segmentation fault: it used memory that is not its own, as with an index out of "
                "range or a null pointer"
            )
        case signal.SIGFPE:
            return msg("arithmetic error, such as an integer division by zero")
        case signal.SIGABRT:
            return msg("it aborted, as after a failed check or a write past an array's end")
        case signal.SIGILL | signal.SIGTRAP:
            return msg("illegal instruction, as when a function ends without returning its value")
        case signal.SIGSYS:
            return msg("it made a system call that is not allowed")
    return msg("it was ended by signal {number}", number=run_result.signal)


def _start_of(exception: re.Match[str]) -> int:
    """Return where its first group starts, since the pattern may skip all that comes before."""
    return min((start for start, _ in exception.regs[1:] if start >= 0), default=exception.start())


def _find(pattern: str, run_result: RunResult, *, last: bool = False) -> re.Match[str] | None:
    """Return the first or the last match in stderr."""
    if not pattern or not run_result.stderr:
        return None
    found = re.finditer(pattern, _short_lines(run_result), re.MULTILINE)
    return next(reversed([*found]) if last else found, None)


def _short_lines(run_result: RunResult) -> str:
    """Return stderr with its lines cut, which keeps a pattern quick on whatever a program wrote."""
    lines = run_result.stderr.decode(errors="replace").split("\n")
    return "\n".join(line[:_LINE_CHARACTERS] for line in lines)
