"""Importing the teacher's tests from memory, and the student's modules as libraries."""

import ast
import builtins
import io
import os
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location

import grader_gradescope

_OWN_PREFIX = "_own_"  # For a student's module that has the name of one of Python's.
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_PATIENCE = 20  # So many reads at the top level mean a loop that catches everything.


class Importer:
    """The finder of both. Of the student's files, only those that the tests import, or that are
    named like no installed module, can be imported by anything but the student's own code."""

    def __init__(self, program, job, guard, rewrite):
        self.program, self.guard, self._rewrite = program, guard, rewrite
        self.tests = {name[: -len(".py")]: text for name, text in job["files"].items()}
        self.wanted = {name: os.path.join(program, path) for name, path in job["modules"].items()}
        self.missing = set()  # What the tests import, and the student does not define.
        self.loaded = {}  # The student's modules, by path.
        self.top_level = _TopLevel()
        self._roots = [*map(os.path.dirname, self.wanted.values()), program]
        self._roots += [path[: -len(name + ".py")] for name, path in self._in_packages()]

    def _in_packages(self):
        pairs = self.wanted.items()
        return [(n, path) for n, path in pairs if path.endswith("/" + n.replace(".", "/") + ".py")]

    def install(self):
        if any("gradescope_utils" in text for text in self.tests.values()):
            grader_gradescope.install()
        for name in (*self.wanted, *self.tests):
            sys.modules.pop(name, None)
        sys.meta_path.insert(0, self)
        sys.stdin = self.top_level
        builtins.__grader_top_level__ = self.top_level
        builtins.__grader_missing__ = self.missing.add
        builtins.__grader_compared__ = self.guard.compared
        names = {name.partition(".")[0] for root in self._roots for name in os.listdir(root)}
        if shadows := {n for n in names - {*self.wanted} if self._own(n) and _is_installed(n)}:
            self._prefer_own(shadows)

    def _prefer_own(self, shadows):
        usual = builtins.__import__

        def own_first(name, globals=None, locals=None, fromlist=(), level=0):
            is_student_s = str((globals or {}).get("__file__")).startswith(self.program)
            if is_student_s and not level and name.partition(".")[0] in shadows:
                name = _OWN_PREFIX + name
            return usual(name, globals, locals, fromlist, level)

        builtins.__import__ = own_first

    def find_spec(self, name, path=None, target=None):
        if name in self.tests:
            return ModuleSpec(name, self)
        if name in self.wanted:
            return self._spec(name, self.wanted[name])
        spec = None
        if name.startswith(_OWN_PREFIX) and not path:
            spec = self._own(name[len(_OWN_PREFIX) :])
        elif path and all(folder.startswith(self.program) for folder in path):
            spec = PathFinder.find_spec(name, path)
        elif path is None and not _is_installed(name):
            spec = self._own(name) or PathFinder.find_spec(name, self._roots)
        if spec and str(spec.origin).endswith(".py"):
            return self._spec(name, spec.origin)
        if spec or any(each.startswith(name + ".") for each in self.wanted):
            package = ModuleSpec(name, None, is_package=True)
            package.submodule_search_locations += (spec and spec.submodule_search_locations) or []
            return package
        return None

    def _own(self, name):
        spec = PathFinder.find_spec(name, self._roots) if name else None
        return spec if spec and str(spec.origin).endswith(".py") else None

    def _spec(self, name, path):
        return spec_from_file_location(name, path, loader=_StudentLoader(name, path, self))

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        """Run a file of tests."""
        name, text = module.__name__ + ".py", self.tests[module.__name__]
        module.__file__ = os.path.abspath(name)
        tree = _OneByOne(self.wanted).visit(ast.parse(text, name))
        self._rewrite(ast.fix_missing_locations(tree), text, name)
        tree = ast.fix_missing_locations(_Comparisons().visit(tree))
        exec(compile(tree, name, "exec", dont_inherit=True), vars(module))
        self.guard.remember_tests(module)


def _is_installed(name):
    return name in sys.builtin_module_names or PathFinder.find_spec(name) is not None


class _StudentLoader(SourceFileLoader):
    """Loads a file once, under however many names, and lets its top level be a script."""

    def __init__(self, name, path, modules):
        super().__init__(name, path)
        self._modules, self._is_alias = modules, False

    def create_module(self, spec):
        known = self._modules.loaded.get(self.path)
        self._is_alias = known is not None and known.__name__ != spec.name
        return known if self._is_alias else None

    def exec_module(self, module):
        if self._is_alias:
            return
        modules, text = self._modules, self.get_data(self.path)
        tree = ast.parse(text, self.path)
        tree.body = [*map(_forgiving, tree.body)]
        code = compile(ast.fix_missing_locations(tree), self.path, "exec", dont_inherit=True)
        modules.loaded[self.path] = module
        try:
            with modules.guard.importing():
                exec(code, vars(module))
        except BaseException:
            modules.loaded.pop(self.path, None)
            raise


def _forgiving(statement):
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    if is_text or isinstance(statement, _DEFINITIONS):
        return statement
    item = ast.withitem(ast.Name("__grader_top_level__", ast.Load()))
    return ast.copy_location(ast.With([item], [statement]), statement)


class _NoInput(BaseException):
    """It is no Exception, so that a loop which asks again after an error ends."""


class _TopLevel(io.TextIOBase):
    """An empty standard input, and the guard of each top-level statement of the student's.

    A statement is given up if it reads, exits or fails: it is the tests that judge what is defined.
    """

    def __init__(self):
        self.first_error = None  # Before any read, which would explain it.
        self._has_read, self._depth, self._reads = False, 0, 0

    def __enter__(self):
        self._depth += 1

    def __exit__(self, kind, error, trace):
        self._depth -= 1
        self._reads = 0
        if isinstance(error, Exception) and not (self._has_read or self.first_error):
            self.first_error = error
        return isinstance(error, (Exception, _NoInput, SystemExit))

    @property
    def buffer(self):
        return self

    def readline(self, size=-1):
        if not self._depth:
            return ""
        self._has_read = True
        self._reads += 1
        if self._reads > _PATIENCE:
            _raise_in_the_handler(sys._getframe(1))
        raise _NoInput

    read = readline


def _raise_in_the_handler(frame):
    """Raise again at the next line that runs, which is that of a bare `except:`."""

    def trace(frame, event, argument):
        if event == "line":
            raise _NoInput
        return trace

    sys.settrace(lambda *call: None)
    while frame:
        frame.f_trace = trace
        if frame.f_code.co_name == "<module>":
            break
        frame = frame.f_back


class _OneByOne(ast.NodeTransformer):
    """Makes `from student import a, b` leave out a missing name, so only its own tests fail."""

    def __init__(self, wanted):
        self._wanted = wanted

    def visit_FunctionDef(self, node):
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ImportFrom(self, node):
        if node.level or node.module not in self._wanted or node.names[0].name == "*":
            return node
        lines = [f"__import__({node.module!r})"]
        for each in node.names:
            lines += [
                f"try: from {node.module} import {each.name} as {each.asname or each.name}",
                f"except ImportError: __grader_missing__({each.asname or each.name!r})",
            ]
        tree = ast.parse("\n".join(lines))
        for part in ast.walk(tree):
            ast.copy_location(part, node)
        return tree.body


class _Comparisons(ast.NodeTransformer):
    """Shows the guard each value that a test compares."""

    def visit_Compare(self, node):
        self.generic_visit(node)
        if any(isinstance(each, (ast.Eq, ast.NotEq, ast.In, ast.NotIn)) for each in node.ops):
            node.left, *node.comparators = map(_compared, (node.left, *node.comparators))
        return node

    def visit_Call(self, node):
        self.generic_visit(node)
        if re.fullmatch(r"assert(\w*Equals?|(Not)?In)", getattr(node.func, "attr", "")):
            node.args = [a if isinstance(a, ast.Starred) else _compared(a) for a in node.args]
        return node


def _compared(value):
    call = ast.Call(ast.Name("__grader_compared__", ast.Load()), [value], [])
    return ast.copy_location(call, value)
