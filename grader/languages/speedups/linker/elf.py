"""The tables of a 64-bit ELF file for x86-64."""

import struct
from typing import NamedTuple

HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
SEGMENT = struct.Struct("<IIQQQQQQ")
RELOCATION = struct.Struct("<QIIq")  # place, type, symbol, addend
_SECTION = struct.Struct("<IIQQQQIIQQ")
_SYMBOL = struct.Struct("<IBBHQQ")
_MAGIC, _X86_64, _EXECUTABLE_FILE = b"\x7fELF\x02\x01", 62, 2

PROGBITS, SYMTAB, RELA, NOBITS = 1, 2, 4, 8  # Types of sections.
WRITABLE, ALLOCATED, EXECUTABLE, STRINGS = 1, 2, 4, 32  # Their flags.
LOCAL, GLOBAL = 0, 1  # Bindings of symbols. The others allow several definitions.
FUNCTION, SECTION, THREAD_LOCAL, INDIRECT = 2, 3, 6, 10  # Their types.
UNDEFINED = 0  # The section of one that is defined elsewhere.


class UnsupportedError(Exception):
    """The file needs something that only the real linker does."""


# What reading or linking raises for such a file, or for a damaged one.
FAILURES = (UnsupportedError, struct.error, LookupError, ValueError)


class ElfSection(NamedTuple):
    name: str
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


class ElfSymbol(NamedTuple):
    name: str
    binding: int
    type: int
    section: int
    value: int


class ElfSegment(NamedTuple):
    type: int
    flags: int
    offset: int
    address: int
    physical_address: int
    file_size: int
    size: int
    alignment: int


class ElfFile:
    """An object's or an executable's tables. A damaged file raises one of FAILURES."""

    def __init__(self, data: bytes) -> None:
        header = HEADER.unpack_from(data)
        if not header[0].startswith(_MAGIC) or header[2] != _X86_64:
            raise UnsupportedError("machine")
        self.data = data
        segments_at, sections_at = header[5:7]
        segments, _, sections, names_in = header[10:]
        table = self._bytes(segments_at, segments * SEGMENT.size)
        self.segments = [ElfSegment(*each) for each in SEGMENT.iter_unpack(table)]
        rows = [*_SECTION.iter_unpack(self._bytes(sections_at, sections * _SECTION.size))]
        names = self._bytes(*rows[names_in][4:6]).decode("latin-1")
        self.sections = [ElfSection(_name_at(names, row[0]), *row[1:]) for row in rows]

    def content(self, section: ElfSection) -> bytes:
        return self._bytes(section.offset, section.size)

    def symbols(self) -> list[ElfSymbol]:
        [table] = (each for each in self.sections if each.type == SYMTAB)
        names = self.content(self.sections[table.link]).decode("latin-1")
        return [
            ElfSymbol(_name_at(names, name), info >> 4, info & 15, section, value)
            for name, info, _, section, value, _ in _SYMBOL.iter_unpack(self.content(table))
        ]

    def _bytes(self, offset: int, size: int) -> bytes:
        if offset + size > len(self.data):
            raise UnsupportedError("cut short")
        return self.data[offset : offset + size]


def headers_of_executable(entry: int, segments: list[ElfSegment]) -> bytes:
    """Write the start of an executable that has a fixed address, and no sections."""
    sizes = (HEADER.size, SEGMENT.size, len(segments), 0, 0, 0)
    header = HEADER.pack(
        _MAGIC + b"\x01", _EXECUTABLE_FILE, _X86_64, 1, entry, HEADER.size, 0, 0, *sizes
    )
    return header + b"".join(SEGMENT.pack(*each) for each in segments)


def _name_at(names: str, offset: int) -> str:
    return names[offset : names.index("\0", offset)]
