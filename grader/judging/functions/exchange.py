"""Giving a driver its request, and telling its report from what the student's code printed."""

import hashlib
import os
from collections.abc import Sequence
from typing import IO

from grader.judging.functions.wire import decoded, encoded
from grader.problem.functions.literals import Value
from grader.problem.functions.signature import FunctionSpec
from grader.sandbox.stdin import read_only_copy

_KEY = os.urandom(16)


def new_token() -> str:
    return os.urandom(16).hex()


def token_for(output: IO[bytes]) -> str:
    """Return the token of the run that writes to this new file."""
    return hashlib.blake2s(b"%d" % os.fstat(output.fileno()).st_ino, key=_KEY).hexdigest()


def request_for(
    spec: FunctionSpec, arguments: Sequence[Value], token: str, *, only_looks: bool = False
) -> IO[bytes]:
    watched = [*map(spec.signature.names.index, spec.changes)]
    request = [token, spec.signature.name, only_looks, [*arguments], watched]
    return read_only_copy(iter([encoded(request)]))


def split_output(output: IO[bytes], token: str) -> tuple[bytes, Value]:
    """Return what the student's code printed, and the report, or None if there is no whole one."""
    output.seek(0)
    printed, *rest = output.read().split(token.encode(), 2)
    try:
        return printed, decoded(rest[0]) if len(rest) == 2 else None
    except ValueError:
        return printed, None
