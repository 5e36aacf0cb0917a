"""Files that are made once, from our own text alone, and then speed up many builds."""

import contextlib
import fcntl
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from grader.languages.commands import Program
from grader.languages.compiler import Compilation, run_compiler
from grader.languages.store import find_build, new_build, store_build
from grader.model.errors import JudgeError
from grader.sandbox.box import Sandbox
from grader.storage.files import digest

_TIME_S = 300
_MEMORY_MIB = 2048
_RETRY_AFTER_S = 3600


def find_or_prepare(
    sandbox: Sandbox,
    cache: Path,
    key: str,
    unbuilt: Program,
    fill: Callable[[Path], bool],
    *,
    wait: bool,
) -> Program | None:
    """Return a cache entry, which `fill` makes in a folder if need be. Return None if that has
    failed lately or, without `wait`, if another worker is at it."""
    if ready := find_build(cache, key, unbuilt):
        return ready
    failed_lately = digest(key, f"failed {time.time() // _RETRY_AFTER_S}")
    # Building without it beats a JE.
    with contextlib.suppress(OSError), (cache / f"warm-up-{key[:2]}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        if (ready := find_build(cache, key, unbuilt)) or find_build(cache, failed_lately, unbuilt):
            return ready
        # The disk may have no room for it.
        with contextlib.suppress(OSError), new_build(cache) as folder:
            if _succeeds(sandbox, fill, folder):
                return store_build(cache, key, unbuilt, folder)
        with new_build(cache) as nothing:
            store_build(cache, failed_lately, unbuilt, nothing)
    return None


def _succeeds(sandbox: Sandbox, fill: Callable[[Path], bool], folder: Path) -> bool:
    try:
        return fill(folder)
    except JudgeError:
        if sandbox.interrupted:
            raise
        return False  # The machine may still have room for a source's own, smaller files.


def run_tool(
    sandbox: Sandbox,
    unbuilt: Program,
    words: Sequence[str],
    given: Mapping[str, bytes | Path],
    keep: Sequence[str],
    into: Path,
) -> bool:
    """Run a compiler under limits of our own, not a problem's, and tell whether it succeeded."""
    job = Compilation(
        program=unbuilt,
        words=words,
        given=given,
        keep=keep,
        into=into,
        time_s=_TIME_S,
        memory_mib=_MEMORY_MIB,
    )
    return isinstance(run_compiler(sandbox, job), str)
