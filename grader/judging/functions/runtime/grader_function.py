"""Calls a student's Python function, in the sandbox. ../wire.py has the protocol."""

import _ast as ast  # The module ast would take a third of a short run to import.
import builtins
import os
import sys
from importlib.machinery import SourceFileLoader

from grader_top_level import TopLevel

ENTRY = sys.argv[1]
FOLDER = os.path.dirname(os.path.dirname(__file__))
MAX_DEPTH = 64
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
READERS = {"input", "raw_input", "stdin", "fileinput"}
CONTAINERS = {list: "l", tuple: "t", set: "e", frozenset: "e"}
top_level = TopLevel(FOLDER)


def decoded(data):
    at = 0

    def take():
        nonlocal at
        end = data.index(b" ", at)
        tag, text, at = chr(data[at]), data[at + 1 : end], end + 1
        if tag == "s":
            at += int(text)
            return data[end + 1 : at].decode()
        if tag == "d":
            return {take(): take() for _ in range(int(text))}
        if tag in "lte":
            return {"l": list, "t": tuple, "e": set}[tag]([take() for _ in range(int(text))])
        return {"n": lambda _: None, "b": b"1".__eq__, "i": int, "f": float}[tag](text)

    return take()


def encoded(value, depth=0):
    kind = type(value)
    if kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
        return encoded(value.item(), depth + 1)
    if value is None:
        return b"n "
    if kind is bool:
        return b"b%d " % value
    if issubclass(kind, int):
        return b"i%s " % int.__repr__(value).encode()
    if issubclass(kind, float):
        return b"f%s " % float.__repr__(value).encode()
    if issubclass(kind, str):
        data = str.encode(value, errors="replace")
        return b"s%d %s" % (len(data), data)
    if issubclass(kind, dict) and depth < MAX_DEPTH:
        pairs = [encoded(k, depth + 1) + encoded(v, depth + 1) for k, v in dict.items(value)]
        return b"d%d %s" % (len(pairs), b"".join(pairs))
    for container, tag in CONTAINERS.items():
        if issubclass(kind, container) and depth < MAX_DEPTH:
            items = [encoded(item, depth + 1) for item in container.__iter__(value)]
            return b"%s%d %s" % (tag.encode(), len(items), b"".join(items))
    return b"x" + encoded(f"{kind.__name__} object")[1:]


def children(node):
    for value in vars(node).values():
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, ast.AST):
                yield each


def walk(node):
    nodes = [node]
    for each in nodes:
        nodes.extend(children(each))
    return nodes


def uses(node, *, is_run):
    """Yield the names that some code calls, and any of READERS. With `is_run`, leave out the
    functions that it only defines."""
    if is_run and isinstance(node, (*DEFINITIONS, ast.Lambda)):
        return
    named = node.func if isinstance(node, ast.Call) else node
    name = getattr(named, "id", None) or getattr(named, "attr", None)
    if name and (named is not node or name == "stdin"):
        yield name
    for child in children(node):
        yield from uses(child, is_run=is_run)


def callers(functions, names):
    """Return these names, and those of the functions that call them, however indirectly."""
    calls = {name: set(uses(each, is_run=False)) for name, each in functions.items()}
    while more := {each for each in calls if calls[each] & names} - names:
        names = names | more
    return names


def free_names(function):
    """Return the global names that a function mentions."""
    nodes = walk(function)
    names = [each for each in nodes if isinstance(each, ast.Name)]
    local = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    local |= {each.arg for each in nodes if isinstance(each, ast.arg)}
    declared = {name for each in nodes if isinstance(each, ast.Global) for name in each.names}
    return {each.id for each in names} - local | declared


def changed_names(code):
    """Yield the names that some code assigns, or whose items or methods it may change."""
    for node in walk(code):
        if isinstance(node, ast.Attribute) or isinstance(getattr(node, "ctx", None), ast.Store):
            while isinstance(node, (ast.Attribute, ast.Subscript)):
                node = node.value
            yield getattr(node, "id", None)


def kept_statements(tree, name):
    """Leave out the top-level code that reads, prints, or tries the function out. The rest may
    set up what the function needs, as does code that calls it to fill a table that it reads."""
    functions = {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}
    readers, testers = callers(functions, READERS), callers(functions, {name})
    needed = {name}
    while more := {n for f in needed & {*functions} for n in free_names(functions[f])} - needed:
        needed |= more
    imports = [each for each in walk(tree) if isinstance(each, ast.alias)]
    data = needed - {name, *functions, *dir(builtins), *(e.asname or e.name for e in imports)}
    fillers = {
        key
        for key in functions.keys() - needed
        if data & free_names(functions[key]) & {*changed_names(functions[key])}
    }
    for statement in tree.body:
        calls = set(uses(statement, is_run=True))
        defines_it = any(getattr(each, "name", None) == name for each in walk(statement))
        called = getattr(getattr(statement, "value", None), "func", None)
        only_prints = isinstance(statement, ast.Expr) and getattr(called, "id", "") == "print"
        is_a_test = calls & testers and not (calls & fillers or data & {*changed_names(statement)})
        if defines_it or not (only_prints or calls & readers or is_a_test):
            yield statement


def load_without_tests(name):
    """Make every import of a student's file run only what is kept of it, past any error."""
    usual = SourceFileLoader.exec_module

    def exec_module(loader, module):
        if not is_students(loader.path):
            return usual(loader, module)
        text = loader.get_data(loader.path)
        top_level.run(module, text, loader.path, lambda tree: kept_statements(tree, name))

    SourceFileLoader.exec_module = exec_module


def is_students(path):
    return path.startswith(f"{FOLDER}/") and not path.startswith(f"{FOLDER}/grader-")


def modules(name):
    """Yield the main file's module, and then those of the other files that mention the name."""
    yield loaded(ENTRY, os.path.dirname(ENTRY))
    sys.path.append(FOLDER)
    for folder, _, files in sorted(os.walk(FOLDER)):
        for path in sorted(os.path.join(folder, each) for each in files if each.endswith(".py")):
            with open(path, "rb") as file:
                if is_students(path) and name.encode() in file.read():
                    sys.path.append(folder)
                    yield loaded(path, FOLDER)


def loaded(path, top):
    """Return a file's module. It is loaded by its path, as its name may be a library's."""
    for module in list(sys.modules.values()):
        if getattr(module, "__dict__", {}).get("__file__") == path:
            return module
    name = os.path.relpath(path, top)[:-3].replace("/", ".")
    module = type(sys)(name)
    module.__file__, module.__package__ = path, name.rpartition(".")[0]
    sys.modules.setdefault(name, module)
    SourceFileLoader(name, path).exec_module(module)
    return module


def find(name):
    """Return the function, or else None and the names of the others."""
    others = []
    for module in modules(name):
        if callable(function := vars(module).get(name)):
            return function, []
        own = {
            k: v for k, v in vars(module).items() if getattr(v, "__module__", 0) == module.__name__
        }
        for each in own.values():
            if isinstance(each, type) and callable(getattr(each, name, None)):
                return getattr(each(), name), []
        others += [key for key, each in own.items() if callable(each)]
    return None, others


def wrong_count(function, count):
    """Return how many parameters the function has, if it cannot take so many arguments."""
    if type(function) is type(walk) and function.__code__.co_argcount == count:
        return None  # As is usual, and inspect is slow to import.
    import inspect

    try:
        signature = inspect.signature(function, follow_wrapped=False)
        signature.bind(*range(count))
    except TypeError:
        return len(signature.parameters)
    except ValueError:  # A built-in function may not say.
        pass
    return None


def raised(error):
    """Print the student's part of the traceback, and report the last place in it."""
    import traceback

    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_students(f.filename)]
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(type(error), error)]
    os.write(2, "".join(lines).replace(f"{FOLDER}/", "").encode(errors="replace"))
    file, line = (frames[-1].filename[len(FOLDER) + 1 :], frames[-1].lineno) if frames else ("", 0)
    return ["raised", [each.__name__ for each in type(error).__mro__], str(error), file, line]


def outcome(name, only_looks, arguments, watched):
    load_without_tests(name)
    try:
        function, others = find(name)
        if function is None:
            return ["missing", others, repr(top_level.error) if top_level.error else ""]
        if only_looks:
            count = wrong_count(function, len(arguments))
            return ["ready"] if count is None else ["count", count]
        return ["returned", function(*arguments), [arguments[place] for place in watched]]
    except Exception as error:
        return [raised(each) for each in top_level.with_cause(error)][-1]


def main():
    os.close(os.open(ENTRY, os.O_RDONLY))  # Each test is a fork of this process, from here on.
    if "random" in sys.modules:  # Each would otherwise draw the same numbers.
        sys.modules["random"].seed()
    token, *request = decoded(sys.stdin.buffer.read())
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    top_level.install()
    output, printed, leave = open(os.dup(1), "wb"), sys.stdout, os._exit  # noqa: SIM115
    own = os.path.dirname(__file__)
    sys.path = [os.path.dirname(ENTRY) if each == own else each for each in sys.path]
    sys.argv = [ENTRY]
    report = encoded(outcome(*request))
    if not printed.closed:
        printed.flush()
    output.write(token.encode() + report + token.encode())
    output.flush()
    leave(0)  # Threads and exit handlers are no part of the call.


if __name__ == "__main__":
    main()
