"""Listing and running tests with unittest. A test's id is its file, class and method."""

import importlib
import sys
import unittest

from grader_failures import place_of

unittest.main = lambda *arguments, **options: None  # A file may end with it, unguarded.
WATCHED = (
    *("unittest", "unittest.case", "unittest.result", "unittest.suite", "unittest.util"),
    *("unittest.loader", __name__),
)


def rewrite(tree, text, name):
    """unittest runs a file as it is written."""


def run_one(modules, start, outcome, test_id):
    module, owner, method = test_id

    def stopped_early(*arguments):
        outcome.fault("skipped")

    unittest.case._ShouldStop.__init__ = stopped_early  # unittest takes it for a success.
    start()
    found = (each for each in _tests_in(module) if _id(module, each) == [module, owner, method])
    if test := next(found, None):
        outcome.require_names_of(getattr(test, method))
        unittest.TestSuite([test]).run(_Result(outcome))


def run_all(modules, start, outcome, report):
    start()
    listed = set()
    for module in modules.tests:
        for test in _tests_in(module):
            if (key := (type(test), test._testMethodName)) in listed:
                continue  # One file has imported another's class.
            listed.add(key)
            place = place_of(getattr(test, test._testMethodName))
            unittest.TestSuite([test]).run(result := unittest.TestResult())
            whole = [each for each, _ in result.skipped if not hasattr(each, "test_case")]
            report(
                "listed",
                id=_id(module, test),
                path=_id(module, test),
                is_skipped=bool(whole or result.expectedFailures or result.unexpectedSuccesses),
                **place,
            )
    outcome.passed()


def _id(module, test):
    return [module, type(test).__name__, test._testMethodName]


def _tests_in(module):
    """Yield each class's tests in the order in which they are written."""
    for owner in [*vars(importlib.import_module(module)).values()]:
        is_case = isinstance(owner, type) and issubclass(owner, unittest.TestCase)
        if is_case and not owner.__module__.startswith("unittest") and _is_teacher_s(owner):
            names = unittest.TestLoader().getTestCaseNames(owner)
            lines = {name: place_of(getattr(owner, name))["line"] for name in names}
            yield from map(owner, sorted(names, key=lines.get))


def _is_teacher_s(owner):
    """`from student import *` may bring in the student's own tests."""
    loader = getattr(importlib.import_module(owner.__module__), "__loader__", None)
    return not hasattr(loader, "path")


class _Result(unittest.TestResult):
    def __init__(self, outcome):
        super().__init__()
        self._outcome = outcome

    def addSuccess(self, test):
        self._outcome.require_real_checks(test)
        self._outcome.passed()

    def addError(self, test, error):
        self._outcome.raised(error[1])

    addFailure = addError

    def addSubTest(self, test, part, error):
        if error:
            self._outcome.raised(error[1], case=part._subDescription())

    def addSkip(self, test, reason):
        if not hasattr(test, "test_case") or not self._is_teacher_s_skip():
            self._outcome.fault("skipped")

    def _is_teacher_s_skip(self):
        """Tell whether the test itself, and not the code under it, skipped one of its subtests."""
        error = sys.exc_info()[1]
        return error is not None and not self._outcome.comes_from_the_student(error)
