"""The entry point of an input validator."""

from __future__ import annotations

import os
import sys

from ._options import UsageError, bind_options, exit_with_usage, split_options
from ._reader import Reader
from ._scanner import InvalidInputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

# The exit statuses of the ICPC problem package format.
_VALID = 42
_INVALID = 43


def validate(check: Callable[..., None]) -> NoReturn:
    """Run `check(reader, **options)` on standard input, and exit 42 if it is valid or 43 if not.

    The options are the `key=value` words of the command line. `check` must read the whole input.
    With GRADER_REPORT_BOUNDS=1, a valid input also gets its bounds report on standard output.
    """
    try:
        options = bind_options(check, split_options(sys.argv[1:]))
    except UsageError as error:
        exit_with_usage(error)
    reader = Reader(sys.stdin.buffer.read())
    if os.environ.get("GRADER_REPORT_BOUNDS") == "1":
        from ._bounds import Bounds

        reader._bounds = Bounds()
    try:
        check(reader, **options)
        reader.end()
    except InvalidInputError as error:
        print(error, file=sys.stderr)
        sys.exit(_INVALID)
    if reader._bounds:
        sys.stdout.buffer.write(reader._bounds.report().encode())
    sys.exit(_VALID)
