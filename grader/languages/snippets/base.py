"""What each language provides to run snippets, and what its runner is told."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from importlib.resources import files

from msgspec import Struct

from grader.languages.commands import Program
from grader.languages.sources import Source

RUNTIME = files(__package__) / "runtime"
# A runner reads and removes this file before the student's code starts. It holds a mark and the
# snippet's number on one line, and then the snippet. The runner prints the mark and "<" before the
# snippet, and the mark and ">" once that has run to its end.
JOB_FILE = ".grader-job"
SNIPPET_NAME = "<test>"  # Stands for a snippet's file in messages.


class Linked(Struct, frozen=True, kw_only=True):
    """A student's source together with a runner, and any snippets that must be compiled."""

    source: Source
    flags: tuple[str, ...] = ()  # For the compiler.
    # The file into which the snippets went, and the lines that each takes there, by its number.
    host: str = ""
    lines: Mapping[int, range] = {}


class SnippetLanguage(ABC):
    """How one language runs snippets."""

    compiles_snippets = False  # If not, a run gets its snippet from the job file.
    # Finds, in a compiler's log or a runner's report, a name that a snippet lacks.
    missing_name: str

    @abstractmethod
    def link(self, source: Source, snippets: Mapping[int, str], others: Sequence[str]) -> Linked:
        """Add a runner for these snippets. `others` has those of all the tests, so that every build
        of one submission treats the student's code alike."""

    @abstractmethod
    def runner(self, program: Program, linked: Linked) -> Program:
        """Return what was built from `linked`, set to start at the runner."""

    def with_prelude(self, source: Source, prelude: str) -> Linked:
        """Put the teacher's text before the student's, where the language has a way to."""
        return Linked(source=source)

    def error_of(self, log: str, number: int) -> str:
        """Return what a compiler's log, once `readable`, has against one snippet, if anything."""
        return ""

    def readable(self, text: str, program: Program) -> str:
        """Take our own files and names out of a run's error output."""
        return text

    def readable_log(self, log: str, linked: Linked) -> str:
        """Take our own files and names out of a compiler's log."""
        return log

    def find_missing_name(self, text: str) -> str | None:
        found = re.search(self.missing_name, text, re.MULTILINE)
        return next(filter(None, found.groups()), None) if found else None


def label_of(number: int) -> str:
    """Name a compiled snippet in a log."""
    return f"<test {number}>"
