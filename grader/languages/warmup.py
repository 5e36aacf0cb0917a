"""Warm-ups: what a compiler can prepare once for all sources, such as a precompiled header. One is
made from config.yaml's text alone, and compilers only ever read it or get a copy."""

import contextlib
import fcntl
import re
import time
from pathlib import Path

from msgspec import structs

from grader.languages.commands import Program, source_blanks
from grader.languages.compiler import Compilation, CompileError, run_compiler
from grader.languages.store import files_in, find_build, new_build, store_build
from grader.model.errors import JudgeError
from grader.model.language import WarmUp
from grader.sandbox.box import Sandbox
from grader.storage.files import digest

_TIME_S = 300
_MEMORY_MIB = 2048
_RETRY_AFTER_S = 3600


def with_warm_up(
    sandbox: Sandbox, cache: Path, job: Compilation, text: str, *, wait: bool
) -> Compilation | None:
    """Return the compilation with its language's warm-up, or None if none applies or is ready."""
    language = job.program.language
    warm_up = language.warm_up
    if warm_up is None or job.program.toolchain.is_plain or not re.search(warm_up.when, text):
        return None
    key = digest(
        repr((language.compile, language.environment, language.source, warm_up)),
        job.program.toolchain.identity,
    )
    ready = find_build(cache, key, job.program)
    failed_lately = digest(key, f"failed {time.time() // _RETRY_AFTER_S}")
    if ready is None and not find_build(cache, failed_lately, job.program):
        # Compiling without it beats waiting for whoever is making it, and beats a JE.
        lock = cache / f"warm-up-{digest(language.key)[:16]}.lock"
        with contextlib.suppress(OSError), lock.open("a") as held:
            fcntl.flock(held, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            with contextlib.suppress(OSError):  # The disk may have no room for it.
                ready = find_build(cache, key, job.program) or _prepare(
                    sandbox, cache, key, job.program, warm_up
                )
            if ready is None:
                with new_build(cache) as nothing:
                    store_build(cache, failed_lately, job.program, nothing)
    if ready is None or ready.folder is None:
        return None
    program = structs.replace(job.program, folder=ready.folder, lease=ready.lease)
    if warm_up.use:
        return structs.replace(job, program=program).with_flags(*warm_up.use)
    return structs.replace(job, program=program, given={**files_in(ready.folder), **job.given})


def _prepare(
    sandbox: Sandbox, cache: Path, key: str, unbuilt: Program, warm_up: WarmUp
) -> Program | None:
    language = unbuilt.language
    blanks = source_blanks(language, warm_up.source)
    with new_build(cache) as folder:
        job = Compilation(
            program=structs.replace(unbuilt, blanks=blanks),
            words=(language.compile[0], *warm_up.flags, *language.compile[1:]),
            given={blanks["source"]: warm_up.source.encode()},
            keep=[warm_up.keep],
            into=folder,
            time_s=_TIME_S,
            memory_mib=_MEMORY_MIB,
        )
        try:
            if isinstance(run_compiler(sandbox, job), CompileError):
                return None
        except JudgeError:
            if sandbox.interrupted:
                raise
            return None  # The machine may still have room for a source's own, smaller files.
        if warm_up.save_as:
            (folder / warm_up.save_as).parent.mkdir(parents=True, exist_ok=True)
            (folder / warm_up.keep).rename(folder / warm_up.save_as)
        return store_build(cache, key, unbuilt, folder)
