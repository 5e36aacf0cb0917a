"""What every language's driver provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from importlib.resources import files

from msgspec import structs

from grader.languages.library import loader_file
from grader.languages.sources import Source
from grader.model.messages import Message
from grader.problem.functions.signature import FunctionSpec

FOLDER = "grader-function"  # Holds our files, beside the source.


class FunctionDriver(ABC):
    """Makes a program that calls a student's function, as wire.py says."""

    # For each of Python's exceptions, the language's own that stand for it. Any other is matched
    # by its name.
    exceptions: Mapping[str, str] = {}

    @abstractmethod
    def assemble(self, source: Source, spec: FunctionSpec) -> Source | Message:
        """Join the driver to a source, whose lines keep their numbers. Or else say why the
        function cannot be called, if the source's text shows that."""

    def alone(self, source: Source) -> Source | None:
        """Return a source that compiles if the student's code does, where the errors of that code
        and of the driver cannot be told apart."""
        return None

    def is_raised(self, expected: str, classes: list[str]) -> bool:
        """Tell whether an exception, given as its class and its bases, is the one expected."""
        return not {expected, *self.exceptions.get(expected, "").split()}.isdisjoint(classes)


def runtime_files(*names: str) -> dict[str, bytes]:
    folder = files(__package__) / "runtime"
    return {f"{FOLDER}/{name}": (folder / name).read_bytes() for name in names}


def loader_files(name: str) -> dict[str, bytes]:
    return {f"{FOLDER}/{name}": loader_file(name)}


def with_runtime(source: Source, ours: Mapping[str, bytes]) -> Source:
    beside = tuple((dict(source.beside) | dict(ours)).items())
    return structs.replace(source, beside=beside, runtime=frozenset(ours))


def with_run_words(source: Source, old: str, *new: str) -> Source:
    """Replace a word of the command that runs it."""
    run = tuple(each for word in source.language.run for each in (new if word == old else [word]))
    return structs.replace(source, language=structs.replace(source.language, run=run))
