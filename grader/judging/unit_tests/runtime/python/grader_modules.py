"""Importing the teacher's tests from memory, and the student's modules as libraries."""

import ast
import builtins
import os
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location

import grader_gradescope
from grader_reads import with_pauses_forgiven
from grader_top_level import TopLevel

_OWN_PREFIX = "_own_"  # For a student's module that has the name of one of Python's.


class Importer:
    """The finder of both. Of the student's files, only those that the tests import, or that are
    named like no installed module, can be imported by anything but the student's own code."""

    def __init__(self, program, job, guard, rewrite):
        self.program, self.guard, self._rewrite = program, guard, rewrite
        self.tests = {name[: -len(".py")]: text for name, text in job["files"].items()}
        self.wanted = {name: os.path.join(program, path) for name, path in job["modules"].items()}
        self._solution_s_names = set(job["defined"])
        self.missing = set()  # What the tests import, and the student does not define.
        self.loaded = {}  # The student's modules, by path.
        self.top_level = TopLevel(program)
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
        self.top_level.install()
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
        module.__grader_missing__ = self.missing.add
        module.__grader_compared__ = self.guard.compared
        module.__grader_import_all__ = lambda wanted: self._import_all(wanted, vars(module))
        tree = _OneByOne(self.wanted).visit(ast.parse(text, name))
        self._rewrite(ast.fix_missing_locations(tree), text, name)
        tree = ast.fix_missing_locations(_Comparisons().visit(tree))
        exec(compile(tree, name, "exec", dont_inherit=True), vars(module))
        self.guard.remember_tests(module)

    def _import_all(self, wanted, names):
        """Do `from wanted import *`. It replaces a name that the tests already have, such as `abs`
        or `unittest`, only if the solution defines that name too."""
        found = {}
        exec(f"from {wanted} import *", {}, found)
        taken = {*names, *vars(builtins)} - self._solution_s_names
        names.update({name: value for name, value in found.items() if name not in taken})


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
        modules.loaded[self.path] = module
        try:
            with modules.guard.importing():
                modules.top_level.run(module, text, self.path, with_pauses_forgiven)
        except BaseException:
            modules.loaded.pop(self.path, None)
            raise


class _OneByOne(ast.NodeTransformer):
    """Makes `from student import a, b` leave out a missing name, so only its own tests fail."""

    def __init__(self, wanted):
        self._wanted = wanted

    def visit_FunctionDef(self, node):
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ImportFrom(self, node):
        if node.level or node.module not in self._wanted:
            return node
        lines = [f"__import__({node.module!r})"]
        for each in node.names:
            if each.name == "*":
                lines.append(f"__grader_import_all__({node.module!r})")
                continue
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
