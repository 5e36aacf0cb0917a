"""Text as people really save it."""

import codecs
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

CHUNK = 1 << 18
_DOS_END = b"\x1a"
# UTF-32 comes first, since its little-endian mark starts like UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _marked_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    return None


def _unmarked_utf16(data: bytes) -> str | None:
    """Source code is mostly ASCII, so in UTF-16 every other byte is zero."""
    for zeros, others, encoding in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
        if data[zeros::2].count(0) * 4 > len(data) and not data[others::2].count(0):
            return encoding
    return None


def decode(data: bytes) -> str:
    """By its byte-order mark, else UTF-8, else cp1252. Detectors misread short Portuguese."""
    if encoding := _marked_encoding(data) or _unmarked_utf16(data):
        return data.decode(encoding, errors="replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def clean_text(data: bytes) -> str:
    """Decoded, with LF line ends and no DOS end-of-file mark."""
    text = decode(data).lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def path_text(path: str | os.PathLike[str]) -> str:
    """A file name as valid text, even if it came out of a zip in another encoding."""
    return decode(os.fsencode(path))


def clean_chunks(path: str | Path) -> Iterator[bytes]:
    """A test's file, without what Windows adds: a byte-order mark, UTF-16, CRLF and Ctrl-Z."""
    with open(path, "rb", buffering=0) as stream:
        chunk = stream.read(CHUNK)
        encoding = _wide_or_marked(chunk)
        decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
        held = b""
        while chunk:
            chunk = held + (decoder.decode(chunk).encode() if decoder else chunk)
            held = chunk[-1:] if chunk.endswith((b"\r", _DOS_END)) else b""
            if held or b"\r" in chunk:
                chunk = chunk[: len(chunk) - len(held)].replace(b"\r\n", b"\n")
            yield chunk
            chunk = stream.read(CHUNK)
        if held == b"\r":
            yield held


def input_chunks(path: str | Path) -> Iterator[bytes]:
    """Clean, and with its last line ended: programs that read by lines count on that."""
    last = b"\n"
    for chunk in clean_chunks(path):
        last = chunk[-1:] or last
        yield chunk
    if last != b"\n":
        yield b"\n"


def _wide_or_marked(start: bytes) -> str | None:
    return _marked_encoding(start) or (_unmarked_utf16(start[:64]) if 0 in start[:2] else None)


def has_byte_order_mark(start: bytes) -> bool:
    return _marked_encoding(start) is not None


def changes_tokens(stream: IO[bytes]) -> bool:
    """Whether cleaning would change more than whitespace."""
    if _wide_or_marked(stream.read(64)):
        return True
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - 1))
    return stream.read(1) == _DOS_END
