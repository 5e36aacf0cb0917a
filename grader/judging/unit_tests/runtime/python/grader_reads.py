"""Forgiving a pause in a student's function: an input() whose result is thrown away.

It goes through whatever `input` is when it is called, so the teacher's mocks work as they would.
"""

import ast
import builtins
import sys
from importlib.machinery import PathFinder

_NAME = "__grader_read__"
_REAL_INPUT = builtins.input
# What a test's input raises when it has no more: a file, a mock, a list, and pytest's capture.
_NO_MORE = (EOFError, StopIteration, IndexError, OSError)


def with_pauses_forgiven(tree):
    """Return a file's statements, in which each input() that may be a pause goes through _read."""
    for node in ast.walk(tree):
        call = node.value if isinstance(node, (ast.Expr, ast.Assign)) else None
        is_read = isinstance(call, ast.Call) and getattr(call.func, "id", "") == "input"
        # The module is there only if the exercise allows beginners' habits.
        if is_read and not call.keywords and PathFinder.find_spec("grader_pauses"):
            call.args.insert(0, call.func)
            call.func = ast.copy_location(ast.Name(_NAME, ast.Load()), call.func)
    return tree.body


def _read(read, *prompt):
    """Read a line. The prompt is written afterwards, once it is known not to be a pause's."""
    owed = prompt if read is _REAL_INPUT and len(prompt) == 1 else ()
    try:
        return read() if owed else read(*prompt)
    except _NO_MORE:
        from grader_pauses import find_pause

        if not (pause := find_pause(sys._getframe(1))):
            raise
        if pause.has_fixed_prompt:
            owed = ()
        return ""
    finally:
        if owed:
            sys.stdout.write(str(owed[0]))


setattr(builtins, _NAME, _read)
