"""A language's commands, with their blanks filled in."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.languages import jvm
from grader.languages.toolchain import Toolchain
from grader.model.language import Language
from grader.model.limits import KIB, MIB
from grader.model.patterns import lazy_pattern
from grader.sandbox.command import Command
from grader.storage.entries import Lease

SCRATCH_MIB = 64
_MIN_HEAP_MIB = 32
_MAX_STACK_MIB = 1024  # the most that the JVM takes
_BLANK = lazy_pattern(r"\{(\w+)\}")


class RunHabits(Struct, frozen=True, kw_only=True):
    """What a beginner's program gets when it runs. It may also start processes."""

    search_paths: tuple[tuple[str, str], ...]  # Variables, each with a folder to put first in it.
    skipped_sleep_s: float
    sleep_wall_s: float
    other_environment: tuple[tuple[str, str], ...]  # For a second run of a test that it fails.


class Program(Struct, frozen=True, kw_only=True):
    """A built source, ready to run."""

    language: Language
    toolchain: Toolchain
    folder: Path | None = None
    blanks: dict[str, str] = {}  # What its commands need to know, such as its main class.
    log: str = ""  # The compiler's messages.
    lease: Lease | None = None  # Keeps its folder in the cache.
    library: "Program | None" = None  # The build that its executable loads as it starts.
    locale: "Program | None" = None  # The compiled Brazilian locale, if the source uses locales.
    asks_for_locale: bool = False  # The source names pt_BR.
    data_files: dict[str, bytes] = {}  # What it finds in its working folder.
    habits: RunHabits | None = None
    project_names: dict[str, str] = {}  # For a project, the `own_names` of its Layout.


def fill(text: str, blanks: Mapping[str, str]) -> str:
    return _BLANK.sub(lambda blank: blanks.get(blank[1], blank[0]), text)


def source_blanks(language: Language, text: str) -> dict[str, str]:
    public = jvm.public_class(text) if "{class}" in language.source else None
    blanks = {"class": public or jvm.DEFAULT_CLASS}
    return blanks | {"source": fill(language.source, blanks)}


def command_for(
    program: Program,
    words: Sequence[str],
    *,
    cpu_s: float,
    memory_mib: int,
    output_mib: int,
    args: Sequence[str] = (),
    scratch_mib: int = SCRATCH_MIB,
    children: bool = False,
) -> Command:
    language, toolchain = program.language, program.toolchain
    blanks = program.blanks | {
        "prefix": toolchain.prefix,
        "memory_mib": str(memory_mib),
        "heap_mib": str(max(memory_mib - language.runtime_memory, _MIN_HEAP_MIB)),
        "stack_kib": str(min(memory_mib, _MAX_STACK_MIB) * KIB),
    }
    if program.project_names and not language.multi_file:
        usual = language.source  # A project's entry keeps its own place and name.
        own = {usual: "./{source}", f"{{program}}/{usual}": "{program}/{source}"}
        words = [own.get(word, word) for word in words]
    tool = toolchain.tools.get(words[0]) or fill(words[0], blanks)
    folders = [*map(os.path.dirname, toolchain.tools.values()), "/usr/bin", "/bin"]
    return Command(
        argv=(tool, *(fill(word, blanks) for word in words[1:]), *args),
        environment=(
            ("PATH", ":".join(dict.fromkeys(folders))),
            *((name, fill(value, blanks)) for name, value in language.environment),
        ),
        program=program.folder,
        library=program.library.folder if program.library else None,
        readable=toolchain.readable,
        cpu_s=cpu_s,
        wall_s=2 * cpu_s + 1,
        memory_bytes=memory_mib * MIB,
        output_bytes=output_mib * MIB,
        scratch_bytes=scratch_mib * MIB,
        children=children or language.starts_processes,
        shell=language.starts_processes,
    )


def with_habits(program: Program, command: Command) -> list[Command]:
    """List the ways to run a command with the program's habits allowed, the likeliest first."""
    if not (habits := program.habits):
        return [command]
    usual = dict(command.environment)
    paths = [
        (name, f"{folder}:{usual[name]}" if name in usual else folder)
        for name, folder in habits.search_paths
    ]
    first = structs.replace(
        command,
        environment=(*command.environment, *paths),
        forks=True,
        skipped_sleep_s=habits.skipped_sleep_s,
        sleep_wall_s=habits.sleep_wall_s,
    )
    second = structs.replace(first, environment=first.environment + habits.other_environment)
    return [first, second] if habits.other_environment else [first]
