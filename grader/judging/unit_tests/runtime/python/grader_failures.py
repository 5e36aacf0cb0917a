"""What came of a test, in the fields of the report that ends a run."""

import dis
import inspect
import os
import re
import traceback

_LONGEST_TEXT = 1500
_LACKS = re.compile(
    r"(?:has no attribute|does not have the attribute|cannot import name|^name) '(\w+)'"
)


class CaseOutcome:
    """A test passes only if its framework says so, and nothing else has happened."""

    def __init__(self, program, modules, guard):
        self._program, self._modules, self._guard = program, modules, guard
        self._passed, self._fault, self._is_undefined = False, None, False

    def passed(self):
        self._passed = True

    def fault(self, kind, **fields):
        self._fault = self._fault or {"outcome": kind, **fields}

    def require_names_of(self, function):
        """Fail a test that uses a missing name. Its NameError could pass for an expected error."""
        code = self._modules.missing and getattr(inspect.unwrap(function), "__code__", None)
        for each in dis.get_instructions(code) if code else ():
            if each.opname == "LOAD_GLOBAL" and each.argval in self._modules.missing:
                self.fault("error", missing=each.argval)

    def comes_from_the_student(self, error):
        frames = traceback.walk_tb(error.__traceback__)
        return any(frame.f_code.co_filename.startswith(self._program) for frame, _ in frames)

    def require_real_checks(self, case):
        """Fail a test on whose TestCase the student's code has put a check of its own."""
        for name, value in vars(case).items():
            code = getattr(value, "__code__", None) if name.startswith(("assert", "fail")) else None
            if code and code.co_filename.startswith(self._program):
                self.fault("tampered")

    def raised(self, error, *, is_failure=False, case=""):
        """Note an exception. `case` tells which part of the test it came from."""
        frames = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        text = str(error)
        self._is_undefined |= isinstance(error, NameError)
        if isinstance(error, SyntaxError) and error.filename:
            frames, text = [*frames, (error.filename, error.lineno or 0)], error.msg
        own = [each for each in frames if each[0].startswith(self._program)]
        tests = [each for each in frames if each[0][: -len(".py")] in self._modules.tests]
        fields = {}
        if own:
            fields.update(file=os.path.relpath(own[-1][0], self._program), line=own[-1][1])
        if tests:
            fields.update(test_file=tests[-1][0], test_line=tests[-1][1])
        if isinstance(error, (AttributeError, ImportError, NameError)) and not own:
            lacks = _LACKS.search(text) if "'NoneType'" not in text else None
            fields.update(missing=lacks[1] if lacks else "")
        is_failure = (is_failure or isinstance(error, AssertionError)) and not own
        text = text if is_failure else f"{type(error).__name__}: {text}".rstrip(": ")
        text = f"{case} {text}".replace(self._program + "/", "").strip()[:_LONGEST_TEXT]
        kind = "failed" if is_failure else "error"
        for known, name in ((SystemExit, "left"), (MemoryError, "out_of_memory")):
            kind = name if isinstance(error, known) else kind
        self.fault(kind, text=text.encode(errors="replace").decode(), **fields)

    def conclusion(self):
        if objection := self._guard.objection():
            return {"outcome": objection}
        earlier = self._modules.top_level.error
        if earlier and self._fault and (self._fault.get("missing") or self._is_undefined):
            self._fault = None
            self.raised(earlier)  # It is why the name was never defined.
            if isinstance(earlier, ModuleNotFoundError):  # The judge looks there for a library.
                os.write(2, f"\nModuleNotFoundError: {earlier}\n".encode(errors="replace"))
        return self._fault or {"outcome": "passed" if self._passed else "absent"}


def place_of(function):
    """Tell where a test is defined, for the report that lists it."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    owner, _, name = getattr(function, "__qualname__", "").rpartition(".")
    return {
        "file": code.co_filename if code else "",
        "line": code.co_firstlineno if code else 0,
        "definer": owner.rpartition(".")[2],
        "function": name,
        "description": (getattr(function, "__doc__", None) or "").strip().partition("\n")[0],
        "points": getattr(function, "grader_points", None),
        "is_visible": getattr(function, "grader_is_visible", False),
    }
