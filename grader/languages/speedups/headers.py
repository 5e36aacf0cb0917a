"""Precompiled headers for the sets of standard headers that C++ sources start with.

The standard lets those be included in any order, so a source may be given some of them first.
"""

import contextlib
import re
from pathlib import Path

from grader.languages.compiler import Compilation
from grader.languages.speedups.warmup import OWN_HEADER, key_of, prepare, using
from grader.languages.store import find_build
from grader.model.language import WarmUp
from grader.model.patterns import lazy_pattern
from grader.sandbox.box import Sandbox
from grader.storage.entries import BUILDS, lease_new_or_old

# assert.h is left out, since it is made to be read again.
_OF_C = "ctype errno float inttypes limits locale math stdarg stdbool stddef stdint stdio stdlib string time"  # noqa: E501
_OF_CPP = (
    "algorithm array bitset chrono complex deque exception fstream functional iomanip ios iostream "
    "istream iterator limits list locale map memory numeric optional ostream queue random regex "
    "set sstream stack stdexcept string tuple unordered_map unordered_set utility vector"
)
_STANDARD = {
    *(spelling for name in _OF_C.split() for spelling in (f"{name}.h", f"c{name}")),
    *_OF_CPP.split(),
}
_EVERYTHING = "bits/stdc++.h"
_COMMONEST = frozenset(["iostream"])
_INCLUDE = lazy_pattern(
    r"(?>(?:\s|//[^\n\\]*\n|/\*(?>(?:[^*\\]|\*(?!/))*)\*/)*)#[ \t]*include[ \t]*<([\w./+]+)>"
    r"(?=[ \t]*(?://[^\n\\]*)?\n)",
    re.ASCII,
)
_USES_TO_PAY = 3  # Making one takes about as long as it saves in so many builds.


def with_own_headers(
    sandbox: Sandbox, cache: Path, job: Compilation, text: str
) -> Compilation | None:
    """Return the compilation with its source's headers precompiled, or failing that the commonest
    of them. A set is precompiled once a few sources have asked for it."""
    # Such a flag may put a file of the student's in a standard header's place, or before it.
    if any(word.startswith(("-I", "-i")) for word in job.words):
        return None
    names = leading_headers(text)
    if _EVERYTHING in names:
        return _with_everything(sandbox, cache, job)
    if names.isdisjoint(_OF_CPP.split()):  # Those of C are read as fast as they would be loaded.
        return None
    sets = [names, _COMMONEST] if names > _COMMONEST else [names]
    is_being_made = False
    for each in sets:
        warm_up = _warm_up_for(each)
        ready = find_build(cache, key := key_of(job.program, warm_up), job.program)
        if not (ready or is_being_made) and _count_use(cache, key) >= _USES_TO_PAY:
            ready, is_being_made = prepare(sandbox, cache, job.program, warm_up, wait=False), True
        if ready:
            return using(job, warm_up, ready)
    return None


def leading_headers(text: str) -> frozenset[str]:
    """Find the standard headers that are included before all else but comments."""
    names, at = set(), 0
    while (found := _INCLUDE.match(text, at)) and (
        found[1] in _STANDARD or found[1] == _EVERYTHING
    ):
        names.add(found[1])
        at = found.end()
    return frozenset(names)


def _warm_up_for(names: frozenset[str]) -> WarmUp:
    return WarmUp(
        source="".join(f"#include <{name}>\n" for name in sorted(names)),
        flags=("-x", "c++-header"),
        keep="main",
        save_as=f"{OWN_HEADER}.gch",
        use=("-include", f"{{program}}/{OWN_HEADER}"),
    )


def _with_everything(sandbox: Sandbox, cache: Path, job: Compilation) -> Compilation | None:
    """Use the language's own warm-up, although other headers come before its one."""
    warm_up = job.program.language.warm_up
    if not (warm_up and warm_up.save_as == f"{_EVERYTHING}.gch"):
        return None
    ready = prepare(sandbox, cache, job.program, warm_up, wait=False)
    return using(job, warm_up, ready).with_flags("-include", _EVERYTHING) if ready else None


def _count_use(cache: Path, key: str) -> int:
    """Add one to the count of the sources that wanted an entry, which is a file's size."""
    with contextlib.suppress(OSError):
        lease_new_or_old(entry := cache / BUILDS / f"{key}-wanted")
        with (entry / "count").open("ab") as count:
            count.write(b".")
            return count.tell()
    return 0
