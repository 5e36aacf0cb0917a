"""The inputs that would give a problem's tests away."""

import os
import threading
from collections.abc import Sequence

from grader.model.limits import KIB, MIB
from grader.problem.cases import TestCase
from grader.problem.package import Problem
from grader.storage.text import input_chunks
from grader.stress.shapes.learning import near_copies
from grader.stress.shapes.near_copies import NearCopies
from grader.stress.small_test import MOST_EDITED_BYTES, fingerprint

_ROOM_FOR_SPACING = 4
_WHOLE_BYTES = _ROOM_FOR_SPACING * MOST_EDITED_BYTES  # No input that is shown is like a longer one.
_ENDS_BYTES, _LEAST_END_BYTES = 2 * MIB, 2 * KIB  # Of all the longer tests, and of one.


class SameInputs:
    """The inputs that are one of these tests, whatever their spacing."""

    def __init__(self, cases: Sequence[TestCase]) -> None:
        self._fingerprints = frozenset(
            fingerprint(_text(case)) for case in cases if _is_short(case)
        )

    def __contains__(self, given: object) -> bool:
        return isinstance(given, bytes) and fingerprint(given) in self._fingerprints


class SimilarInputs:
    """The inputs that are near copies of a secret test. Several threads may share one."""

    def __init__(self, problem: Problem, cases: Sequence[TestCase]) -> None:
        secret = [case for case in cases if not case.is_sample]
        most = max(_ENDS_BYTES // max(len(secret), 1), _LEAST_END_BYTES)
        self._short = near_copies(problem, [*filter(_is_short, secret)])
        self._long = NearCopies(_ends(case, most) for case in secret if not _is_short(case))
        self._lock = threading.Lock()

    def __contains__(self, given: object) -> bool:
        with self._lock:
            return isinstance(given, bytes) and (given in self._short or given in self._long)


def _is_short(case: TestCase) -> bool:
    return os.path.getsize(case.input) <= _WHOLE_BYTES


def _text(case: TestCase) -> bytes:
    return b"".join(input_chunks(case.input))


def _ends(case: TestCase, most: int) -> bytes:
    each = min(most, _WHOLE_BYTES // 2)
    with open(case.input, "rb") as file:
        start = file.read(each)
        file.seek(-each, os.SEEK_END)
        return start + b"\n" + file.read()
