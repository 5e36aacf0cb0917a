"""Regular expressions that are compiled when first used.

Compiling all of those that `grader judge` imports takes a tenth of its start-up, and a run uses
few of them.
"""

import re
from typing import Any, AnyStr, cast


class LazyPattern:
    """Has the methods of the compiled pattern. Call those: `re.search(lazy, text)` refuses it."""

    def __init__(self, pattern: AnyStr, flags: int) -> None:
        self._arguments: tuple[Any, int] = pattern, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, found := getattr(re.compile(*self._arguments), name))
        return found


def lazy_pattern(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    return cast("re.Pattern[AnyStr]", LazyPattern(pattern, flags))
