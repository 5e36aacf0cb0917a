"""Listing and running tests with pytest, which reads no file and loads no plugin of anybody's.

A test's id is its file, classes and function, and its place among that function's cases: the names
of the cases may be made from the student's values.
"""

import collections
import importlib
import io
import os
import pathlib
import sys
import unittest

import pytest
from _pytest.assertion.rewrite import rewrite_asserts
from grader_failures import place_of

WATCHED = (
    *("pytest", "_pytest.python", "_pytest.runner", "_pytest.reports", "_pytest.outcomes"),
    *("_pytest.python_api", "_pytest.approx", "_pytest.raises", "_pytest.unittest"),
    *("unittest", "unittest.case", __name__),
)
_CONFTEST = "conftest"
_UNUSED = "cacheprovider debugging doctest faulthandler junitxml pastebin stepwise terminalprogress"


def rewrite(tree, text, name):
    rewrite_asserts(tree, text.encode(), name)


def run_one(modules, start, outcome, test_id):
    _run(_OneTest(modules, start, outcome, test_id))


def run_all(modules, start, outcome, report):
    _run(_AllTests(modules, start, outcome, report))


def _run(plugin):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-c", os.devnull, "--rootdir=.", "--noconftest", "-s", "--tb=no", "--assert=plain"]
    options += ["-qq", "--no-summary", *(f"-pno:{name}" for name in _UNUSED.split())]
    sys.stdout = io.StringIO()  # pytest's own report goes there, and is not wanted.
    main = pytest.main
    pytest.main = unittest.main = lambda *arguments, **options: 0  # A file may end with one.
    main(options, plugins=[plugin])


class _FromMemory(pytest.Module):
    def _getobj(self):
        return importlib.import_module(self.path.stem)


class _Plugin:
    """Collects from the modules that `Importer` holds, in place of looking for files."""

    def __init__(self, modules, start, outcome, names):
        self._modules, self._start, self._outcome, self._names = modules, start, outcome, names

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session):
        sys.stdout = sys.__stdout__
        self._start()
        items, places = [], collections.Counter()
        try:
            if _CONFTEST in self._modules.tests:
                conftest = importlib.import_module(_CONFTEST)
                session.config.pluginmanager.register(conftest, "teacher")
            for name in self._names:
                importlib.import_module(name)  # Here, an error keeps its traceback.
                path = pathlib.Path(name + ".py").absolute()
                items += session.genitems(_FromMemory.from_parent(session, path=path))
        except BaseException as error:
            self._outcome.raised(error)
        for item in items:
            names = [node.name for node in item.listchain()[2:-1]]
            path = (item.path.stem, *names, item.originalname)
            item.grader_id = [*path, places[path]]
            places[path] += 1
        session.items = self._chosen([each for each in items if self._is_teacher_s(each)])
        session.testscollected = len(session.items)
        return True

    def _is_teacher_s(self, item):
        """`from student import *` may bring in a function whose name starts with `test`."""
        return not place_of(item.function)["file"].startswith(self._modules.program)

    def pytest_exception_interact(self, call):
        if call.when == "collect":
            self._outcome.raised(call.excinfo.value)


class _OneTest(_Plugin):
    def __init__(self, modules, start, outcome, test_id):
        super().__init__(modules, start, outcome, test_id[:1])
        self._id, self._phases = test_id, set()

    def _chosen(self, items):
        chosen = [each for each in items if each.grader_id == self._id]
        for item in chosen:
            self._outcome.require_names_of(item.function)
        return chosen

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call):
        report = (yield).get_result()
        if report.skipped or hasattr(report, "wasxfail"):
            self._outcome.fault("skipped")
        elif call.excinfo:
            error = call.excinfo.value
            self._outcome.raised(error, is_failure=isinstance(error, pytest.fail.Exception))
        elif not report.passed:
            self._outcome.fault("failed")
        self._phases.add(call.when)
        if self._phases == {"setup", "call", "teardown"}:
            self._outcome.passed()

    def pytest_keyboard_interrupt(self):
        self._outcome.fault("left")


class _AllTests(_Plugin):
    def __init__(self, modules, start, outcome, report):
        super().__init__(modules, start, outcome, [n for n in modules.tests if n != _CONFTEST])
        self._report, self._is_skipped = report, False

    def _chosen(self, items):
        self._outcome.passed()
        return items

    def pytest_runtest_logreport(self, report):
        self._is_skipped |= report.skipped or hasattr(report, "wasxfail")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        self._is_skipped = False
        yield
        self._report(
            "listed",
            id=item.grader_id,
            path=item.grader_id[:-1],
            case=item.name[len(item.originalname) :],
            is_skipped=self._is_skipped,
            **place_of(item.function),
        )
