"""Additions to any gcc or clang command, so that a faulty program that works on the teacher's
machine works here, and does the same on every run. No addition is ever the reason for a CE."""

import math
import os
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from grader.languages.c_text import with_attribute, with_main_returning_zero
from grader.languages.clean_stack import START, start_file, with_start
from grader.languages.commands import Program
from grader.languages.compiler import (
    DOES_NOT_COMPILE,
    MADE_NO_PROGRAM,
    Compilation,
    CompileError,
    run_compiler,
)
from grader.model.language import Language
from grader.model.patterns import lazy_pattern
from grader.sandbox.box import Sandbox

_DRIVER = lazy_pattern(r"(?:.*-)?(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-[\d.]+)?")
_MAKES_NO_PROGRAM = frozenset(["-c", "-E", "-S", "-shared", "-fsyntax-only"])
_C89 = lazy_pattern(r"-ansi|-std=(?:(?:c|gnu)(?:89|90)|iso9899:199[04].*)")

_START_FAILED = lazy_pattern(r"grader-start|[-_]wrap|__real_main|[Aa]ssembler messages")

_ZERO_LOCALS = "-ftrivial-auto-var-init=zero"
_ZEROING_FAILED = lazy_pattern(r"trivial-auto-var-init|stack-usage|-Werror")
_FRAME_SIZES = "*.su"
_MOST_ZEROED_FRAME_BYTES = 4096
_ONLY_WARN = ("-fsyntax-only", "-Wno-error", "-fdiagnostics-column-unit=byte")
_LARGE_LOCAL = lazy_pattern(
    r"^(?:\./)?(.+?):(\d+):(\d+): warning: .*[\u2018'](\w+)[\u2019'].*\[-W(?:vla|larger-than=)\]$",
    re.MULTILINE,
)
# Clearing a larger frame can make a busy function many times slower. Such a build is marked.
_CHEAP_FRAME_BYTES = 256
_MAY_BE_SLOWED = ".zeroed-arrays"
_KEEP_LOCALS = "-ftrivial-auto-var-init=uninitialized"
# A larger program, such as a checker with testlib.h, would mostly be compiled twice for nothing.
_MOST_ZEROED_SOURCE_BYTES = 128 * 1024

_INCLUDES = r"""^[ \t]*# *include\s*[<"](?:{})[>"]"""
_ERROR_ABOUT = "error: [^\\n\"]*[\u2018'](?:{})[\u2019'(]"
# The headers that gcc 12 brought in with others, and later versions do not. Each has a pattern for
# a source that includes one of those others, and one for an error that shows that it is missed.
ONCE_IMPLIED = tuple(
    (header, _INCLUDES.format(others), _ERROR_ABOUT.format(names))
    for header, others, names in (
        (
            "cstdint",
            r"\w*stream|string|iomanip|functional|memory|bitset|complex|locale|regex|stdexcept",
            r"u?int\w+_t|U?INT\w+_(?:MAX|MIN|C)|SIZE_MAX",
        ),
        ("cassert", r"bits/stdc\+\+\.h", r"assert"),
        ("cstdlib", r"functional", r"l*abs|ato[ifl]+|s?rand|system|exit|[mc]alloc|free|uint"),
        ("algorithm", r"functional", r"\w+"),
        ("sstream", r"regex", r"[^\n]*stringstream[^\n]*"),
    )
)
# gcc 12 ignores the options that only later versions need, and says so beside any warning.
_UNKNOWN_OPTION_NOTE = lazy_pattern(
    r"^(?:At (?:top level|global scope):\n)?(?:cc1\w*: note: unrecognized .*-Wno-.*\n)+",
    re.MULTILINE,
)


def compile_program(sandbox: Sandbox, job: Compilation) -> str | CompileError:
    """Compile a source with any compiler, and return the log or the error."""
    if not links_with_gcc(job.words):
        return run_compiler(sandbox, job)
    if (mended := _with_main_mended(job)).given == job.given:
        outcome = _with_a_clean_stack(sandbox, job)
    elif isinstance(outcome := run_compiler(sandbox, job), str):
        # The source as written decides a CE, and gives the log. Its build stays if this one fails.
        _with_a_clean_stack(sandbox, mended)
    if isinstance(outcome, CompileError) and (headers := _missed_headers(job, outcome.log)):
        flags = [word for header in headers for word in ("-include", header)]
        outcome = _with_a_clean_stack(sandbox, job.with_flags(*flags))
    if isinstance(outcome, str):
        return _UNKNOWN_OPTION_NOTE.sub("", outcome)
    return CompileError(outcome.message, _UNKNOWN_OPTION_NOTE.sub("", outcome.log))


def without_zeroing(program: Program) -> Language | None:
    """Return the language that builds this program with its locals left unset, or None if zeroing
    them cannot have cost it much time."""
    if not (program.folder and (program.folder / _MAY_BE_SLOWED).exists()):
        return None
    language, fallback = program.language, program.language.compile_fallback
    return structs.replace(
        language,
        compile=(*language.compile, _KEEP_LOCALS),
        compile_fallback=(*fallback, _KEEP_LOCALS) if fallback else fallback,
        warm_up=None,  # This is too rare to be worth a second precompiled header.
    )


def links_with_gcc(words: Sequence[str]) -> bool:
    is_gcc = words and _DRIVER.fullmatch(Path(words[0]).name)
    return bool(is_gcc) and _MAKES_NO_PROGRAM.isdisjoint(words)


def _with_main_mended(job: Compilation) -> Compilation:
    is_c89, given = any(map(_C89.fullmatch, job.words)), dict(job.given)
    for name, content in job.given.items():
        if name.endswith(".c") and isinstance(content, bytes):
            text = with_main_returning_zero(content.decode("latin-1"), is_c89=is_c89)
            given[name] = text.encode("latin-1")
    return structs.replace(job, given=given)


def _with_a_clean_stack(sandbox: Sandbox, job: Compilation) -> str | CompileError:
    """Build with start.c and zeroed locals, or without whichever the compiler does not take."""
    if any(word.startswith("-fsanitize=address") for word in job.words):
        return run_compiler(sandbox, job)  # Such a build is meant to show faults.
    size = sum(len(content) for content in job.given.values() if isinstance(content, bytes))
    is_chosen = any(word.startswith("-ftrivial-auto-var-init=") for word in job.words)
    zeroes = size <= _MOST_ZEROED_SOURCE_BYTES and not is_chosen
    outcome = _with_zeroed_locals(sandbox, job) if zeroes else None
    if outcome is None:
        outcome = _build_with_start(sandbox, job)
    if isinstance(outcome, CompileError) and _START_FAILED.search(outcome.log):
        return run_compiler(sandbox, job)
    return outcome


def _build_with_start(sandbox: Sandbox, job: Compilation) -> str | CompileError:
    is_known_machine = sys.platform == "linux" and os.uname().machine == "x86_64"
    if job.cache and is_known_machine and not job.program.toolchain.is_plain:
        from grader.languages.speedups.linker.building import compile_and_link

        if (outcome := compile_and_link(sandbox, job.cache, job)) is not None:
            return outcome
    return run_compiler(sandbox, with_start(job, START, start_file()))


def _with_zeroed_locals(sandbox: Sandbox, job: Compilation) -> str | CompileError | None:
    """Build with local variables starting at zero, or return None where that cannot be done.

    Large arrays are left out, since clearing them would cost time and memory.
    """
    zeroing = job.with_flags(_ZERO_LOCALS, "-fstack-usage")
    outcome = _build_with_start(sandbox, structs.replace(zeroing, keep=(*job.keep, _FRAME_SIZES)))
    if isinstance(outcome, CompileError):
        ours = outcome.message == DOES_NOT_COMPILE and _ZEROING_FAILED.search(outcome.log)
        return None if ours else outcome
    frames = []
    for report in job.into.rglob(_FRAME_SIZES):
        if "grader-start" not in report.name:
            frames += report.read_bytes().splitlines()
        report.unlink()
    if not (frames and any(job.into.iterdir())):
        return None
    if (largest := max(map(_size_of, frames))) > _MOST_ZEROED_FRAME_BYTES:
        exempted = _with_large_locals_exempt(sandbox, job)
        if not exempted or isinstance(_build_with_start(sandbox, exempted), CompileError):
            return None
    if largest > _CHEAP_FRAME_BYTES:
        (job.into / _MAY_BE_SLOWED).touch()
    return outcome


def _with_large_locals_exempt(sandbox: Sandbox, job: Compilation) -> Compilation | None:
    """Return a build that zeroes all locals but the large ones, which gcc's warnings point out."""
    words = (*job.words, *_ONLY_WARN, "-Wvla", "-Wlarger-than=1024")
    found = run_compiler(sandbox, structs.replace(job, words=words))
    if isinstance(found, str) or found.message != MADE_NO_PROGRAM:
        return None
    variables, given = defaultdict(list), dict(job.given)
    for file, line, column, name in _LARGE_LOCAL.findall(found.log):
        variables[file].append((int(line), int(column), name))
    for file, places in variables.items():
        content = given.get(file)
        text = content.decode("latin-1") if isinstance(content, bytes) else ""
        if not (marked := with_attribute(text, "uninitialized", places)):
            return None
        given[file] = marked.encode("latin-1")
    return structs.replace(job, given=given).with_flags(_ZERO_LOCALS, "-w") if variables else None


def _size_of(frame: bytes) -> float:
    """Read a frame's size from a line of -fstack-usage. It is infinite if it has no bound."""
    found = re.search(rb"\t(\d+)\t(?:static|dynamic,bounded)$", frame)
    return int(found[1]) if found else math.inf


def _missed_headers(job: Compilation, log: str) -> list[str]:
    names = job.program.project_names or [job.program.blanks.get("source", "")]
    sources = [data for name in names if isinstance(data := job.given.get(name), bytes)]
    return [
        header
        for header, includes_others, error in ONCE_IMPLIED
        if re.search(error, log)
        and any(
            re.search(includes_others.encode(), source, re.MULTILINE)
            and not re.search(_INCLUDES.format(header).encode(), source, re.MULTILINE)
            for source in sources
        )
    ]
