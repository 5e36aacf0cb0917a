"""Warm-ups: what a compiler can prepare once for all sources, such as a precompiled header. One is
made from config.yaml's text alone, and compilers only ever read it or get a copy."""

import re
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.languages.commands import Program, source_blanks
from grader.languages.compiler import Compilation
from grader.languages.speedups.prepared import find_or_prepare, run_tool
from grader.languages.store import files_in
from grader.model.language import WarmUp
from grader.sandbox.box import Sandbox
from grader.storage.files import digest

OWN_HEADER = "grader-headers.h"


def with_warm_up(
    sandbox: Sandbox, cache: Path, job: Compilation, text: str, *, wait: bool
) -> Compilation | None:
    """Return the compilation with its language's warm-up, or None if none applies or is ready."""
    warm_up = job.program.language.warm_up
    if warm_up is None or job.program.toolchain.is_plain or not re.search(warm_up.when, text):
        return None
    ready = prepare(sandbox, cache, job.program, warm_up, wait=wait)
    return using(job, warm_up, ready) if ready else None


def key_of(unbuilt: Program, warm_up: WarmUp) -> str:
    language, made = unbuilt.language, structs.replace(warm_up, when="", use=())
    described = (language.compile, language.environment, language.source, made)
    return digest(repr(described), unbuilt.toolchain.identity)


def prepare(
    sandbox: Sandbox, cache: Path, unbuilt: Program, warm_up: WarmUp, *, wait: bool
) -> Program | None:
    fill = partial(_compile, sandbox, unbuilt, warm_up)
    return find_or_prepare(sandbox, cache, key_of(unbuilt, warm_up), unbuilt, fill, wait=wait)


def using(job: Compilation, warm_up: WarmUp, ready: Program) -> Compilation:
    assert ready.folder
    program = structs.replace(job.program, folder=ready.folder, lease=ready.lease)
    if warm_up.use:
        return structs.replace(job, program=program).with_flags(*warm_up.use)
    return structs.replace(job, program=program, given={**files_in(ready.folder), **job.given})


def _compile(sandbox: Sandbox, unbuilt: Program, warm_up: WarmUp, folder: Path) -> bool:
    language = unbuilt.language
    blanks = source_blanks(language, warm_up.source)
    words = (language.compile[0], *warm_up.flags, *language.compile[1:])
    if any(flag.endswith("-header") for flag in warm_up.flags):  # A library would have gcc link.
        words = tuple(word for word in words if not word.startswith("-l"))
    program, given = structs.replace(unbuilt, blanks=blanks), warm_up.source.encode()
    if not run_tool(sandbox, program, words, {blanks["source"]: given}, [warm_up.keep], folder):
        return False
    if warm_up.save_as == f"{OWN_HEADER}.gch":  # Under some flags, gcc reads the text instead.
        (folder / OWN_HEADER).write_bytes(given)
    if warm_up.save_as:
        (folder / warm_up.save_as).parent.mkdir(parents=True, exist_ok=True)
        (folder / warm_up.keep).rename(folder / warm_up.save_as)
    return True
