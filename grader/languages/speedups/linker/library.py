"""The library: a static executable with start.c and the usual functions, but with no program."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import msgspec
from msgspec import structs

from grader.languages.clean_stack import START, START_FLAG, start_file
from grader.languages.commands import Program, command_for
from grader.languages.speedups.linker import elf
from grader.languages.speedups.linker.elf import ElfFile, UnsupportedError
from grader.languages.speedups.linker.linking import Exports, link
from grader.languages.speedups.linker.names import wanted_names
from grader.languages.speedups.prepared import find_or_prepare, run_tool
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file, digest

START_OBJECT = "grader-start.o"
_RECIPE = "1"  # Changed whenever a library would be made differently.
_EXECUTABLE, _EXPORTS = "library", "exports"
_JUMP = "grader_jump_to_"
_TRIAL, _TRIAL_STATUS = "int main(void) { return 42; }", 42


def library_for(
    sandbox: Sandbox, cache: Path, program: Program, command: tuple[str, ...]
) -> Program | None:
    """Return the library for a compiler's name and its flags for linking, if it can be made.

    This waits for another worker that is making it, so that a program is always laid out alike.
    """
    key = digest(_recipe_for(command), program.toolchain.identity, sandbox.tier)
    unbuilt = Program(language=program.language, toolchain=program.toolchain)
    return find_or_prepare(
        sandbox, cache, key, unbuilt, partial(_make, sandbox, unbuilt, command), wait=True
    )


def linked_onto(sandbox: Sandbox, folder: Path, objects: Sequence[bytes]) -> bytes | None:
    """Return the executable that these objects make with the library in a folder, if we can."""
    return link(_exports_in(folder), f"{sandbox.place_of_library(folder)}/{_EXECUTABLE}", objects)


@lru_cache(maxsize=8)  # A folder's name is never used again.
def _exports_in(folder: Path) -> Exports:
    return msgspec.msgpack.decode((folder / _EXPORTS).read_bytes(), type=Exports)


@lru_cache
def _recipe_for(command: tuple[str, ...]) -> str:
    return digest(_RECIPE, *command, _hooks(), start_file(), *wanted_names(command[0]))


def _hooks() -> bytes:
    return Path(__file__).with_name("hooks.s").read_bytes()


def _make(sandbox: Sandbox, unbuilt: Program, command: Sequence[str], folder: Path) -> bool:
    names = wanted_names(command[0])

    def made(name: str, given: dict[str, bytes], *words: str) -> bytes:
        if not run_tool(
            sandbox, unbuilt, (command[0], *given, "-o", name, *words), given, [name], folder
        ):
            raise UnsupportedError(name)
        return (folder / name).read_bytes()

    def linked(jumps: Sequence[str]) -> ElfFile:
        more = "".join(f".globl {_JUMP}{n}\n{_JUMP}{n}: jmp {n}@PLT\n" for n in jumps)
        given = {"hooks.s": _hooks() + more.encode(), START_OBJECT: start}
        flags = (START_FLAG, "-Wl,--entry=grader_entry", *(f"-u{name}" for name in names))
        return ElfFile(made(_EXECUTABLE, given, *flags, *command[1:]))

    try:
        start = made(START_OBJECT, {START: start_file()}, "-c", "-O2")
        trial = made("trial.o", {"trial.c": _TRIAL.encode()}, "-c")
        # Such a function is chosen as a program starts, and has no address until then.
        indirect = {each.name for each in linked(()).symbols() if each.type == elf.INDIRECT}
        exports = _exports_of(linked(sorted(indirect.intersection(names))))
    except elf.FAILURES:
        return False
    (folder / _EXPORTS).write_bytes(msgspec.msgpack.encode(exports))
    return _works(sandbox, structs.replace(unbuilt, folder=folder), trial)


def _exports_of(executable: ElfFile) -> Exports:
    symbols = [each for each in executable.symbols() if each.binding != elf.LOCAL]
    usable = [
        each
        for each in symbols
        if each.section != elf.UNDEFINED and each.type not in (elf.INDIRECT, elf.THREAD_LOCAL)
    ]
    addresses = {each.name.removeprefix(_JUMP): each.value for each in usable}
    return Exports(
        end=max(each.address + each.size for each in executable.segments),
        addresses=addresses,
        weak=frozenset(each.name for each in usable if each.binding != elf.GLOBAL),
        reserved=frozenset(each.name for each in symbols).difference(addresses),
    )


def _works(sandbox: Sandbox, library: Program, trial: bytes) -> bool:
    """Run a program on it, since a kernel or a C library may not take such an interpreter."""
    assert library.folder
    (path := library.folder / "trial").write_bytes(
        linked_onto(sandbox, library.folder, [trial]) or b""
    )
    path.chmod(0o555)
    program = structs.replace(library, library=library)
    command = command_for(program, ["{program}/trial"], cpu_s=10, memory_mib=256, output_mib=1)
    with anonymous_file() as output:
        return sandbox.run(command, (), output).exit_code == _TRIAL_STATUS
