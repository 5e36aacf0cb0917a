"""Choosing what a source needs: when it is built, and when it is run."""

import re
from collections.abc import Callable
from pathlib import Path

from msgspec import structs

from grader.languages.commands import RunHabits
from grader.languages.habits import c_family, csharp, java, python
from grader.languages.habits.adaptation import FOLDER, RUNTIME, Adaptation
from grader.languages.sources import Source

_CONSOLE_COMMAND = re.compile(
    r"(?i)(?:[\"'@&;]|/c) *(cls|clear|pause|color|title|chcp|mode|cmd(?:\.exe)?)(?=[\"' >])"
)
_SLEEPS = re.compile(r"(?i)sleep|delay|timeout|setInterval")
# A program that can tell the time would notice a sleep that is left out. Seeding is no such use.
_TELLS_THE_TIME = re.compile(
    r"(?i)(?<!rand\()(?<!\(unsigned\))\btime(?:_ns)?\s*\(|clock|\bnow\b|perf_counter|monotonic"
    r"|gettime|tickcount|timeit|timer|timespec_get|alarm"
)
_SKIPPED_SLEEP_S = 60
_SLEEP_WALL_S = 10


def _pascal(source: Source) -> Adaptation:
    """The real crt unit talks to a terminal: it garbles the output, and waits forever for a key."""
    if not re.search(r"(?i)\bcrt\b", source.all_text):
        return Adaptation()
    return Adaptation(compile_files={"crt.pp": (RUNTIME / "crt.pp").read_bytes()})


# By the source's extension, so that they also hold for a teacher's own entry in config.yaml.
_ADAPTERS: dict[str, Callable[[Source], Adaptation]] = {
    ".c": c_family.adapt,
    ".cpp": c_family.adapt,
    ".cs": csharp.adapt,
    ".java": java.adapt,
    ".py": python.adapt,
    ".pas": _pascal,
}


def adaptations_for(source: Source) -> list[Adaptation]:
    """List the ways to build a source, each with fewer changes: none may be the reason for a CE."""
    adapter = _ADAPTERS.get(Path(source.language.source).suffix)
    full = adapter(source) if adapter else Adaptation()
    commands = _CONSOLE_COMMAND.findall(source.all_text)
    run_files = full.run_files | {f"{FOLDER}/{name}": b"#!/bin/sh\n" for name in sorted(commands)}
    full = structs.replace(full, run_files=run_files)
    ways = [full, structs.replace(full, text=None, other_texts={}), Adaptation(run_files=run_files)]
    return [way for index, way in enumerate(ways) if way not in ways[:index]]


def run_habits_for(source: Source) -> RunHabits:
    text, folder = source.all_text, f"{{program}}/{FOLDER}"
    sleeps = _SLEEPS.search(text)
    return RunHabits(
        search_paths=(
            ("PATH", folder),
            *([("PYTHONPATH", folder)] if source.language.is_python else []),
        ),
        skipped_sleep_s=_SKIPPED_SLEEP_S if sleeps and not _TELLS_THE_TIME.search(text) else 0,
        sleep_wall_s=_SLEEP_WALL_S if sleeps else 0,
        other_environment=c_family.other_environment(source),
    )
