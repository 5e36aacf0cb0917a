"""The library: a static executable with start.c and the usual functions, and room for a program."""

import struct
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.languages.clean_stack import START, START_FLAG, start_file
from grader.languages.commands import Program
from grader.languages.speedups.linker import elf
from grader.languages.speedups.linker.elf import ElfFile, ElfSegment, UnsupportedError
from grader.languages.speedups.linker.names import wanted_names
from grader.languages.speedups.prepared import find_or_prepare, run_tool
from grader.sandbox.box import Sandbox
from grader.storage.files import digest

START_OBJECT = "grader-start.o"
_RECIPE = "1"  # Changed whenever a Library would be made differently.
_FILE = "library"
_JUMP = "grader_jump_to_"
_NOTE, _PROPERTIES = 4, 0x6474E553  # Segments that a program can do without.


class Library(Struct, frozen=True, kw_only=True):
    """An executable without its sections and symbols, and what a linker needs to know of those."""

    image: bytes
    segments_at: int
    segments: list[ElfSegment]  # Two fewer than its table has room for.
    addresses: dict[str, int]  # Of the names that a program may use.
    weak: frozenset[str]  # Those of them that a program may define as well.
    reserved: frozenset[str]  # Other names that it has or looks for.
    start_object: bytes  # start.c compiled, for a plain link.


_loaded: dict[tuple[Path, str], Library] = {}


def library_for(
    sandbox: Sandbox, cache: Path, program: Program, command: Sequence[str]
) -> Library | None:
    """Return the library for a compiler's name and its flags for linking, if it can be made.

    This waits for another worker that is making it, so that a program is always laid out alike.
    """
    if library := _loaded.get(known_as := (cache, repr((program.toolchain.identity, command)))):
        return library
    is_cpp = "++" in Path(command[0]).name
    hooks, names = Path(__file__).with_name("hooks.s").read_bytes(), wanted_names(is_cpp=is_cpp)
    key = digest(_RECIPE, known_as[1], hooks, start_file(), *names)
    unbuilt = Program(language=program.language, toolchain=program.toolchain)
    fill = partial(_make, sandbox, unbuilt, command, hooks, names)
    ready = find_or_prepare(sandbox, cache, key, unbuilt, fill, wait=True)
    if not (ready and ready.folder):
        return None
    _loaded[known_as] = msgspec.msgpack.decode((ready.folder / _FILE).read_bytes(), type=Library)
    return _loaded[known_as]


def _make(
    sandbox: Sandbox,
    unbuilt: Program,
    command: Sequence[str],
    hooks: bytes,
    names: list[str],
    folder: Path,
) -> bool:
    def made(name: str, given: dict[str, bytes], *words: str) -> bytes:
        if not run_tool(
            sandbox, unbuilt, (command[0], *given, "-o", name, *words), given, [name], folder
        ):
            raise UnsupportedError(name)
        content = (folder / name).read_bytes()
        (folder / name).unlink()
        return content

    def linked(jumps: Sequence[str]) -> ElfFile:
        more = "".join(f".globl {_JUMP}{n}\n{_JUMP}{n}: jmp {n}@PLT\n" for n in jumps)
        given = {"hooks.s": hooks + more.encode(), START_OBJECT: start}
        return ElfFile(made("main", given, START_FLAG, *(f"-u{n}" for n in names), *command[1:]))

    try:
        start = made(START_OBJECT, {START: start_file()}, "-c", "-O2")
        # Such a function is chosen as a program starts, and has no address until then.
        indirect = {each.name for each in linked(()).symbols() if each.type == elf.INDIRECT}
        library = _described(linked(sorted(indirect.intersection(names))), start)
    except (UnsupportedError, struct.error, LookupError, ValueError):
        return False
    (folder / _FILE).write_bytes(msgspec.msgpack.encode(library))
    return True


def _described(executable: ElfFile, start_object: bytes) -> Library:
    segments = [each for each in executable.segments if each.type not in (_NOTE, _PROPERTIES)]
    if len(executable.segments) - len(segments) < 2:
        raise UnsupportedError("no room for two more segments")
    symbols = [each for each in executable.symbols() if each.binding != elf.LOCAL]
    usable = [
        each
        for each in symbols
        if each.section != elf.UNDEFINED and each.type not in (elf.INDIRECT, elf.THREAD_LOCAL)
    ]
    addresses = {each.name.removeprefix(_JUMP): each.value for each in usable}
    return Library(
        image=executable.data[: max(each.offset + each.file_size for each in segments)],
        segments_at=executable.segments_at,
        segments=segments,
        addresses=addresses,
        weak=frozenset(each.name for each in usable if each.binding != elf.GLOBAL),
        reserved=frozenset(each.name for each in symbols).difference(addresses),
        start_object=start_object,
    )
