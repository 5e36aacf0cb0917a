"""The copies of the tests that programs read, made while the run before is going on."""

import contextlib
from collections.abc import Callable
from typing import IO

from grader.problem.cases import Case
from grader.sandbox.stdin import read_only_copy
from grader.storage.text import input_chunks


class Inputs:
    """`upcoming` guesses the next case; a wrong guess only wastes a copy."""

    def __init__(self, upcoming: Callable[[], Case | None]) -> None:
        self._upcoming = upcoming
        self._ready: dict[str, IO[bytes]] = {}

    def prepare_next(self) -> None:
        if (case := self._upcoming()) and case.name not in self._ready:
            self.close()
            with contextlib.suppress(OSError):  # `take` will meet it again, on the right test.
                self._ready[case.name] = read_only_copy(input_chunks(case.input))

    def take(self, case: Case) -> IO[bytes]:
        return self._ready.pop(case.name, None) or read_only_copy(input_chunks(case.input))

    def close(self) -> None:
        while self._ready:
            self._ready.popitem()[1].close()
