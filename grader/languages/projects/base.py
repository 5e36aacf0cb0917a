"""What each language tells about a project's files, and how it lays them out for its compiler."""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from typing import ClassVar

from msgspec import Struct

from grader.languages.sources import Layout
from grader.model.language import Language
from grader.storage.text import clean_text

_UNSAFE = re.compile(r"(?:^|(?<=/))[-@]|[{}\[\]*?:]")


class Arrangement(Struct, frozen=True, kw_only=True):
    """A project's code as its compiler gets it. Every line keeps its number."""

    language: Language  # With the commands that suit it.
    texts: dict[str, str]  # By the names under which they are saved, the entry's too.
    layout: Layout
    units: tuple[str, ...] = ()
    prefix: str = ""  # The folder in which the project's other files are saved.


class Project(ABC):
    """The files of a project that are in one language. Nothing here parses or runs them."""

    READS: ClassVar[str]  # A pattern for reading the standard input.
    TESTS: ClassVar[str] = r"(?!)"  # A pattern for the use of a test framework.
    # Any file can be run, and a file is loaded only where it is named.
    IS_SCRIPTED: ClassVar[bool] = False

    def __init__(
        self, texts: Mapping[str, str], others: Mapping[str, bytes], provided: Collection[str] = ()
    ) -> None:
        self.texts, self.others, self.provided = texts, others, provided
        self._reached: dict[str, frozenset[str]] = {}
        self._used: dict[str, set[str]] = {}

    @abstractmethod
    def starts(self, name: str) -> bool:
        """Tell whether a program can start in this file."""

    @abstractmethod
    def uses(self, name: str) -> Iterable[str]:
        """List the files that this one needs directly."""

    @abstractmethod
    def arrange(self, entry: str, language: Language) -> Arrangement:
        """Lay the files out for a build that starts at `entry`."""

    def definitions(self, name: str) -> Collection[str]:
        """List what a file defines for others to use."""
        return ()

    def is_source(self, name: str) -> bool:
        """Tell a file that could be an entry from a header or the like."""
        return True

    def is_test(self, name: str) -> bool:
        return bool(re.search(self.TESTS, self.texts[name], re.MULTILINE))

    def reads_input(self, names: Iterable[str]) -> bool:
        return any(re.search(self.READS, self.texts[name]) for name in names)

    def is_in_manifest(self, name: str) -> bool:
        """Tell whether a build file names this one as the program's."""
        return False

    def reached(self, entry: str) -> frozenset[str]:
        """Return the entry and all that it needs."""
        if entry not in self._reached:
            self._reached[entry] = frozenset(self._reach(entry))
        return self._reached[entry]

    def _reach(self, entry: str) -> Iterable[str]:
        found, unread = {entry}, [entry]
        while unread:
            if (name := unread.pop()) not in self._used:
                self._used[name] = {*self.uses(name)}
            unread += self._used[name] - found
            found |= self._used[name]
        return found

    def manifests(self, pattern: str, above: str | None = None) -> dict[str, str]:
        """Read the build files whose name fits, perhaps only those in the folders above a file."""
        return {
            name: clean_text(data)
            for name, data in self.others.items()
            if re.fullmatch(pattern, posixpath.basename(name), re.IGNORECASE)
            and (above is None or is_within(above, posixpath.dirname(name)))
        }


def stem_of(name: str) -> str:
    return posixpath.splitext(posixpath.basename(without_txt(name)))[0]


def suffix_of(name: str) -> str:
    return posixpath.splitext(without_txt(name))[1].lower()


def without_txt(name: str) -> str:
    """Take off the `.txt` that Notepad adds unasked."""
    return re.sub(r"(?i)(\.\w+)\.txt$", r"\1", name)


def is_within(name: str, folder: str) -> bool:
    return not folder or name.startswith(f"{folder}/")


def distance(first: str, second: str) -> int:
    """Count the steps from one file's folder to another's."""
    one, other = first.split("/")[:-1], second.split("/")[:-1]
    return len(one) + len(other) - 2 * len(posixpath.commonprefix([one, other]))


def nearest(to: str, names: Iterable[str]) -> str | None:
    return min(names, key=lambda name: (distance(to, name), name), default=None)


def safe_path(name: str) -> str:
    """Change a path so that no tool reads it as an option, a file of options or a pattern."""
    return _UNSAFE.sub("_", name)


def plain_name(wanted: str, taken: Collection[str]) -> str:
    """Make a file's name of letters and digits that is not among `taken`, nor one of ours."""
    stem, suffix = (
        re.sub(r"[^\w.+]", "_", part, flags=re.A) for part in posixpath.splitext(wanted)
    )
    names = (f"{stem}{f'_{number}' if number else ''}{suffix}" for number in range(len(taken) + 1))
    return next(name for name in names if name not in taken)


def outside_braces(code: str) -> str:
    """Return code without what its braces hold."""
    kept, depth = [], 0
    for piece in re.split(r"([{}])", code):
        if piece == "}":
            depth = max(0, depth - 1)
        if not depth:
            kept.append(piece)
        if piece == "{":
            depth += 1
    return "".join(kept)
