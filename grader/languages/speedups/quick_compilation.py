"""Choosing the quick form of a compilation. If that fails, the plain one decides."""

from pathlib import Path

from grader.languages.compiler import Compilation
from grader.languages.gcc import links_with_gcc
from grader.languages.sources import Source
from grader.languages.speedups.warmup import with_warm_up
from grader.sandbox.box import Sandbox


def quick_compilation(
    sandbox: Sandbox, cache: Path, job: Compilation, source: Source, *, wait: bool
) -> Compilation | None:
    """Return None if there is none or, without `wait`, if another worker is still preparing it."""
    if job.program.toolchain.is_plain:
        return None
    # A warm-up that depends on the main text may not suit the other units.
    warm_up = source.language.warm_up
    may_warm_up = not source.units or bool(warm_up and not warm_up.when)
    if job.words[0] == "javac":
        from grader.languages.speedups.java import with_forked_javac

        warm = with_warm_up(sandbox, cache, job, source.text, wait=True) if may_warm_up else None
        return with_forked_javac(sandbox, cache, warm or job) or warm
    warm = with_warm_up(sandbox, cache, job, source.text, wait=wait) if may_warm_up else None
    if (
        warm
        or source.units
        or not (source.language.source.endswith(".cpp") and links_with_gcc(job.words))
    ):
        return warm
    from grader.languages.speedups.headers import with_own_headers

    return with_own_headers(sandbox, cache, job, source.text)
