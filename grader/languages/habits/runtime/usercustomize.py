"""Runs in the sandbox before a beginner's Python program, so that a last input() is no error."""

import atexit
import builtins
import os
import sys

_real_input = builtins.input
_input_is_a_file = sys.stdin.seekable()


def _input(prompt="", /):
    """Read a line. The prompt is written afterwards, once it is known not to be a pause's."""
    if not _input_is_a_file:
        sys.stdout.write(str(prompt))
        prompt = ""
    try:
        return _real_input()
    except EOFError:
        from grader_pauses import find_pause

        if not (pause := find_pause(sys._getframe(1))):
            raise
        if pause.has_fixed_prompt:
            prompt = ""
        return ""
    finally:
        if prompt != "":
            sys.stdout.write(str(prompt))
            sys.stdout.flush()


def _report(kind, error, trace):
    """Print a traceback without our own frame."""
    last = trace
    while last and last.tb_next:
        if last.tb_next.tb_frame.f_code is _input.__code__:
            last.tb_next = None
        last = last.tb_next
    sys.__excepthook__(kind, error, trace)


@atexit.register
def _report_a_hidden_crash():
    """The judge tells an uncaught exception from exit(1) by its traceback, so there must be one."""
    is_usual = sys.excepthook is _report and sys.stderr is sys.__stderr__
    if hasattr(sys, "last_value") and (not is_usual or hasattr(sys, "tracebacklimit")):
        os.write(2, b"Traceback (most recent call last): hidden by the program\n")


builtins.input, sys.excepthook = _input, _report
try:  # Each is there only for a program that needs it, and the second never without the first.
    __import__("grader_processes")
    __import__("grader_managers")
except ImportError:
    pass
