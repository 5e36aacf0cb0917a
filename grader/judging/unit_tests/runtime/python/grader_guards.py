"""Noticing the cheap ways to pass a test: changing the framework, and equalling everything."""

import builtins
import contextlib
import math
import os
import re
import sys
from itertools import islice
from operator import is_

_OURS = ("grader_guards", "grader_failures", "grader_modules", "grader_top_level", "json.encoder")
_PLAIN = frozenset([int, float, complex, bool, str, bytes, type(None), type, range])
_MOST_VALUES = 2000  # Of one comparison, so that a long list costs the student no time.
# No honest value equals both of a pair.
_PAIRS = (
    (object(), object()),
    (1, 2),
    (1.5, 2.5),
    ("a", "b"),
    ([1], [2]),
    (918273645, -564738291),
    (9182.73645, -5647.38291),
    ("grader: one text", "and quite another"),
    ([918273645], ["a", "b"]),
    ((918273645,), ("a", "b")),
    ({"a": 918273645}, {"b": 1, "c": 2}),
)


class Guard:
    def __init__(self, watched, tests):
        self._watched, self._tests, self._before = (*watched, *_OURS), tests, []
        self._tests_use_any = any(re.search(r"\bANY\b", text) for text in tests.values())
        self._objection = None
        self._cases = {}  # What each class with assertEqual held when it was last looked at.

    def remember(self):
        """Note the framework's functions and classes, as they are before the student's code."""
        for module in filter(None, map(sys.modules.get, self._watched)):
            self._before += [_Functions(module), *map(_Functions, _classes_of(module))]
            self._remember_cases(module)

    def remember_tests(self, module):
        self._before += [
            _Functions(each, ("assert", "fail", "test")) for each in _classes_of(module)
        ]
        self._remember_cases(module)

    def _remember_cases(self, module):
        cases = (each for each in _classes_of(module) if hasattr(each, "assertEqual"))
        self._cases.update({each: [*vars(each).values()] for each in cases})

    def _look_at_cases(self):
        """Notice a check that was replaced during a call, before it can put the real one back."""
        for case, before in self._cases.items():
            now = vars(case).values()
            if len(now) != len(before) or not all(map(is_, now, before)):
                self.objection()
                before[:] = now

    @contextlib.contextmanager
    def importing(self):
        """Undo what an import does to the built-in functions, and object to the rest at once: a
        replaced function could put the real one back."""
        kept = [(vars(module), dict(vars(module))) for module in (builtins, math)]
        try:
            yield
        finally:
            for now, before in kept:
                now.update(before)
            self.objection()

    def objection(self):
        if not self._objection and any(each.have_changed() for each in self._before):
            self._objection = "tampered"
        return self._objection

    def compared(self, value):
        """Return a value that a test compares, once it is known not to equal just anything."""
        self._look_at_cases()
        values = [value]
        for each in values:
            if type(each) in _PLAIN:
                continue
            for kind in (list, tuple, set, frozenset, dict):
                if isinstance(each, kind):
                    items = dict.values(each) if kind is dict else kind.__iter__(each)
                    values += islice(items, max(_MOST_VALUES - len(values), 0))
            if self._is_suspect(type(each)) and _equals_everything(each):
                self._objection = "always_equal"
                raise AssertionError("a value claims to equal everything")
        return value

    def _is_suspect(self, kind):
        """The teacher's own matchers may equal everything."""
        code = getattr(kind.__eq__, "__code__", None)
        if code and os.path.basename(code.co_filename) == "mock.py":
            return not self._tests_use_any
        is_built_in = type(kind.__eq__) is type(object.__eq__)
        return not is_built_in and not (code and code.co_filename in self._tests)


def _equals_everything(value):
    for pair in _PAIRS:
        with contextlib.suppress(Exception):  # An honest __eq__ may take only its own kind.
            if all(value == each for each in pair):
                return True
    return False


def _classes_of(module):
    classes = (each for each in vars(module).values() if isinstance(each, type))
    return [each for each in classes if each.__module__ == module.__name__]


class _Functions:
    """What can be called in a module or a class, with its code."""

    def __init__(self, owner, prefixes=("",)):
        self._owner, self._prefixes = owner, prefixes
        self._before = self._now()

    def _now(self):
        return {
            name: (value, getattr(value, "__code__", None))
            for name, value in vars(self._owner).items()
            if callable(value) and name.startswith(self._prefixes)
        }

    def have_changed(self):
        now = self._now()
        if isinstance(self._owner, type) and len(now) != len(self._before):
            return True  # A module may gain a name by a late import.
        return any(
            name not in now or now[name][0] is not value or now[name][1] is not code
            for name, (value, code) in self._before.items()
        )
