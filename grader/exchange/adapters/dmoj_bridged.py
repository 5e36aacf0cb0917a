"""Running a DMOJ checker or interactor that is a program, and reading its verdict."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from contextlib import suppress
from typing import Any

from .protocol import Call, CheckFailure, Outcome, command_of, save, text_of, whole

_PARTIAL_STATUS = 7
# Python ends with status 1 on any exception, which DMOJ reads as a wrong answer. A checker may
# count on that for a malformed output, but no output causes these.
_BROKEN = re.compile(rb"^(?:ModuleNotFound|Import|Syntax|Name)Error: ", re.MULTILINE)


def run_program(call: Call, check: dict[str, Any], points: float) -> Outcome:
    talks = check["interactive"]
    output = os.devnull if talks else os.path.abspath(save("output", sys.stdin.buffer.read()))
    paths = {"input_file": call.input, "output_file": output, "answer_file": call.answer}
    command = [*command_of(check["program"]), *(word.format(**paths) for word in check["args"])]
    if talks:
        with open("stderr", "w+b") as log:
            process = subprocess.Popen(command, stderr=log)
            os.close(1)  # The submission's input must end when the interactor closes it.
            status = process.wait()
            log.seek(0)
            said = errors = log.read()
    else:
        run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        status, said, errors = run.returncode, run.stdout, run.stderr
    kind, message = check["type"], text_of(said) or text_of(errors)
    is_testlib = kind in ("testlib", "coci")
    if is_testlib and status == _PARTIAL_STATUS:
        return Outcome(True, _share(kind, errors, points), message)
    is_broken = "python" in check["program"] and status and _BROKEN.search(errors)
    if is_broken or status not in ((0, 1, 2) if is_testlib else (0, 1)):
        raise CheckFailure(f"{text_of(errors[-1000:])}\nIt ended with status {status}.")
    if kind == "peg" and check["feedback"] and (share := _ratio(said)):
        return Outcome(True, share)
    return whole(status == 0, message)


def _share(kind: str, errors: bytes, points: float) -> float:
    if kind == "coci":
        found = re.search(rb"(?m)^partial (\d+)/(\d+)$", errors)
        earned, most = map(float, found.groups()) if found else (0, 0)
    else:
        found = re.search(rb"(?m)^points (\d+)$", errors)
        earned, most = float(found[1]) if found else 0, points
    if not found or earned > most or (kind == "coci" and not most):
        raise CheckFailure(f"{text_of(errors)}\nDMOJ could not read that as part of the points.")
    return earned / most if most else 1


def _ratio(said: bytes) -> float:
    """Find PEG's score: the first positive quotient of a line and the next."""
    lines = said.split(b"\n")
    for above, below in zip(lines, lines[1:]):
        with suppress(ValueError, ZeroDivisionError):
            if (share := float(above) / float(below)) > 0:
                return share
    return 0
