"""Tests, and the settings that they inherit."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct, structs

import checker
from grader.model.errors import InputError
from grader.model.keys import NotInKey
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.constants import with_constants
from grader.problem.matching import Matching
from grader.problem.package import Problem, unsupported
from grader.problem.unread_settings import unknown_keys
from grader.storage.files import anonymous_file
from grader.storage.text import changes_tokens, clean_chunks
from grader.storage.yamlfile import Node, absent, read_yaml

SAMPLE = "sample"
SECRET = "secret"
GROUP_FILE = "test_group.yaml"
LEGACY_GROUP_FILE = "testdata.yaml"
FILES_FOLDER = ".files/"
_MISNAMED_ANSWERS = (".out", ".sol", ".ANS", ".ans.txt", ".a")
_SHARED_KEYS = (
    *("args", "input_validator_args", "output_validator_args", "input_visualizer_args"),
    *("output_visualizer_args", "full_feedback"),
)
CASE_KEYS = (*_SHARED_KEYS, "hint", "description")
GROUP_KEYS = (*_SHARED_KEYS, "max_score", "score_aggregation", "require_pass")


class TestFiles(Struct, frozen=True):
    """The files from which a problem's tests are read."""

    files: Mapping[str, str]  # Paths, by their names under data/.
    planned: Mapping[str, Node] = {}  # Settings as a plan wrote them, so errors point to the plan.
    unread: tuple[str, ...] = ()  # The names of files of unknown meaning.
    possible_programs: tuple[tuple[str, ...], ...] = ()  # As in Suite.


class TestCase(Struct, frozen=True, kw_only=True):
    """One test: its files, and how a program is run and checked on it."""

    name: str  # Its path under data/, with no extension.
    input: str
    answer: str
    args: tuple[str, ...]  # For the submission.
    comparison: checker.Options
    input_validator_args: NotInKey[Node]
    output_args: tuple[str, ...] = ()  # For the output validator, or the default comparison.
    worth: float | None = None  # The most that it can score. None if it has no score of its own.
    allows_any_score: bool = False  # As in the legacy format, a score may be negative or missing.
    files: tuple[tuple[str, str], ...] = ()  # Name and path of each, for the working folder.
    writes: tuple[tuple[str, str], ...] = ()  # Each file that it must write, and its answer's path.
    matching: Matching | None = None  # If set, it takes the place of `comparison`.
    code: str = ""  # It runs after the submission's code, and what it prints is the output.
    title: NotInKey[str] = ""  # A name that the teacher gave it for students to read.
    needs_full_score: bool = False  # In a search for a counterexample, a partial score is WA.

    @property
    def is_sample(self) -> bool:
        return self.name.startswith(f"{SAMPLE}/")

    @property
    def paths(self) -> list[str]:
        """Every file that judging this test reads."""
        return [self.input, self.answer, *(path for _, path in (*self.files, *self.writes))]


@contextmanager
def clean_answer(case: TestCase) -> Iterator[IO[bytes]]:
    """Open the answer, or a cleaned copy where what an editor added could change a verdict."""
    with open(case.answer, "rb", io.DEFAULT_BUFFER_SIZE) as answer:
        if not case.comparison.space_change_sensitive and not changes_tokens(answer):
            yield answer
            return
    with anonymous_file(in_memory=False) as copy:
        copy.writelines(clean_chunks(case.answer))
        yield copy


def read_settings(
    problem: Problem, data: TestFiles, name: str, keys: tuple[str, ...], progress: Progress
) -> Node:
    if name not in data.files:
        return absent(Path(name))
    node = data.planned.get(name) or read_yaml(Path(data.files[name]))
    if problem.constants:
        node = node.rewritten(partial(with_constants, constants=problem.constants))
    if node["static_validation_score"]:
        raise node["static_validation_score"].error(unsupported("static_validation_score"))
    for warning in unknown_keys(node, keys):
        progress.warn(warning)
    return node


def no_tests(problem: Problem, name: str) -> InputError:
    path = problem.folder / "data" / name
    return InputError(
        msg("{path} has no tests. Add pairs of files such as 1.in and 1.ans.", path=path)
    )


def no_answer(given: str | Path, name: str) -> InputError:
    """Return the error for the test `name`, whose input file has no answer beside it."""
    return InputError(
        msg(
            "{path} has no answer. Add {answer} beside it, or remove the test.",
            path=given,
            answer=Path(f"{name}.ans").name,
        )
    )


def read_cases(
    problem: Problem, data: TestFiles, group: str, settings: Sequence[Node], progress: Progress
) -> tuple[TestCase, ...]:
    """Read a group's tests, sorted by name. `settings` are those it inherits, the nearest first."""
    files, cases, inherited = data.files, [], case_factory(settings, problem)
    attached: dict[str, list[tuple[str, str]]] = {}
    for file in filter(lambda name: name.startswith(f"{group}/"), files):
        test, marked, within = file.partition(FILES_FOLDER)
        if marked:
            attached.setdefault(test, []).append((within, files[file]))
            continue
        name, _, extension = file.rpartition(".")
        if extension == "ans" and not (f"{name}.in" in files or f"{name}.interaction" in files):
            raise InputError(
                msg(
                    "{path} has no input, so its test would not be run. Add {input} beside it, or "
                    "remove it.",
                    path=files[file],
                    input=Path(f"{name}.in").name,
                )
            )
        if extension != "in":
            continue
        if f"{name}.ans" not in files:
            for other in filter(files.__contains__, (name + end for end in _MISNAMED_ANSWERS)):
                raise InputError(
                    msg(
                        "{path} has no answer. If {other} is the answer, end its name in .ans",
                        path=files[file],
                        other=Path(other).name,
                    )
                )
            raise no_answer(files[file], name)
        make_case = inherited
        if f"{name}.yaml" in files:
            own = read_settings(problem, data, f"{name}.yaml", CASE_KEYS, progress)
            make_case = case_factory([own, *settings], problem)
        cases.append(make_case(name=name, input=files[file], answer=files[f"{name}.ans"]))
    cases = [
        structs.replace(c, files=tuple(attached[c.name])) if c.name in attached else c
        for c in cases
    ]
    return tuple(sorted(cases, key=lambda case: case.name))


def case_factory(layers: Sequence[Node], problem: Problem) -> partial[TestCase]:
    """Return a constructor of tests that have these settings."""
    flags, custom = nearest(layers, "output_validator_args"), problem.output_validator
    flags = flags or problem.yaml["validator_flags"]
    return partial(
        TestCase,
        args=nearest(layers, "args").texts(),
        comparison=checker.Options() if custom else _comparison(flags),
        input_validator_args=nearest(layers, "input_validator_args"),
        output_args=flags.texts() if custom and not flags.is_text else flags.words(),
    )


def nearest(layers: Sequence[Node], key: str) -> Node:
    """Return a setting from the first layer that has it: the test, its group, then data/secret."""
    return next((layer[key] for layer in layers if layer[key]), layers[0][key])


def _comparison(node: Node) -> checker.Options:
    try:
        return checker.parse_flags(node.words())
    except checker.FlagError as error:
        cause = msg(
            "the flag '{flag}' is unknown, repeated or lacks its number. The flags are "
            "case_sensitive, space_change_sensitive, and float_tolerance, "
            "float_absolute_tolerance or float_relative_tolerance followed by a number.",
            flag=error.flag,
        )
        raise node.error(cause) from None
