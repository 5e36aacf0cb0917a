"""Running a DMOJ checker or interactive grader that is a Python module.

It finds stand-ins for the parts of the package `dmoj` that such modules import.
"""

from __future__ import annotations

import math
import os
import runpy
import sys
from collections.abc import Callable
from types import ModuleType
from typing import IO, Any, NoReturn

from .dmoj_checkers import BUILT_IN
from .protocol import HOME, Call, CheckFailure, Outcome, read, whole

# What DMOJ tells a checker and an output validator cannot know.
UNKNOWN = ("submission_source", "submission_language", "execution_time", "result")
_LONGEST_NUMBER = 10_000


class CheckerResult:
    def __init__(
        self,
        passed: bool,
        points: float,
        feedback: str | None = None,
        extended_feedback: str | None = None,
    ) -> None:
        self.passed, self.points = passed, points
        self.feedback, self.extended_feedback = feedback, extended_feedback


class WrongAnswer(BaseException):
    """Ends a dialogue. As in DMOJ, `except Exception` lets it through."""


class _Unknown:
    """Stands for an argument that we cannot give. Any use of it is a judge error."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _refuse(self, *_: object) -> NoReturn:
        raise CheckFailure(f"It uses {self._name}, which only DMOJ can give it.")

    __getattr__ = __bool__ = __len__ = __iter__ = __getitem__ = __float__ = __str__ = _refuse
    __eq__ = __lt__ = __gt__ = __le__ = __ge__ = __hash__ = _refuse


class _Case:
    """The test, as DMOJ's modules see it."""

    def __init__(self, call: Call, points: float) -> None:
        self._call, self.points = call, int(points) if points.is_integer() else points
        self.position = int(call.options.get("position", 0))
        self.batch = int(call.options.get("batch", 0))

    def input_data(self) -> bytes:
        return read(self._call.input)

    def output_data(self) -> bytes:
        return read(self._call.answer)


class _Dialogue:
    """The submission, as an interactive grader sees it. Its end is an OSError."""

    def __init__(self, heard: IO[bytes], told: IO[bytes]) -> None:
        self._heard, self._told, self._rest = heard, told, b""

    def read(self) -> bytes:
        return _unless_ended(self._heard.read())

    def readln(self, strip_newline: bool = True) -> bytes:
        line = _unless_ended(self._heard.readline())
        return line.rstrip() if strip_newline else line

    def readtoken(self, delim: bytes | None = None) -> bytes:
        line = self._rest or self.readln()
        parts = line.split(delim, 1)
        token, self._rest = parts if len(parts) > 1 else (line, b"")
        return token

    def readint(self, lo: float = -math.inf, hi: float = math.inf, delim: Any = None) -> float:
        return _within(int, self.readtoken(delim), lo, hi)

    def readfloat(self, lo: float = -math.inf, hi: float = math.inf, delim: Any = None) -> float:
        return _within(float, self.readtoken(delim), lo, hi)

    def write(self, val: object) -> None:
        self._told.write(str(val).encode())
        self._told.flush()

    def writeln(self, val: object) -> None:
        self.write(f"{val!s}\n")

    def close(self) -> None:
        if not self._told.closed:
            os.close(self._told.fileno())
            self._told.close()


def _unless_ended(data: bytes) -> bytes:
    if not data:
        raise OSError("the output ended too soon")
    return data


def _within(kind: Callable[[bytes], float], token: bytes, low: float, high: float) -> float:
    try:
        number = kind(token) if len(token) <= _LONGEST_NUMBER else math.nan
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        found = token[:40].decode(errors="replace")
        raise WrongAnswer(f"expected a number from {low} to {high}, found '{found}'")
    return number


def _as_bytes(text: Any) -> Any:
    return text.encode() if isinstance(text, str) else text


def _as_text(data: Any, errors: str = "strict") -> Any:
    return data.decode(errors=errors) if isinstance(data, bytes) else data


def _built_in(name: str) -> Callable[..., object]:
    def check(process_output: Any, judge_output: Any, **args: Any) -> bool:
        return BUILT_IN[name](_as_bytes(process_output), _as_bytes(judge_output), **args).passed

    return check


MODULES: dict[str, dict[str, object]] = {
    "dmoj": {},
    "dmoj.result": {"CheckerResult": CheckerResult},
    "dmoj.error": {"InternalError": CheckFailure},
    "dmoj.utils": {},
    "dmoj.utils.unicode": {"utf8bytes": _as_bytes, "utf8text": _as_text},
    "dmoj.graders": {},
    "dmoj.graders.interactive": {"InteractiveGrader": object, "WrongAnswer": WrongAnswer},
    "dmoj.checkers": {},
    # Only those that return a plain verdict.
    **{
        f"dmoj.checkers.{name}": {"check": _built_in(name)}
        for name in BUILT_IN
        if not name.startswith("line")
    },
}


def run_module(call: Call, check: dict[str, Any], points: float) -> Outcome:
    # It stays open until we exit, or the submission might crash on its end before it is rejected.
    told = os.fdopen(os.dup(1), "wb", closefd=False)
    os.dup2(2, 1)  # The module's own prints must not reach the submission.
    for name, contents in MODULES.items():
        sys.modules[name] = module = ModuleType(name)
        vars(module).update(contents)
        if "." in name:
            parent, _, own = name.rpartition(".")
            setattr(sys.modules[parent], own, module)
    names = runpy.run_path(os.path.join(HOME, check["program"]["path"]), run_name="checker")
    case = _Case(call, points)
    if check["interactive"]:
        try:
            result = names["Grader"]().interact(case, _Dialogue(sys.stdin.buffer, told))
        except (WrongAnswer, OSError) as error:
            return whole(False, str(error))
    else:
        try:
            result = _check(names["check"], check, case)
        except UnicodeDecodeError:
            return whole(False, "the output is not UTF-8")
    if isinstance(result, bool):
        return whole(result)
    if not isinstance(result, CheckerResult):
        raise CheckFailure(f"It returned {result!r:.80}, not True, False or a CheckerResult.")
    said = "\n".join(filter(None, (result.feedback, result.extended_feedback)))
    return Outcome(result.passed, result.points / points if points else 0, said)


def _check(function: Callable[..., object], check: dict[str, Any], case: _Case) -> object:
    given = {
        **{name: _Unknown(name) for name in UNKNOWN},
        "judge_input": case.input_data(),
        "point_value": case.points,
        "case_position": case.position,
        "batch": case.batch,
        "binary_data": check["binary_data"],
        "problem_id": check["problem_id"],
        "case": case,
    }
    return function(sys.stdin.buffer.read(), case.output_data(), **{**check["args"], **given})
