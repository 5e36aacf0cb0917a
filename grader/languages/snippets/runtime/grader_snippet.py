"""Loads a student's program as a module, and runs one snippet in it. See ../base.py."""

import ast
import builtins
import io
import linecache
import os
import sys
import traceback
import types

SNIPPET = "<test>"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign)
READS_AT_THE_END = 100  # A program that goes on reading so often is in a loop that has no end.


class OutOfInput(BaseException):
    pass


class Input(io.FileIO):
    """The standard input, which notes that it is read while the student's code is loaded."""

    is_loading, reads, empty_reads = True, 0, 0

    def readinto(self, buffer):
        return self._noted(super().readinto(buffer))

    def readall(self):
        return self._noted(super().readall())

    def _noted(self, got):
        self.reads += 1
        self.empty_reads += 0 if got else 1
        if self.is_loading and self.empty_reads > READS_AT_THE_END:
            leave_the_statement(sys._getframe())
        return got


def leave_the_statement(frame):
    """Raise OutOfInput, and again within any bare `except:` that catches it."""

    def trace(_frame, event, _argument):
        if event == "line":
            raise OutOfInput
        return trace

    while frame:
        file = frame.f_code.co_filename
        if file != __file__ and os.path.dirname(file) == sys.path[0]:
            frame.f_trace = trace
        frame = frame.f_back
    sys.settrace(lambda *_: None)
    raise OutOfInput


def load(path, stdin):
    """Run a file one statement at a time. Once a statement has failed after reading the input, it
    is taken for the student's own main program, and only definitions are run from there on."""
    name = os.path.splitext(os.path.basename(path))[0]
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    with open(path, "rb") as file:
        tree = compile(file.read(), path, "exec", ast.PyCF_ONLY_AST)
    module.__doc__ = ast.get_docstring(tree, clean=False)
    future = [each for each in tree.body if getattr(each, "module", "") == "__future__"]
    is_main = False
    for statement in tree.body:
        if is_main and not isinstance(statement, DEFINITIONS + ASSIGNMENTS):
            continue
        stdin.empty_reads = 0
        try:
            exec(compile(ast.Module([*future, statement], []), path, "exec"), vars(module))
        except BaseException:
            sys.settrace(None)
            if not stdin.reads:
                raise
            is_main = True
    return module


def names_defined_in(path):
    try:
        with open(path, "rb") as file:
            body = ast.parse(file.read()).body
    except (SyntaxError, ValueError):
        return set()
    return {each.name for each in body if hasattr(each, "name")}


def module_at(path, stdin):
    loaded = (each for each in [*sys.modules.values()] if getattr(each, "__file__", "") == path)
    return next(loaded, None) or load(path, stdin)


def add_from_other_files(namespace, snippet, stdin):
    """Load the student's modules that the snippet imports. Bring in each function or class that it
    lacks, if just one file has it."""
    used = set()
    for node in ast.walk(snippet):
        if isinstance(node, ast.Name):
            used.add(node.id)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for name in [node.module] if hasattr(node, "module") else [e.name for e in node.names]:
                if os.path.isfile(path := os.path.join(sys.path[0], f"{name}.py")):
                    module_at(path, stdin)
    lacking, owners = used - set(namespace) - set(vars(builtins)), {}
    for folder, _, files in os.walk(os.path.dirname(__file__)) if lacking else ():
        for path in (os.path.join(folder, file) for file in files if file.endswith(".py")):
            if path not in (__file__, sys.argv[0]) and "grader-habits" not in path:
                for name in lacking & names_defined_in(path):
                    owners.setdefault(name, []).append(path)
    for name, paths in sorted(owners.items()):
        if len(paths) == 1:
            namespace[name] = getattr(module_at(paths[0], stdin), name)


def report(error):
    """Print a traceback that holds only the student's lines and the snippet's."""
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [each for each in told.stack if each.filename != __file__]
    sys.__stderr__.write("".join(told.format()))


def main():
    with open(".grader-job", encoding="utf-8") as file:
        mark, code = file.readline().split()[0], file.read()
    os.remove(".grader-job")
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    stdin = Input(0, closefd=False)
    sys.stdin = text = io.TextIOWrapper(io.BufferedReader(stdin), "utf-8", "surrogateescape")
    out, write = sys.stdout, os.write

    def say(sign):
        for stream in (sys.stdout, out):
            if not getattr(stream, "closed", True):
                stream.flush()
        write(1, (mark + sign).encode())

    snippet = ast.parse(code, SNIPPET)
    namespace = vars(load(sys.argv[0], stdin))
    add_from_other_files(namespace, snippet, stdin)
    stdin.is_loading = False
    if text.closed:  # By exit(), or by a `with`.
        sys.stdin = text = open(0, encoding="utf-8", errors="surrogateescape")  # noqa: SIM115
    text.seek(0)
    linecache.cache[SNIPPET] = (len(code), None, code.splitlines(keepends=True), SNIPPET)
    say("<")
    exec(compile(snippet, SNIPPET, "exec"), namespace)
    say(">")


sys.excepthook = lambda _type, error, _traceback: report(error)
main()
