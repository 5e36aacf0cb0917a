"""The ICPC protocol, as the adapters speak it.

    run INPUT ANSWER FEEDBACK/ [score=share|outcome] [other key=value options]

With `score=share`, a test may earn a part of its worth. With `score=outcome`, that part is itself
the score. Otherwise it passes or fails.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

HOME = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_RIGHT, _WRONG = 42, 43
_MESSAGE_CHARACTERS = 2000


class CheckFailure(BaseException):
    """The package's program is at fault. No `except Exception` of a checker may hide that."""


class Outcome(NamedTuple):
    passed: bool
    share: float  # Of the test's worth.
    message: str = ""


class Call(NamedTuple):
    """One call of the validator."""

    input: str
    answer: str
    feedback: str
    options: dict[str, str]
    settings: dict[str, Any]  # From settings.json, for the whole problem.


def whole(passed: bool, message: str = "") -> Outcome:
    """Return the outcome of a test that earns all or nothing."""
    return Outcome(passed, 1 if passed else 0, message)


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def save(path: str, data: bytes) -> str:
    with open(path, "wb") as file:
        file.write(data)
    return path


def command_of(program: dict[str, Any]) -> list[str]:
    """Return the command that starts one of the package's programs."""
    path = os.path.join(HOME, program["path"])
    return [sys.executable, *program["python"], path] if "python" in program else [path]


def text_of(data: bytes) -> str:
    return data[:_MESSAGE_CHARACTERS].decode(errors="replace").strip()


def answer_with(judge: Callable[[Call], Outcome]) -> None:
    """Judge the test that the command line names, and exit with the verdict."""
    given, answer, feedback = map(os.path.abspath, sys.argv[1:4])
    options = dict(word.split("=", 1) for word in sys.argv[4:])
    call = Call(given, answer, feedback, options, json.loads(read(f"{HOME}/settings.json")))
    try:
        outcome = judge(call)
    except CheckFailure as failure:
        sys.exit(str(failure))
    if outcome.message:
        for name in ("judgemessage.txt", "teammessage.txt"):
            said = outcome.message[:_MESSAGE_CHARACTERS]
            save(f"{feedback}/{name}", said.encode(errors="replace"))
    if outcome.passed and "score" in options:
        name = "score.txt" if options["score"] == "outcome" else "score_multiplier.txt"
        save(f"{feedback}/{name}", repr(float(outcome.share)).encode())
    sys.exit(_RIGHT if outcome.passed else _WRONG)
