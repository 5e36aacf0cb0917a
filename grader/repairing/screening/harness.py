"""What a language provides for quick screening."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from importlib.resources import files

from msgspec import structs

from grader.judging.executable import Executable, plain_commands
from grader.repairing.screening.subject import Subject
from grader.repairing.screening.worker import RawRun, Trial
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command

Runnable = Callable[[Trial], RawRun]
Loaded = Generator[tuple[int, Runnable | None], None, None]


class Harness(ABC):
    """Builds many variants of a program at once, and runs them without starting each afresh."""

    least_s: float  # The shortest time limit that no sound run of a tiny test would pass.
    slow_s: float  # A plain run that takes longer gains more by optimising than its build costs.
    seconds_per_byte: float  # Of input, for a sound program, with room to spare.

    def __init__(self, subject: Subject, executable: Executable) -> None:
        self._subject, self._executable = subject, executable

    @abstractmethod
    def original(self, box: Sandbox) -> Runnable | None:
        """Prepare the unchanged program, or return None if it cannot be run this way. A run that
        `covers` gives its lines as `reached`. Call this once, before `load`."""

    @abstractmethod
    def load(self, box: Sandbox, texts: Sequence[str], deadline: float) -> Loaded:
        """Yield the place of each text, not always in order, with what runs it until the next is
        asked for, or with None if it does not compile."""

    @abstractmethod
    def close(self) -> None:
        """End its workers."""

    def _command(self, executable: Executable) -> Command:
        """Return the command that judging would try first, with room for the inputs."""
        command = plain_commands(executable)[0]
        return structs.replace(command, scratch_bytes=4 * command.scratch_bytes)


def runtime_file(name: str) -> bytes:
    return (files(__package__) / "runtime" / name).read_bytes()
