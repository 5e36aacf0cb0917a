"""The package that an import is putting together, its origin, and helpers for all importers."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from uuid import UUID

import yaml
from msgspec import Struct

from grader.context import Context
from grader.exchange.bundle import Cleaned, Content
from grader.exchange.naming import unaccented
from grader.model.limits import MIB
from grader.model.messages import Message
from grader.problem.extras import EXTRAS, GRADER_YAML_FORMAT
from grader.problem.named_files import FileNames
from grader.problem.package import inside
from grader.storage.files import digest
from grader.storage.text import read_text

MAX_SOURCE_MIB = 16
_MAX_NAME = 100


class ImportSource(Struct, frozen=True, kw_only=True):
    """The package that is being imported."""

    context: Context
    folder: Path
    name: str
    time_limit: float | None  # This and the next are the caller's, in place of the package's.
    memory_limit: int | None
    work: Path  # A folder for the files that the package's programs make.


class Draft(Struct, kw_only=True):
    """The new package, before it is written."""

    files: dict[str, Content] = {}
    executable: set[str] = set()
    links: dict[str, str] = {}  # From a link's name to that of its target in the package.
    lost: list[Message] = []  # What did not carry over, or changed on the way.

    def add_script(self, name: str, text: bytes) -> None:
        self.files[name] = text
        self.executable.add(name)

    def add_test(self, name: str, given: Path, answer: Path, *, first: str) -> None:
        """Add a test under data/, or links to it if `first` is another name that it has."""
        for end, path in ((".in", given), (".ans", answer)):
            if first == name:
                self.files[f"data/{name}{end}"] = Cleaned(str(path))
            else:
                self.links[f"data/{name}{end}"] = f"data/{first}{end}"

    def add_file_names(self, names: FileNames) -> None:
        """Write a grader.yaml with `input_file` and `output_file`, if there is either."""
        if names:
            self.files[EXTRAS] = as_yaml({"format": GRADER_YAML_FORMAT, **names.as_keys})

    def add_settings(self, name: str, settings: Mapping[str, object]) -> None:
        """Add data/NAME.yaml, unless it would be empty."""
        if settings:
            self.files[f"data/{name}.yaml"] = as_yaml(settings)


def within(folder: Path, name: str) -> Path:
    """Resolve a path that the package itself names, refusing one that leads outside it."""
    return inside(folder, folder / name.replace("\\", "/").replace("\0", ""))


def text_of(path: Path) -> str:
    return read_text(path, MAX_SOURCE_MIB * MIB)


def plain_name(name: str) -> str:
    """Turn any name into a file name that the ICPC format allows."""
    return re.sub(r"^[.-]|[^\w.-]|^$", "_", unaccented(name)[-_MAX_NAME:], flags=re.ASCII)


def as_yaml(values: Mapping[str, object]) -> bytes:
    plain = yaml.safe_dump(dict(values), sort_keys=False, allow_unicode=True, width=1000)
    return plain.encode(errors="replace")


def time_keys(seconds: float) -> dict[str, float]:
    """Return `time_limit`, and a `time_resolution` that divides it if it is not whole."""
    if seconds == int(seconds):
        return {"time_limit": int(seconds)}
    steps = (step for step in (0.1, 0.01) if math.isclose(seconds, round(seconds / step) * step))
    return {"time_limit": seconds, "time_resolution": next(steps, seconds)}


def uuid_for(identity: str) -> str:
    """Return a uuid that is always the same for the same text."""
    return str(UUID(digest(identity)[:32], version=4))


def problem_yaml(
    uuid: str, titles: Mapping[str, str], kind: str | list[str] | None, limits: Mapping[str, float]
) -> bytes:
    values = {"type": kind, "name": dict(titles), "uuid": uuid, "limits": dict(limits)}
    if kind is None:
        del values["type"]
    return as_yaml({"problem_format_version": "2025-09", **values})


def script(package: str, name: str) -> bytes:
    """Read one of the shell scripts that an importer puts into packages."""
    return (Path(__file__).parents[1] / package / name).read_bytes()
