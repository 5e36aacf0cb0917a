"""Finding Java's public class, which names the file, and the main class, which starts the run."""

import struct
from collections.abc import Mapping, Sequence

from grader.model.patterns import lazy_pattern

_NOT_CODE = lazy_pattern(
    r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:\\.|.)*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?'
)
_TOKEN = lazy_pattern(r"[\w$]+|[{}();]")
_TYPE_WORDS = ("class", "interface", "enum", "record")
DEFAULT_CLASS = "Main"
_MAX_NAME_BYTES = 240
# Bytes that follow each tag of a class file's constant pool. Tag 1, text, has its own length.
_CONSTANT_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4}
_CONSTANT_SIZES |= {15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}
_PUBLIC, _STATIC = 1, 8
_TAKES_ARGUMENTS = b"([Ljava/lang/String;)V"


def code_only(text: str) -> str:
    """Blank out comments and literals. All the rest keeps its place."""
    return _NOT_CODE.sub(lambda found: " " * len(found[0]), text)


def public_class(text: str) -> str | None:
    depth, public, previous = 0, False, ""
    for token in _TOKEN.findall(_NOT_CODE.sub(" ", text)):
        if token in "{(})":
            depth += 1 if token in "{(" else -1
        if depth == 0 and public and previous in _TYPE_WORDS and token not in "{}();":
            return str(token) if len(token.encode()) <= _MAX_NAME_BYTES else None
        if depth == 0:
            public = token not in "};" and (public or token == "public")
        previous = token
    return None


def main_class(
    files: Mapping[str, bytes], preferred: Sequence[str | None], text: str
) -> str | None:
    """Choose among the classes with a `main`: the first preferred one, else the first in `text`."""
    candidates = []
    for path, data in files.items():
        if path.endswith(".class") and (rank := _rank_of_main(data)) is not None:
            name = path.removesuffix(".class").replace("/", ".")
            simple = name.rpartition(".")[2]
            choice = [*preferred, simple].index(name if name in preferred else simple)
            candidates.append((rank, choice, "$" in simple, text.find(f"class {simple}"), name))
    return min(candidates)[-1] if candidates else None


def _rank_of_main(data: bytes) -> int | None:
    """Rank a class: 0 for `public static void main(String[])`, 1 for a form of newer Javas."""
    try:
        mains = [(flags, kind) for name, flags, kind in _methods(data) if name == b"main"]
    except (struct.error, LookupError):
        return None
    classic = _PUBLIC | _STATIC
    ranks = [
        0 if flags & classic == classic and kind == _TAKES_ARGUMENTS else 1
        for flags, kind in mains
        if kind in (_TAKES_ARGUMENTS, b"()V")
    ]
    return min(ranks, default=None)


def _methods(data: bytes) -> list[tuple[bytes, int, bytes]]:
    """Read the name, access flags and descriptor of each method in a class file."""

    def short(at: int) -> int:
        return int(struct.unpack_from(">H", data, at)[0])

    texts: dict[int, bytes] = {}
    at, index = 10, 1
    while index < short(8):
        tag = data[at]
        size = 2 + short(at + 1) if tag == 1 else _CONSTANT_SIZES[tag]
        if tag == 1:
            texts[index] = data[at + 3 : at + 1 + size]
        at += 1 + size
        index += 2 if size == 8 and tag != 1 else 1  # A long or a double takes two places.
    at += 8 + 2 * short(at + 6)  # past the class's names and interfaces
    for _fields_then_methods in range(2):
        members = []
        count, at = short(at), at + 2
        for _ in range(count):
            flags, name, kind, attributes = struct.unpack_from(">4H", data, at)
            members.append((texts[name], flags, texts[kind]))
            at += 8
            for _ in range(attributes):
                at += 6 + struct.unpack_from(">I", data, at + 2)[0]
    return members
