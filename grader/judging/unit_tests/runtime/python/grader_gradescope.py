"""Stands in for the decorators of gradescope-utils, so that its test files run as they are."""

import sys
import types

_PACKAGE = "gradescope_utils.autograder_utils.decorators"


def _marking(**marks):
    def decorate(function):
        vars(function).update(marks)
        return function

    return decorate


def install():
    parts = _PACKAGE.split(".")
    for length in range(1, len(parts) + 1):
        name = ".".join(parts[:length])
        module = sys.modules[name] = types.ModuleType(name)
        module.__path__ = []
    module.weight = lambda points: _marking(grader_points=float(points))
    module.visibility = lambda when: _marking(grader_is_visible=when == "visible")
    module.number = module.tags = lambda *labels: _marking()
