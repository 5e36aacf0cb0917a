"""A feature is something that a source has, and another may share. It is known by a number: a hash
of what it is, with its kind in the lowest bits."""

from enum import IntEnum
from functools import lru_cache
from hashlib import blake2b

FEATURE_MASK = 2**42 - 1
KIND_MASK = 15


class FeatureKind(IntEnum):
    STRUCTURE = 0
    NAME = 1
    NUMBER = 2
    STRING = 3
    COMMENT = 4
    SPELLING = 5
    LAYOUT = 6
    LINE = 7  # As it is written, with its names and its spacing.
    WRONG_OUTPUT = 8
    WHOLE = 9  # All its tokens in their order, with their types and numbers.
    VERBATIM = 10  # The same, with its names and strings too.


@lru_cache(maxsize=4096)
def feature_of(kind: FeatureKind, text: str) -> int:
    hashed = int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=6).digest())
    return hashed & FEATURE_MASK & ~KIND_MASK | kind
