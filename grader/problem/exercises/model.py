"""An exercise, the same from whichever file it was read."""

from pathlib import Path

from msgspec import Struct

from grader.model.messages import Message
from grader.problem.matching import Matching
from grader.storage.yamlfile import Node

PER_TEST, ALL_OR_NOTHING = "per-test", "all-or-nothing"
REDUCTIONS = "reductions"  # A failed test takes its points from 100, down to 0.


class ExerciseTest(Struct, frozen=True, kw_only=True):
    """An example or a test."""

    name: str  # As in a package: sample/1, or secret/2-negative.
    node: Node  # Where it is written, for errors.
    input: bytes
    output: bytes | None  # None where the solution gives it.
    title: str = ""  # Its `name`, as it was typed.
    points: float = 1
    matching: Matching | None = None
    args: tuple[str, ...] = ()
    code: str = ""  # As in TestCase.
    given_files: dict[str, bytes] = {}  # Put in the program's working folder.
    written_files: dict[str, bytes | None] = {}  # That it must write; None as for `output`.


class Exercise(Struct, frozen=True, kw_only=True):
    name: str
    settings: Node  # Its keys, over those of its list and of config.yaml.
    tests: tuple[ExerciseTest, ...]  # The examples first.
    titles: dict[str, str] = {}  # By language code.
    statement_files: dict[str, bytes] = {}  # By their names in a package's statement/.
    solution: Path | None = None
    credit: str = PER_TEST
    task_type: str = ""  # Its name, if it is not the usual one.
    task_files: dict[str, bytes] = {}  # As in Problem.
    support_files: dict[str, bytes] = {}  # They lie beside every program.
    published_files: dict[str, bytes] = {}  # Those of them that students are given.
    starters: dict[str, str] = {}  # The code that a student starts from, by language key.
    refusals: dict[str, Message] = {}  # Why it cannot be done in a language, by its key.
    warnings: tuple[Message, ...] = ()
    # The teacher's files and folders from which it is read. No program may see them.
    sources: tuple[Path, ...] = ()
    archive: Path | None = None  # The zip that it came in, if any.

    def as_given(self, message: Message) -> Message:
        """Name its zip in a message, in place of the folder into which that was unpacked."""
        unpacked = str(self.settings.path.parent)
        return message.replacing(unpacked, str(self.archive)) if self.archive else message
