"""A package's checker, interactor or generator, and the commands that build and start it."""

import ast
import re
import shlex
import warnings
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from grader.exchange.importing.draft import MAX_SOURCE_MIB
from grader.languages.buffering import UNBUFFERING
from grader.model.errors import InputError, file_error
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.storage.files import read_capped
from grader.storage.text import clean_text
from grader.storage.yamlfile import Node

LANGUAGES = {
    **dict.fromkeys((".cpp", ".cc", ".cxx"), "cpp"),
    ".c": "c",
    **dict.fromkeys((".py", ".py3"), "python"),
}
HEADERS = (".h", ".hh", ".hpp")
# As for a submission, so that a generator's output is the same each time.
PYTHON_SETTINGS = "export PYTHONHASHSEED=0 PYTHONUTF8=1 PYTHONINTMAXSTRDIGITS=0"
_BUILT = "grader-program"
# Old sources have globals called `data` or `size`, which C++17 made ambiguous.
_STANDARDS = {"cpp": ("gnu++17", "gnu++20", "gnu++11"), "c": ("gnu11",)}


class ForeignProgram(Struct, frozen=True, kw_only=True):
    """A program of the package. It is built and run only in the sandbox."""

    path: Path  # Of its main file.
    language: str  # c, cpp or python. Empty for a binary, or a script with a #! line.
    files: dict[str, bytes]  # The main file first.
    flags: tuple[str, ...] = ()
    unbuffered: bool = False

    @property
    def start(self) -> str:
        """The name of the file to run."""
        return _BUILT if self.language in _STANDARDS else next(iter(self.files))

    @property
    def python_flags(self) -> list[str]:
        return ["-B", "-u"] if self.unbuffered else ["-B"]

    @property
    def all_files(self) -> dict[str, bytes]:
        if not (self.unbuffered and self.language in _STANDARDS):
            return self.files
        return self.files | {f"grader-unbuffer.{self.language}": UNBUFFERING}

    def build_command(self) -> str:
        """Return the line of sh that builds it in its own folder, if it is in C or C++."""
        if self.language not in _STANDARDS:
            return "true"
        units = [
            f"./{name}" for name in self.all_files if LANGUAGES.get(Path(name).suffix) in _STANDARDS
        ]
        compiler = "c++" if self.language == "cpp" else "cc"
        rest = ["-O2", "-w", "-I.", "-o", _BUILT, *units, *self.flags, "-lm"]
        tries = ([compiler, f"-std={each}", *rest] for each in _STANDARDS[self.language])
        return " || ".join(map(shlex.join, tries))


def foreign_program(
    paths: Sequence[Path],
    language: str = "",
    flags: Iterable[str] = (),
    *,
    unbuffered: bool = False,
) -> ForeignProgram:
    """Read a program's files. It is named after the first that is a source."""
    main = next((path for path in paths if path.suffix in LANGUAGES), paths[0])
    files = {path.name: source_bytes(path) for path in (main, *paths)}
    found = {LANGUAGES.get(path.suffix) for path in paths}
    language = language or next(filter(found.__contains__, ("cpp", "c", "python")), "")
    line = files[main.name][:200].partition(b"\n")[0]
    if re.match(rb"#!.*\b(?:python2|pypy2)", line):
        raise file_error(main, msg("it is in Python 2. Port it to Python 3."))
    if not language and re.match(rb"#!.*\b(?:python|pypy)", line):
        language = "python"
    if not language and not line.startswith((b"\x7fELF", b"#!")):
        raise file_error(main, msg("this program must be in C, C++ or Python 3. Port it."))
    if language == "python":
        parsed_python(main, files[main.name])
    return ForeignProgram(
        path=main, language=language, files=files, flags=tuple(flags), unbuffered=unbuffered
    )


def parsed_python(path: Path, text: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = msg("this is not valid Python 3. Port it, or mend it.")
        raise error_at(path, getattr(error, "lineno", None) or 1, cause) from None


def error_at(path: Path, line: int, cause: Message) -> InputError:
    return Node(path, line, path.name, None).error(cause)


def source_bytes(path: Path) -> bytes:
    """Read a file, without what an editor added if it is a source or a script."""
    data = read_capped(path, MAX_SOURCE_MIB * MIB)
    is_text = path.suffix in (*LANGUAGES, *HEADERS) or data.startswith((b"#!", BOM_UTF8 + b"#!"))
    return clean_text(data).encode() if is_text else data
