"""Loads a student's program as a module, and runs one snippet in it. See ../base.py."""

import ast
import builtins
import linecache
import os
import sys
import traceback
import types
from importlib.machinery import SourceFileLoader

from grader_top_level import TopLevel

SNIPPET = "<test>"
FOLDER = os.path.dirname(__file__)
READS_AT_THE_END = 100  # A program that goes on reading so often is in a loop that has no end.
top_level = TopLevel(FOLDER, READS_AT_THE_END)


def load(path):
    name = os.path.splitext(os.path.basename(path))[0]
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    module.__package__ = os.path.dirname(path)[len(FOLDER) + 1 :].replace("/", ".")
    with open(path, "rb") as file:
        top_level.run(module, file.read(), path)
    return module


def load_program(snippet, own_files):
    """Return the program's names. The teacher's modules are imported as usual."""
    usual = SourceFileLoader.exec_module

    def exec_module(loader, module):
        if loader.path not in own_files:
            return usual(loader, module)
        top_level.run(module, loader.get_data(loader.path), loader.path)

    SourceFileLoader.exec_module = exec_module
    namespace = vars(load(sys.argv[0]))
    add_from_other_files(namespace, snippet, own_files)
    SourceFileLoader.exec_module = usual
    return namespace


def names_defined_in(path):
    try:
        with open(path, "rb") as file:
            body = ast.parse(file.read()).body
    except (SyntaxError, ValueError):
        return set()
    return {each.name for each in body if hasattr(each, "name")}


def module_at(path):
    loaded = (each for each in [*sys.modules.values()] if getattr(each, "__file__", "") == path)
    return next(loaded, None) or load(path)


def add_from_other_files(namespace, snippet, own_files):
    """Load the student's modules that the snippet imports. Bring in each function or class that it
    lacks, if just one file has it."""
    used = set()
    for node in ast.walk(snippet):
        if isinstance(node, ast.Name):
            used.add(node.id)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for name in [node.module] if hasattr(node, "module") else [e.name for e in node.names]:
                if (path := os.path.join(sys.path[0], f"{name}.py")) in own_files:
                    module_at(path)
    lacking, owners = used - set(namespace) - set(vars(builtins)), {}
    for folder, _, files in os.walk(FOLDER) if lacking else ():
        for path in (os.path.join(folder, file) for file in files if file.endswith(".py")):
            if path != sys.argv[0] and not path.startswith(
                (f"{FOLDER}/grader_", f"{FOLDER}/grader-")
            ):
                for name in lacking & names_defined_in(path):
                    owners.setdefault(name, []).append(path)
    for name, paths in sorted(owners.items()):
        if len(paths) == 1:
            namespace[name] = getattr(module_at(paths[0]), name)


def report(error):
    """Print a traceback that holds only the student's lines and the snippet's."""
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [
        each for each in told.stack if not each.filename.startswith(f"{FOLDER}/grader_")
    ]
    sys.__stderr__.write("".join(told.format()))


def main():
    # Each test is a fork of this process, from here on.
    os.close(os.open(sys.argv[1], os.O_RDONLY))
    if "random" in sys.modules:  # Each would otherwise draw the same numbers.
        sys.modules["random"].seed()
    with open(".grader-job", encoding="utf-8") as file:
        mark, code = file.readline().split()[0], file.read()
    os.remove(".grader-job")
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    sys.path.append(FOLDER)  # Relative imports start from there.
    with open(f"{FOLDER}/grader_own_files", encoding="utf-8", errors="surrogateescape") as file:
        own_files = {f"{FOLDER}/{name}" for name in file.read().split("\n")}
    top_level.install()
    text, spare = sys.stdin, os.dup(0)
    out, write = sys.stdout, os.write

    def say(sign):
        for stream in (sys.stdout, out):
            if not getattr(stream, "closed", True):
                stream.flush()
        write(1, (mark + sign).encode())

    snippet = ast.parse(code, SNIPPET)
    namespace = load_program(snippet, own_files)
    os.dup2(spare, 0)  # `with open(0)` closes it.
    text.seek(0)
    linecache.cache[SNIPPET] = (len(code), None, code.splitlines(keepends=True), SNIPPET)
    say("<")
    exec(compile(snippet, SNIPPET, "exec"), namespace)
    say(">")


try:
    main()
except SystemExit:
    raise
except BaseException as error:
    for each in top_level.with_cause(error):
        report(each)
    sys.exit(1)
