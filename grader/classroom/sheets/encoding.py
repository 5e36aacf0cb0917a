"""Decoding that can be undone, for the teacher's files that we add to."""

import codecs

from msgspec import Struct

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Encoding(Struct, frozen=True):
    name: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.name, "surrogateescape")


def decoded(data: bytes) -> tuple[str, Encoding]:
    """By the rule of `storage.text.decode`."""
    mark, name = next((each for each in _MARKS if data.startswith(each[0])), (b"", ""))
    if not name and 0 in data[:2]:
        name = "utf-16-le" if data[0] else "utf-16-be"
    if not name:
        try:
            return data.decode(), Encoding()
        except UnicodeDecodeError:
            name = "cp1252"
    errors = "surrogateescape" if name in ("utf-8", "cp1252") else "replace"
    return data[len(mark) :].decode(name, errors), Encoding(name, mark)
