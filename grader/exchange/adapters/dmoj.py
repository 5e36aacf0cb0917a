"""DMOJ's checking of a test.

Its options are `check`, a place in the list of settings.json; `points`, the test's worth in DMOJ;
and `position` and `batch`, for a checker that asks. With `failed=counts`, the points of an output
that did not pass are earned all the same.
"""

from __future__ import annotations

import sys

from .dmoj_checkers import BUILT_IN
from .lines import standard_diff
from .protocol import Call, Outcome, answer_with, read, whole


def judge(call: Call) -> Outcome:
    outcome = _check(call)
    if call.options.get("failed") == "counts" and outcome.share > 0:
        return outcome._replace(passed=True)
    return outcome


def _check(call: Call) -> Outcome:
    check = call.settings["checks"][int(call.options.get("check", 0))]
    kind, points = check["kind"], float(call.options.get("points", 1))
    # These two are imported late, so that a plain comparison starts sooner.
    if kind == "bridged":
        from .dmoj_bridged import run_program

        return run_program(call, check, points)
    if kind == "python":
        from .dmoj_python import run_module

        return run_module(call, check, points)
    output, answer = sys.stdin.buffer.read(), read(call.answer)
    if kind != "standard":
        return BUILT_IN[kind](output, answer, **check["args"])
    if difference := standard_diff(output, answer):
        return whole(False, difference.described(call.settings["difference"]))
    return whole(True)


if __name__ == "__main__":
    answer_with(judge)
