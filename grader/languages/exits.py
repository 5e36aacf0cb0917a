"""Telling an exit status that a program chose from one by which its runtime reports a crash."""

import re
from pathlib import Path

from grader.languages.commands import Program
from grader.languages.failures import describe_exception
from grader.sandbox.command import RunResult

# What each runtime writes as it gives up, by the source's extension. C and C++ end with a signal.
_CRASH_REPORTS = {
    ".c": None,
    ".cpp": None,
    ".py": rb'Traceback \(most recent call last\):|^  File ".*", line \d|Fatal Python error',
    ".java": rb'Exception in thread "main"|^Exception: java\.|^Error: Could not (?:find|create)'
    rb"|^Error: Main method|^Error: LinkageError|^Error: Unable to initialize",
    ".kt": rb'Exception in thread "main"|^Exception: java\.|^Error: ',
    ".cs": rb"^Unhandled [Ee]xception|FATAL UNHANDLED EXCEPTION",
    ".js": rb"^Node\.js v\d|--trace-uncaught|^ *\^+\n+\w*Error\b",
    ".pas": rb"Runtime error \d+ at \$|An unhandled exception occurred at \$",
    ".rs": rb"thread 'main'.{0,30} panicked at|^Error: \w+ \{ ",
    ".go": rb"^goroutine \d+ .*\[|^fatal error: ",
}
_DID_NOT_START = b"error while loading shared libraries"
_SHELL_S_SIGNALS = 128  # A shell reports a signal as this plus its number.


def chose_its_status(program: Program, run_result: RunResult) -> bool:
    """Tell whether a run ended by a call such as exit(1), and not by a limit or an error."""
    status, language = run_result.exit_code, program.language
    if status is None or run_result.stopped or _DID_NOT_START in run_result.stderr:
        return False
    if language.starts_processes and status > _SHELL_S_SIGNALS:
        return False
    if (suffix := Path(language.source).suffix) in _CRASH_REPORTS:
        report = _CRASH_REPORTS[suffix]
        return not (report and re.search(report, run_result.stderr, re.MULTILINE))
    # Of a language that we do not know, anything on stderr may be a crash.
    return not (
        describe_exception(program, run_result) if language.exception else run_result.stderr
    )
