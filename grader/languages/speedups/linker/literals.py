"""Equal string literals of different objects have one address, as the real linker leaves them.

Beginners compare strings with ==, which works only for that reason.
"""

from array import array
from collections.abc import Iterator, Sequence

from grader.languages.speedups.linker import elf
from grader.languages.speedups.linker.elf import ElfFile
from grader.languages.speedups.linker.layout import Placement

_BY_WIDTH = {1: "B", 2: "H", 4: "I"}  # The type of an array of characters.
Repeats = dict[tuple[int, int], int]  # By a literal's section and offset, its first copy's address.


def repeated_literals(objects: Sequence[ElfFile], placement: Placement) -> list[Repeats]:
    """Find those of each object that an earlier object has too."""
    first: dict[tuple[int, int, bytes], int] = {}
    repeats: list[Repeats] = [{} for _ in objects]
    for (number, index), start in placement.addresses.items() if len(objects) > 1 else ():
        section = objects[number].sections[index]
        if not section.flags & elf.STRINGS:
            continue
        content = objects[number].content(section)
        for offset, text in _literals(content, section.entry_size):
            key = section.entry_size, section.alignment, text
            if (kept := first.setdefault(key, start + offset)) != start + offset:
                repeats[number][index, offset] = kept
    return repeats


def _literals(content: bytes, width: int) -> Iterator[tuple[int, bytes]]:
    """Yield each one's offset and text. Raise KeyError or ValueError if the section is damaged."""
    characters, at = array(_BY_WIDTH[width], content), 0
    while at < len(characters):
        end = characters.index(0, at)
        yield at * width, content[at * width : end * width]
        at = end + 1
