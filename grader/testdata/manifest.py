"""generators/tests.sha256, in the form that `sha256sum -c` reads from the problem's folder."""

import re
from collections.abc import Mapping
from pathlib import Path

from grader.model.limits import MIB
from grader.model.patterns import lazy_pattern
from grader.problem.package import inside
from grader.storage.text import read_text

MANIFEST = "generators/tests.sha256"
_LINE = lazy_pattern(r"^([0-9a-f]{64}) [ *]data/(\S+)", re.MULTILINE)


def read_manifest(folder: Path) -> dict[str, str] | None:
    if not (folder / MANIFEST).exists():
        return None
    text = read_text(inside(folder, folder / MANIFEST), 64 * MIB)
    return {name: checksum for checksum, name in _LINE.findall(text)}


def encode_manifest(files: Mapping[str, str]) -> bytes:
    return "".join(f"{files[name]}  data/{name}\n" for name in sorted(files)).encode()


def differing(recorded: Mapping[str, str], made: Mapping[str, str]) -> list[str]:
    return sorted(name for name in {*recorded, *made} if recorded.get(name) != made.get(name))
