"""CMS's evaluation of a test: by white-diff, by a checker, or by a manager.

With the option `threshold=T`, a test passes if its outcome is above 0 and at most T.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from .lines import white_diff
from .protocol import (
    Call,
    CheckFailure,
    Outcome,
    answer_with,
    command_of,
    read,
    save,
    text_of,
    whole,
)

if TYPE_CHECKING:
    from subprocess import Popen

_OUT, _LOG = "grader.stdout", "grader.stderr"
_POLL_S = 0.2
_CHUNK_BYTES = 65536
_STOCK_MESSAGE = "translate:"
_ROUNDING = 1e-6


def judge(call: Call) -> Outcome:
    if "manager" in call.settings:
        outcome, message = _manage(call)
    elif "checker" in call.settings:
        outcome, message = _check(call)
    else:
        difference = white_diff(sys.stdin.buffer.read(), read(call.answer))
        outcome = 0 if difference else 1
        message = difference.described(call.settings["difference"]) if difference else ""
    if "threshold" in call.options:
        return whole(0 < outcome <= float(call.options["threshold"]), message)
    if not 0 <= outcome <= 1 + _ROUNDING:
        raise CheckFailure(f"Its outcome is {outcome}, and must be from 0 to 1.")
    return Outcome(outcome > 0, min(outcome, 1), message)


def _check(call: Call) -> tuple[float, str]:
    # Some checkers open these names, and not their arguments.
    save("correct_output.txt", read(call.answer))
    save("user_output.txt", sys.stdin.buffer.read())
    files = ["input.txt", "correct_output.txt", "user_output.txt"]
    return _outcome_of(_start(call, [*command_of(call.settings["checker"]), *files]))


def _manage(call: Call) -> tuple[float, str]:
    """Run the manager. The sandbox has no FIFOs, so it is given the paths of two pipes."""
    import select

    heard, (told, unused) = os.dup(0), os.pipe()
    paths = [f"/proc/self/fd/{pipe}" for pipe in (heard, told)]
    process = _start(call, [*command_of(call.settings["manager"]), *paths], (heard, told))
    # It opens `told` for writing. Until it has, the spare end keeps the pipe from seeming ended.
    while process.poll() is None and not select.select([told], [], [], _POLL_S)[0]:
        pass
    os.close(unused)
    while data := os.read(told, _CHUNK_BYTES):
        with suppress(BrokenPipeError):
            while data:
                data = data[os.write(1, data) :]
    os.close(1)
    return _outcome_of(process)


def _start(call: Call, command: list[str], pipes: tuple[int, ...] = ()) -> Popen[bytes]:
    from subprocess import Popen  # White-diff starts sooner without it.

    save("input.txt", read(call.input))
    with open("input.txt", "rb") as given, open(_OUT, "wb") as out, open(_LOG, "wb") as log:
        return Popen(command, stdin=given, stdout=out, stderr=log, pass_fds=pipes)


def _outcome_of(process: Popen[bytes]) -> tuple[float, str]:
    """Wait for its outcome and its message: the first line of stdout, and of stderr."""
    if status := process.wait():
        raise CheckFailure(f"{text_of(read(_LOG)[-1000:])}\nIt ended with status {status}.")
    printed, said = (text_of(read(name).partition(b"\n")[0]) for name in (_OUT, _LOG))
    try:
        return float(printed), "" if said.startswith(_STOCK_MESSAGE) else said
    except ValueError:
        raise CheckFailure(f"It printed '{printed[:80]}', and not an outcome.") from None


if __name__ == "__main__":
    answer_with(judge)
