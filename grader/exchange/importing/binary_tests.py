"""Refusing binary tests that the judge, which reads every test as text, would alter."""

from pathlib import Path

from grader.model.messages import msg
from grader.storage.files import raw_chunks
from grader.storage.text import clean_chunks, has_byte_order_mark

WOULD_BE_ALTERED = msg(
    "a test is binary, and grader would take a byte-order mark, CRLF or Ctrl-Z in it for "
    "the marks of an editor. Encode the tests as text."
)
_START_BYTES = 65536


def looks_binary(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(_START_BYTES)
    return b"\0" in start and not has_byte_order_mark(start)


def is_altered(path: Path) -> bool:
    return sum(map(len, clean_chunks(path))) != sum(map(len, raw_chunks(path)))
