"""Runs a Python program, counts the turns of its loops, and reports them as loop_reports.py
describes. The counters are added as the student's files are compiled, by whichever loader."""

import ast
import builtins
import collections
import os
import runpy
import sys
import time
import types

FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
TICK_S = 0.04
WATCHED_TURNS = 300
MOST_VALUES = 20000  # in all the states of one watch
MOST_FRAMES = 2000
SCALARS = (int, float, complex, bool, str, bytes, range, type(None))
CONTAINERS = (list, tuple, set, frozenset, collections.deque)
STATELESS_MODULES = ("builtins", "sys", "math", "bisect", "_bisect", "heapq", "_heapq", "string")
GENERATORS = 0x20 | 0x80 | 0x200  # The flags of code that can be suspended.
real_compile = builtins.compile
report = os.dup(2)
loops = []


class Loop:
    def __init__(self, file, node):
        self.slot, self.file, self.line = len(loops), file, node.lineno
        self.is_while = isinstance(node, ast.While)  # A `for` has an iterator that we cannot see.
        self.entries = self.turns = self.old_entries = self.old_turns = 0
        self.watch = None

    def say(self, event):
        say(event, self.slot, self.entries, self.turns, self.line, self.file)


def say(event, *values):
    os.write(report, " ".join([f"@{event}", *map(str, values)]).encode(errors="replace") + b"\n")


def is_students(file):
    own = isinstance(file, str) and file.startswith(FOLDER + "/")
    return own and not file[len(FOLDER) + 1 :].startswith(("grader_", "grader-"))


class Watch:
    """Looks for a turn of one loop at which all variables are as at an earlier turn."""

    def __init__(self):
        self.states, self.values = set(), 0

    def has_seen(self, frame):
        """Raise ValueError if the state is too large, or holds what cannot be compared."""
        scopes = []
        while frame:
            if is_students(frame.f_code.co_filename):
                if frame.f_code.co_flags & GENERATORS:
                    raise ValueError
                scopes += [frame.f_locals, frame.f_globals]
            frame = frame.f_back
        seen = {}
        state = tuple(
            (name, self.frozen(value, seen))
            for scope in scopes
            for name, value in scope.items()
            if not name.startswith("__")
        )
        if state in self.states:
            return True
        self.states.add(state)
        if len(self.states) > WATCHED_TURNS:
            raise ValueError
        return False

    def frozen(self, value, seen):
        kind = type(value)
        self.values += 1
        if self.values > MOST_VALUES:
            raise ValueError
        if kind in SCALARS:
            return kind, value
        if id(value) in seen:
            return seen[id(value)][0]
        seen[id(value)] = len(seen), value
        return kind, tuple(self.frozen(each, seen) for each in parts_of(value))


def parts_of(value):
    kind = type(value)
    if kind in CONTAINERS:
        return value
    if kind in (dict, collections.defaultdict, collections.Counter, collections.OrderedDict):
        return [*value, *value.values()]
    if kind is types.FunctionType and is_students(value.__code__.co_filename):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [id(value.__code__), value.__defaults__, value.__kwdefaults__, vars(value), *cells]
    if kind is types.ModuleType and value.__name__ in STATELESS_MODULES:
        return [value.__name__]
    if kind is types.BuiltinFunctionType and value.__module__ in STATELESS_MODULES:
        return [value.__name__]
    if kind is types.BuiltinFunctionType and value.__self__ in (sys.stdin, sys.stdout):
        return [value.__name__]
    if kind is type and value in CONTAINERS:
        return [value.__name__]
    raise ValueError


class Clock:
    ticks, next_look, next_tick = 0, 0.0, time.process_time() + TICK_S


def check_clock(now=time.monotonic):
    if now() < Clock.next_look:
        return
    Clock.next_look = now() + TICK_S / 4  # The processor's clock is slower to read.
    if time.process_time() >= Clock.next_tick:
        tick()
        Clock.next_tick = time.process_time() + TICK_S


def tick():
    Clock.ticks += 1
    for loop in loops:
        if loop.turns == loop.old_turns:
            continue
        loop.say("loop")
        if loop.is_while and loop.entries == loop.old_entries and Clock.ticks in (2, 4, 8):
            loop.watch = Watch()
        loop.old_entries, loop.old_turns = loop.entries, loop.turns
    frame, places = sys._getframe(), []
    while frame and len(places) < MOST_FRAMES:
        if is_students(frame.f_code.co_filename):
            places.append((frame.f_lineno, frame.f_code.co_filename, frame.f_code.co_name))
        frame = frame.f_back
    for (line, file, _), count in collections.Counter(places).most_common(1):
        if count > 1:
            say("calls", 0, 0, count, line, file)
    say("tick")


def enter(slot):
    loop = loops[slot]
    loop.entries += 1
    loop.watch = None


def turn(slot):
    loop = loops[slot]
    loop.turns += 1
    if loop.watch:
        try:
            if loop.watch.has_seen(sys._getframe(1)):
                loop.say("repeats")
                os._exit(0)
        except (ValueError, RecursionError):
            loop.watch = None
    check_clock()


class Counting(ast.NodeTransformer):
    def __init__(self, file):
        self.file = file

    def call(self, name, node, *arguments):
        function = ast.Name(f"_grader_{name}", ast.Load())
        call = ast.Call(function, [ast.Constant(each) for each in arguments], [])
        return ast.copy_location(ast.Expr(call), node)

    def visit_While(self, node):
        self.generic_visit(node)
        loops.append(loop := Loop(self.file, node))
        node.body.insert(0, self.call("turn", node, loop.slot))
        return [self.call("enter", node, loop.slot), node]

    visit_For = visit_While

    def visit_FunctionDef(self, node):
        self.generic_visit(node)
        node.body.insert(0, self.call("check_clock", node))
        return node


def counting_compile(source, filename, mode, flags=0, *rest, **named):
    if mode == "exec" and is_students(filename) and not flags & ast.PyCF_ONLY_AST:
        tree = source if isinstance(source, ast.AST) else ast.parse(source, filename)
        source = ast.fix_missing_locations(Counting(filename).visit(tree))
    return real_compile(source, filename, mode, flags, *rest, **named)


def main():
    # Endless printing must neither end the run nor bury the report.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    builtins._grader_enter, builtins._grader_turn = enter, turn
    builtins._grader_check_clock, builtins.compile = check_clock, counting_compile
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    runpy.run_path(sys.argv[0], run_name="__main__")


main()
