"""What is known of a problem before its tests are read."""

import os
from pathlib import Path

from msgspec import Struct

from grader.model.errors import InputError, file_error
from grader.model.keys import NotInContentKey, NotInKey
from grader.model.language import Language
from grader.model.limits import Allowance, Limits
from grader.model.messages import NO_MESSAGE, Message, msg, reader_language
from grader.problem.conduct import Conduct
from grader.problem.exercises.model import Exercise
from grader.problem.included import Included
from grader.problem.named_files import FileNames
from grader.problem.rules import Rules, grammar_of
from grader.storage.yamlfile import Node, absent, read_yaml


class PackageFormat(Struct, frozen=True, kw_only=True):
    """What a format implies beyond its files. Only readers and exports ask which one it is."""

    name: str
    has_settings: bool = True  # Without them it is only tests, and states no limits or solutions.
    is_strict: bool = False  # Its specification rules out unknown keys and files.
    copies_tests: bool = False  # Subtasks can share a test only by each having a copy.
    may_have_python_2: bool = False  # A .py file that does not say so may be Python 2.
    is_timed_on_pypy: bool = False  # Its own tools run Python solutions on PyPy.


ICPC = PackageFormat(name="2025-09", is_strict=True)
LEGACY = PackageFormat(
    name="legacy", copies_tests=True, may_have_python_2=True, is_timed_on_pypy=True
)
PLAIN = PackageFormat(name="plain", has_settings=False)
EXERCISE = PackageFormat(name="exercise")


class TaskTraits(Struct, frozen=True, kw_only=True):
    """What a task type can do, for code that runs no submission. See judging/task_types/."""

    name: str  # The word for it under `type` in problem.yaml.
    has_answers: NotInKey[bool] = True  # A test's .ans file is what a right program prints.
    runs_plainly: NotInKey[bool] = False  # Its program turns one input into one output, by itself.
    hides_input: NotInKey[bool] = False  # Only the validator reads a test's input, even a sample's.
    needs_main: NotInKey[bool] = True  # False where the tests call the student's functions.
    takes_calls: NotInKey[bool] = (
        False  # An input is a call of a function, and an answer its value.
    )
    takes_input: NotInKey[bool] = True  # False where an input only says which test is to run.
    has_transcript: NotInKey[bool] = False
    takes_answers: NotInKey[bool] = False  # A submission is a file a test, and no program.
    has_passes: NotInKey[bool] = False  # The validator may ask for another run on a new input.
    can_deadlock: NotInKey[bool] = False  # The program and the validator may wait for each other.
    # If it needs an output validator, the error for a package that has none.
    needs_validator: NotInKey[Message] = NO_MESSAGE
    label: NotInKey[Message] = NO_MESSAGE  # Names such a problem within a sentence.
    remark: NotInKey[Message] = NO_MESSAGE  # Stands under the title of a statement.


class Problem(Struct, frozen=True, kw_only=True):
    """A problem's settings, the same from whichever format they were read."""

    name: str
    folder: NotInKey[Path]
    format: NotInKey[PackageFormat]
    yaml: NotInKey[Node]  # The content of problem.yaml; absent where there is no such file.
    task: TaskTraits
    limits: Limits
    unstated: NotInContentKey[frozenset[str]]  # The limits that are only defaults.
    time_limit_basis: str = ""  # For a derived time limit, a digest of what it comes from.
    titles: NotInKey[dict[str, str]] = {}  # By language code.
    scoring: bool = False
    output_validator: NotInKey[Path | None] = None  # None where the default comparison applies.
    validator_scores: bool = False  # The legacy `validation: custom score`.
    # By `name` and `name.variant`. Keys hash the files into which they are filled.
    constants: NotInKey[dict[str, str]] = {}
    included: Included = Included()
    # What its task type needs, such as unit tests. A program gets them only from the task type.
    task_files: dict[str, bytes] = {}
    languages: tuple[str, ...] = ()  # Empty where all are allowed.
    allowances: dict[str, Allowance] = {}  # By language key.
    conduct: Conduct = Conduct()
    file_names: FileNames = FileNames()
    most_passes: int = 1  # The runs that the output validator may ask for on one test.
    rules: Rules | None = None
    flags: dict[str, tuple[str, ...]] = {}  # For compiling submissions, by language key.
    exercise: NotInKey[Exercise | None] = None  # If it is one, `folder` is its layout in the cache.
    warnings: NotInKey[tuple[Message, ...]] = ()
    assumptions: NotInKey[tuple[Message, ...]] = ()  # What was assumed where the package is silent.
    cache_lease: NotInKey[object] = None  # Keeps `folder` in the cache, if it is there.


def title_of(problem: Problem) -> str:
    """Return the title, in the reader's language if it has one. Empty if there is no title."""
    titles = sorted(problem.titles.items(), key=lambda each: each[0][:2] != reader_language())
    return titles[0][1] if titles else ""


def has_accepted_solution(problem: Problem) -> bool:
    return problem.format.has_settings and any(problem.folder.glob("submissions/accepted/[!.]*"))


def allows(problem: Problem, language: Language) -> bool:
    """Tell whether the language is listed, has its driver, and can be held to the rules."""
    is_ready = can_check_rules(problem, language) and not problem.included.lacks_a_driver(language)
    return is_listed(problem, language) and is_ready and not refusal_of(problem, language)


def refusal_of(problem: Problem, language: Language) -> Message | None:
    """Say why the exercise cannot be done in a language, if it cannot."""
    return problem.exercise.refusals.get(language.key) if problem.exercise else None


def can_check_rules(problem: Problem, language: Language) -> bool:
    return not problem.rules or grammar_of(language) is not None


def is_listed(problem: Problem, language: Language) -> bool:
    names = (language.key, *language.aliases)
    return not problem.languages or any(name in problem.languages for name in names)


def no_driver(problem: Problem, language: Language) -> Message:
    drivers = problem.included.drivers
    return msg(
        "This problem calls the submission from a driver, and has none for {language}. It has: "
        "{drivers}.",
        language=language.name,
        drivers=", ".join(f"include/{name}/{each[0].name}" for name, each in drivers.items()),
    )


def require_programs(problem: Problem, command: str) -> None:
    """Refuse a command that runs programs, for a problem whose submissions are not programs."""
    if problem.task.takes_answers:
        cause = msg(
            "'grader {command}' is for programs, and {name} is {what}. Use 'grader judge'.",
            command=command,
            name=problem.name,
            what=problem.task.label,
        )
        raise InputError(cause)


def unsupported(what: object) -> Message:
    return msg("this version of grader cannot judge a problem with {what}.", what=what)


def unsupported_error(path: Path | str, what: object) -> InputError:
    return file_error(path, unsupported(what))


def inside(folder: Path, path: Path) -> Path:
    """Return the path, or refuse one that leads outside the folder: a downloaded package must not
    hand the teacher's other files to a program."""
    if not Path(os.path.realpath(path)).is_relative_to(folder):
        raise InputError(
            msg("{path} leads outside the problem's folder. Copy the file into it.", path=path)
        )
    return path


def optional_yaml(folder: Path, path: Path) -> Node:
    return read_yaml(inside(folder, path)) if os.path.lexists(path) else absent(path)
