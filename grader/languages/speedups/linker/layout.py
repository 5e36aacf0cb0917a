"""Where a program's sections go: after the library, first what is read-only, then the rest."""

from collections.abc import Sequence

from grader.languages.speedups.linker import elf
from grader.languages.speedups.linker.elf import ElfFile, ElfSection, UnsupportedError

PAGE = 4096
_GAP = 4096  # After the globals, as in start.c.
_LEAD = 64  # Before them, about what the start-up files have there.
_MOST_ALIGNMENT = PAGE
# A function that lacks its return runs on: into the next, as in a plain link, or as in start.c.
_NO_OPERATION, _HALT = b"\x90", b"\xf4"
_UNWIND, _INIT_ARRAY = 0x70000001, 14  # Types of sections.
# Each kind of section by how its name starts, in the linker's own order.
CODE = (".text.unlikely", ".text.exit", ".text.startup", ".text.hot", ".text")
CONSTANTS = (".rodata", ".gcc_except_table", ".data.rel.ro")
FRAMES, CONSTRUCTORS, DATA, ZEROS = ".eh_frame", ".init_array", ".data", ".bss"
_KINDS = (*CODE, *CONSTANTS, DATA, ZEROS)
Place = tuple[int, int]  # An object's index, and its section's.


class Placement:
    """The addresses of the sections of some objects. `content` holds those that are not zeros."""

    def __init__(self, objects: Sequence[ElfFile], start: int, table_bytes: int) -> None:
        self._objects, self.start, self.content = objects, start, bytearray()
        self.addresses: dict[Place, int] = {}
        self._by_kind: dict[str, list[Place]] = {}
        for number, each in enumerate(objects):
            for index, section in enumerate(each.sections):
                if kind := _kind_of(section):
                    self._by_kind.setdefault(kind, []).append((number, index))
        for kind in CODE:
            self._add(kind)
            self.content += _HALT
        self._add(*CONSTANTS)
        self.frames_at = self._pad(8)
        self._add(FRAMES)
        self.content += bytes(4)  # ends the frames
        self.entry_at = self._pad(8)  # The table that hooks.s reads.
        self.content += bytes(16)
        self._add(CONSTRUCTORS)
        self.content += bytes(8)
        self.table_at = self._pad(8)  # The global offset table.
        self.content += bytes(table_bytes)
        self.writable_at = self._pad(PAGE)
        self.content += bytes(_LEAD)
        self._add(DATA)
        self.end = start + len(self.content) + _GAP
        for place in self._by_kind.get(ZEROS, ()):
            section = objects[place[0]].sections[place[1]]
            self.addresses[place] = rounded_up(self.end, section.alignment)
            self.end = self.addresses[place] + section.size
        self.end += _GAP

    def _add(self, *kinds: str) -> None:
        for kind in kinds:
            for number, index in self._by_kind.get(kind, ()):
                section = self._objects[number].sections[index]
                # A gap among the frames would end them.
                alignment = 1 if kind == FRAMES else section.alignment
                filler = _NO_OPERATION if kind in CODE else b"\0"
                self.addresses[number, index] = self._pad(alignment, filler)
                self.content += self._objects[number].content(section)

    def _pad(self, alignment: int, filler: bytes = b"\0") -> int:
        self.content += filler * (-len(self.content) % max(alignment, 1))
        return self.start + len(self.content)


def rounded_up(number: int, alignment: int) -> int:
    return number + -number % max(alignment, 1)


def _kind_of(section: ElfSection) -> str | None:
    """Return None for a section that is not loaded."""
    name, flags = section.name, section.flags
    if name == ".note.GNU-stack" and flags & elf.EXECUTABLE:
        raise UnsupportedError("an executable stack")
    if name.startswith((".gnu.warning", ".gnu.lto")):
        raise UnsupportedError(name)
    if not flags & elf.ALLOCATED or name == ".note.gnu.property":
        return None
    if name == FRAMES and section.type in (_UNWIND, elf.PROGBITS):
        return name
    if (name, section.type, section.alignment) == (CONSTRUCTORS, _INIT_ARRAY, 8):
        return name
    kind = next((each for each in _KINDS if f"{name}.".startswith(f"{each}.")), None)
    is_usual = section.type == (elf.NOBITS if kind == ZEROS else elf.PROGBITS)
    may_be_written = kind in (".data.rel.ro", DATA, ZEROS)
    if not (kind and is_usual) or section.alignment > _MOST_ALIGNMENT:
        raise UnsupportedError(name)
    if bool(flags & elf.WRITABLE) != may_be_written or bool(flags & elf.EXECUTABLE) != (
        kind in CODE
    ):
        raise UnsupportedError(name)
    return kind
