"""The libraries that only a cluster needs."""

import importlib.util
import shlex
import sys

from grader.model.errors import InputError
from grader.model.messages import msg

_REQUIREMENTS = {"cryptography": "cryptography>=42", "distributed": "distributed>=2026.11"}


def require_extra() -> None:
    if not all(map(importlib.util.find_spec, _REQUIREMENTS)):
        raise InputError(
            msg(
                "A cluster needs grader's 'cluster' extra, which is Dask. Run: {command}",
                command=shlex.join(
                    [sys.executable, "-m", "pip", "install", *_REQUIREMENTS.values()]
                ),
            )
        )
