"""Runs in the sandbox. Tells whether an input() that met the end of the input was only a pause."""

import ast
import collections
import functools
import itertools
import os

Pause = collections.namedtuple("Pause", "has_fixed_prompt")

_PROGRAM = os.path.dirname(os.path.dirname(__file__))
_RUNNERS = (f"{_PROGRAM}/grader_", f"{_PROGRAM}/grader-")  # Ours, which call a student's function.
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp)
_forgiven = set()


def find_pause(frame):
    """Return the pause that this frame is in, or None if the program is to get its EOFError."""
    frames = []
    while frame:
        file = frame.f_code.co_filename
        if file.startswith(_PROGRAM) and not file.startswith(_RUNNERS):
            frames.append(frame)
        frame = frame.f_back
    places = [(each.f_code.co_filename, each.f_lineno) for each in frames]
    calls = tuple(
        (each.f_code, each.f_lineno, _end_of_call(each) or each.f_lasti) for each in frames
    )
    # One that comes again is in a loop, which must end. A test's next call has another outer frame.
    if not places or (calls := (frames[-1], *calls)) in _forgiven:
        return None
    try:
        trees = {path: _parsed(path) for path, _ in places}
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None
    call = _read_thrown_away(trees[places[0][0]], places[0][1], _end_of_call(frames[0]))
    if not call or _counts_on_the_error([(trees[path], line) for path, line in places]):
        return None
    _forgiven.add(calls)
    return Pause(all(isinstance(argument, ast.Constant) for argument in call.args))


def _end_of_call(frame):
    """Return the line and column where the frame's call ends, or None before Python 3.11."""
    if not hasattr(frame.f_code, "co_positions"):
        return None
    positions = itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None)
    _, line, _, column = next(positions)
    return None if column is None else (line, column)


@functools.cache
def _parsed(path):
    with open(path, "rb") as file:
        return ast.parse(file.read())


def _holds(node, line):
    return hasattr(node, "end_lineno") and node.lineno <= line <= node.end_lineno


def _names_in(node):
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]


def _read_thrown_away(tree, line, end):
    """Return the input() with this end, or else the line's last, if nothing uses what it reads."""
    nodes = [node for node in ast.walk(tree) if _holds(node, line)]
    calls = [n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") == "input"]
    calls = [call for call in calls if end in (None, (call.end_lineno, call.end_col_offset))]
    if not calls:
        return None
    call = max(calls, key=lambda each: (each.lineno, each.col_offset))
    used = {
        each.id
        for each in ast.walk(tree)
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)
    }
    for node in nodes:
        if isinstance(node, ast.Expr) and node.value is call:
            return call
        if isinstance(node, ast.Assign) and node.value is call:
            is_unused = all(isinstance(t, ast.Name) and t.id not in used for t in node.targets)
            return call if is_unused else None
    return None


def _counts_on_the_error(places):
    """Tell whether a handler names EOFError, or catches everything where that may end a loop or
    test for more input. One that catches everything around a whole program does neither."""
    catches_all = repeats_or_probes = False
    for tree, line in places:
        for node in ast.walk(tree):
            if not _holds(node, line):
                continue
            repeats_or_probes |= isinstance(node, _LOOPS)
            for caught in _caught_by(node, line):
                if caught == "EOFError":
                    return True
                if caught in ("Exception", "BaseException"):
                    catches_all = True
                    repeats_or_probes |= (tree, line) == places[0] and _holds(node.body[0], line)
    return catches_all and repeats_or_probes


def _caught_by(node, line):
    """List the names of the exceptions that a try, or a `with suppress`, catches on this line."""
    if not (isinstance(node, (ast.Try, ast.With)) and any(_holds(n, line) for n in node.body)):
        return []
    if isinstance(node, ast.With):
        return [name for item in node.items for name in _names_in(item)]
    kinds = [handler.type for handler in node.handlers]
    return [name for kind in kinds for name in (_names_in(kind) if kind else ["BaseException"])]
