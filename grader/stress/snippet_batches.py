"""Running many small code tests of a Python program, in one process."""

import os
from collections.abc import Sequence

from msgspec import structs

from grader.judging.cases import judge_one
from grader.judging.checkers.any_output import AnyOutput
from grader.judging.executable import Executable
from grader.model.limits import MIB
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox

_SNIPPET_S = 0.05  # A slower one ends the batch. An ordinary run will show what becomes of it.
_BATCH_S = 0.5
# Each output is followed by + if its snippet ended well, else by -, and then by the mark.
_BATCH = """
def _grader_batch(names):
    import signal, sys, time
    deadline = time.monotonic() + {batch_s}
    for snippet in {snippets!r}:
        signal.setitimer(signal.ITIMER_PROF, {snippet_s})
        try:
            exec(snippet, dict(names))
            sys.stdout.write("+{mark}")
        except Exception:
            sys.stdout.write("-{mark}")
        sys.stdout.flush()
        if time.monotonic() > deadline:
            break
_grader_batch(globals())
"""


def outputs_of_snippets(
    box: Sandbox, executable: Executable, case: TestCase, snippets: Sequence[str]
) -> dict[int, bytes]:
    """Return, by index, what each snippet that ends well prints, in a test like `case`. The file
    is loaded only once, so this only imitates judging."""
    mark = os.urandom(8).hex()
    code = _BATCH.format(snippets=[*snippets], mark=mark, snippet_s=_SNIPPET_S, batch_s=_BATCH_S)
    limits = structs.replace(executable.limits, time_s=executable.limits.time_s + _BATCH_S)
    unchecked = structs.replace(executable, checker=AnyOutput(), limits=limits)
    printed = judge_one(box, unchecked, structs.replace(case, code=code, matching=None), MIB)[1]
    whole = printed.split(mark.encode())[:-1][: len(snippets)]
    return {n: output[:-1] for n, output in enumerate(whole) if output.endswith(b"+")}
