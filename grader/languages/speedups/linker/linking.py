"""Joining a program's objects to the library. Only what compilers usually write is understood."""

import os
import struct
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from grader.languages.speedups.linker import elf
from grader.languages.speedups.linker.elf import ElfFile, ElfSegment, ElfSymbol, UnsupportedError
from grader.languages.speedups.linker.layout import PAGE, Placement, rounded_up
from grader.languages.speedups.linker.literals import Repeats, repeated_literals
from grader.model.patterns import lazy_pattern

_LOAD, _INTERPRETER, _STACK = 1, 3, 0x6474E551  # Types of segments.
_READ, _READ_AND_RUN, _READ_AND_WRITE = 4, 5, 6
_HEADERS_BYTES = elf.HEADER.size + 4 * elf.SEGMENT.size
_MOST_ADDRESS = (1 << 31) - (1 << 24)  # Nearer to 2 GiB, the real linker says what fits.
_ADDRESS, _DISTANCE = struct.Struct("<Q"), struct.Struct("<i")
# The types of relocation: R_X86_64_64, _32 and _32S; _PC32 and _PLT32; and the kinds of _GOTPCREL.
_ABSOLUTE = {1: struct.Struct("<q"), 10: struct.Struct("<I"), 11: _DISTANCE}
_RELATIVE, _THROUGH_TABLE = (2, 4), (9, 41, 42)
# Templates and inline functions, but for operators new and delete, which replace the library's.
_MAY_BE_REPEATED = lazy_pattern(r"_Z(?![nd])|DW\.ref\.")


class Exports(Struct, frozen=True, kw_only=True):
    """What a linker needs to know of the library."""

    end: int  # The address after its last segment.
    addresses: dict[str, int]  # Of the names that a program may use.
    weak: frozenset[str]  # Those of them that a program may define as well.
    reserved: frozenset[str]  # Other names that it has or looks for.


def link(library: Exports, path: str, objects: Sequence[bytes]) -> bytes | None:
    """Return an executable that loads the library from `path`. Return None if the real linker must
    make it, or say what is wrong."""
    try:
        return _link(library, os.fsencode(path) + b"\0", [*map(ElfFile, objects)])
    except elf.FAILURES:
        return None


def _link(library: Exports, path: bytes, objects: Sequence[ElfFile]) -> bytes:
    symbols = [each.symbols() for each in objects]
    placement = Placement(
        objects, rounded_up(library.end, PAGE), _ADDRESS.size * sum(map(len, symbols))
    )
    if placement.end > _MOST_ADDRESS:
        raise UnsupportedError("too large")
    own = _definitions(library, placement, symbols)
    table_at, repeats = placement.table_at, repeated_literals(objects, placement)
    for number, each in enumerate(objects):
        values = [_value_of(symbol, number, placement, own, library) for symbol in symbols[number]]
        value_at = partial(_value_in_relocation, symbols[number], values, repeats[number])
        _relocate(each, number, placement, value_at, table_at)
        table_at += _ADDRESS.size * len(values)
    return _executable(placement, own["main"], path)


def _definitions(
    library: Exports, placement: Placement, symbols: list[list[ElfSymbol]]
) -> dict[str, int]:
    """Find the address of each name that the objects share."""
    addresses: dict[str, int] = {}
    strong = set()
    for number, table in enumerate(symbols):
        for name, binding, kind, section, value in table:
            if binding == elf.LOCAL or section == elf.UNDEFINED:
                continue
            is_strong = binding == elf.GLOBAL
            if name in strong or (is_strong and name in addresses) or kind == elf.INDIRECT:
                raise UnsupportedError(name)
            if is_strong:
                strong.add(name)
            address = placement.addresses[number, section] + value
            if name != "main" and (name in library.addresses or name in library.reserved):
                # In a plain link, the library would use the program's definition.
                if is_strong or name not in library.weak or not _MAY_BE_REPEATED.match(name):
                    raise UnsupportedError(name)
                # Two copies of a function do no harm, but of data they do.
                if kind != elf.FUNCTION:
                    address = library.addresses[name]
            addresses.setdefault(name, address)
    return addresses


def _value_of(
    symbol: ElfSymbol, number: int, placement: Placement, own: dict[str, int], library: Exports
) -> int | None:
    """Return None for one that nothing which is loaded may refer to."""
    if symbol.binding != elf.LOCAL:
        if symbol.name == "_GLOBAL_OFFSET_TABLE_":  # The assembler names it, needed or not.
            return None
        return own[symbol.name] if symbol.name in own else library.addresses[symbol.name]
    if symbol.type == elf.INDIRECT or (number, symbol.section) not in placement.addresses:
        return None
    return placement.addresses[number, symbol.section] + symbol.value


def _value_in_relocation(
    symbols: list[ElfSymbol], values: list[int | None], repeats: Repeats, index: int, addend: int
) -> int | None:
    """Return a symbol's value, moved if it stands for a repeated literal. One is named by a label,
    or by its section and the addend."""
    symbol = symbols[index]
    shift = addend if symbol.type == elf.SECTION else 0
    first = repeats.get((symbol.section, symbol.value + shift))
    return values[index] if first is None else first - shift


def _relocate(
    file: ElfFile,
    number: int,
    placement: Placement,
    value_at: Callable[[int, int], int | None],
    table_at: int,
) -> None:
    content, start = placement.content, placement.start
    for section in file.sections:
        if section.type != elf.RELA or (number, section.info) not in placement.addresses:
            continue
        base, target = placement.addresses[number, section.info], file.sections[section.info]
        for offset, kind, symbol, addend in elf.RELOCATION.iter_unpack(file.content(section)):
            form, value = _ABSOLUTE.get(kind, _DISTANCE), value_at(symbol, addend)
            if value is None or offset + form.size > target.size or target.type == elf.NOBITS:
                raise UnsupportedError("relocation")
            if kind in _THROUGH_TABLE:
                entry = table_at + _ADDRESS.size * symbol
                _ADDRESS.pack_into(content, entry - start, value)
                value = entry - base - offset
            elif kind in _RELATIVE:
                value -= base + offset
            elif kind not in _ABSOLUTE:
                raise UnsupportedError("relocation")
            form.pack_into(content, base + offset - start, value + addend)


def _executable(placement: Placement, main: int, path: bytes) -> bytes:
    """Fill in the table that hooks.s reads, and put the headers before the two segments."""
    start, middle, end = placement.start, placement.writable_at, placement.end
    struct.pack_into(
        "<QQ", placement.content, placement.entry_at - start, main, placement.frames_at
    )
    at, fixed = rounded_up(_HEADERS_BYTES + len(path), PAGE), middle - start
    rest = len(placement.content) - fixed
    segments = [
        ElfSegment(_INTERPRETER, _READ, _HEADERS_BYTES, 0, 0, len(path), len(path), 1),
        ElfSegment(_LOAD, _READ_AND_RUN, at, start, start, fixed, fixed, PAGE),
        ElfSegment(_LOAD, _READ_AND_WRITE, at + fixed, middle, middle, rest, end - middle, PAGE),
        ElfSegment(_STACK, _READ_AND_WRITE, 0, 0, 0, 0, 0, 16),
    ]
    headers = elf.headers_of_executable(placement.entry_at, segments)
    return (headers + path).ljust(at, b"\0") + placement.content
