"""Turns bytes into text, and undoes what Windows editors add to a file."""

import codecs
import hashlib
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from msgspec import Struct

from grader.storage.files import read_capped

CHUNK = 1 << 18
UTF_8, CP1252 = "utf_8", "cp1252"
_ENCODINGS = [UTF_8, "utf_32", "utf_16", CP1252]  # Of those that fit, the first is taken.
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_DOS_END = b"\x1a"


class Encoding(Struct, frozen=True):
    """How a file was saved."""

    name: str = UTF_8
    marked: bool = False  # It starts with a byte-order mark.
    damaged: bool = False  # Its bytes fit no encoding.

    def encode(self, text: str) -> bytes:
        return text.encode("utf_8_sig" if self == Encoding(UTF_8, marked=True) else self.name)


def decoded(data: bytes) -> tuple[str, Encoding]:
    """Return the text and its encoding. Bytes that fit none are read as UTF-8, with U+FFFD."""
    if _is_plain_utf_8(data):
        return data.decode(), Encoding()
    from charset_normalizer import from_bytes

    # The library's ranking is not used: it takes short UTF-8 such as "30°C" for cp1252.
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    for fit in sorted(fits, key=lambda fit: _ENCODINGS.index(fit.encoding)):
        return str(fit), Encoding(fit.encoding, fit.bom)
    return data.decode(errors="replace"), Encoding(damaged=True)


def _is_plain_utf_8(data: bytes) -> bool:
    """Tell the usual case at once. The library takes long to load, and 0.1 ms for a short text."""
    if has_byte_order_mark(data):
        return False
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def decoded_list(data: bytes) -> tuple[str, Encoding]:
    """Like `decoded`, for a list of names, which Excel also saves as "CSV (MS-DOS)"."""
    if (usual := decoded(data))[1] not in (Encoding(CP1252), Encoding(damaged=True)):
        return usual
    from charset_normalizer import from_bytes

    fits = from_bytes(data, cp_isolation=[CP1252, "cp850"], threshold=math.inf)
    return (str(fit), Encoding(fit.encoding)) if (fit := fits.best()) else usual


def decode(data: bytes) -> str:
    return decoded(data)[0]


def clean_text(data: bytes) -> str:
    """Decode, and give the text LF line ends and no DOS end-of-file mark."""
    return tidied(decode(data))


def read_text(path: Path, max_bytes: int) -> str:
    """Read a file as `clean_text`. Raises InputError if it is unreadable or too large."""
    return clean_text(read_capped(path, max_bytes))


def tidied(text: str) -> str:
    """Give text LF line ends, and drop a byte-order mark and a DOS end-of-file mark."""
    text = text.lstrip("\ufeff").removeprefix(codecs.BOM_UTF8.decode(CP1252)).rstrip("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def start_of(data: bytes, size: int) -> bytes:
    """Cut bytes to at most `size`, and not within a UTF-8 character: half of one would make all
    the rest read as cp1252."""
    cuts = range(size, max(size - 4, -1), -1)
    return data[: next((at for at in cuts if at >= len(data) or data[at] & 0xC0 != 0x80), size)]


def path_text(path: str | os.PathLike[str]) -> str:
    """Return a file name as valid text, even if it came out of a zip in another encoding."""
    name = os.fspath(path)
    return name if name.isascii() else decode(os.fsencode(name))


def clean_chunks(path: str | Path) -> Iterator[bytes]:
    """Read a test's file without what Windows adds: a byte-order mark, UTF-16, CRLF and Ctrl-Z."""
    with open(path, "rb", buffering=0) as stream:
        chunk, held = stream.read(CHUNK), b""
        if has_byte_order_mark(chunk):
            chunk = decode(chunk + stream.readall()).encode()
        while chunk:
            chunk = held + chunk
            held = chunk[-1:] if chunk.endswith((b"\r", _DOS_END)) else b""
            if held or b"\r" in chunk:
                chunk = chunk[: len(chunk) - len(held)].replace(b"\r\n", b"\n")
            yield chunk
            chunk = stream.read(CHUNK)
        if held == b"\r":
            yield held


def input_chunks(path: str | Path) -> Iterator[bytes]:
    """Read a test's file as `clean_chunks` does, and end its last line if it is not ended."""
    last = b"\n"
    for chunk in clean_chunks(path):
        last = chunk[-1:] or last
        yield chunk
    if last != b"\n":
        yield b"\n"


def clean_digest(path: str) -> str:
    """Return the SHA-256 of what `clean_chunks` reads."""
    total = hashlib.sha256()
    for chunk in clean_chunks(path):
        total.update(chunk)
    return total.hexdigest()


def has_byte_order_mark(start: bytes) -> bool:
    return start.startswith(_MARKS)


def changes_tokens(stream: IO[bytes]) -> bool:
    """Tell whether cleaning would change more than whitespace."""
    if has_byte_order_mark(stream.read(4)):
        return True
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - 1))
    return stream.read(1) == _DOS_END
