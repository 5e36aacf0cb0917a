"""Reading a problem from a folder or an archive, whatever its format."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec import structs

from grader.model.errors import InputError, suggestion
from grader.model.limits import MAX_MIB, MAX_SECONDS, Allowance
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.problem.cases import SAMPLE, TestFiles, no_tests
from grader.problem.conduct import CONDUCT_KEYS, FOR_BEGINNERS, UNBUFFERED, Conduct, read_conduct
from grader.problem.constants import read_constants
from grader.problem.exercises.layout import lay_out
from grader.problem.exercises.model import Exercise
from grader.problem.extras import GRADER_YAML_FORMAT, extras_for_judging
from grader.problem.flags import FLAGS, read_flags
from grader.problem.formats.base import PackageReader
from grader.problem.formats.exercise import ExerciseReader
from grader.problem.formats.icpc import IcpcReader
from grader.problem.formats.legacy import LegacyReader
from grader.problem.formats.plain import PLAIN_KEYS, PlainReader, check_plain_keys
from grader.problem.groups import Suite, sample_group
from grader.problem.included import DEFAULT, Included, read_included
from grader.problem.included_secrets import refuse_included_secrets
from grader.problem.named_files import NAMED_FILE_KEYS, NAMED_FILES, read_file_names
from grader.problem.package import (
    EXERCISE,
    Problem,
    TaskTraits,
    inside,
    optional_yaml,
    unsupported_error,
)
from grader.problem.rules import RULES, read_rules
from grader.problem.task_choice import task_named
from grader.problem.tolerances import refuse_loose_tolerances
from grader.problem.unread_settings import unknown_keys
from grader.storage.cache import cache_folder
from grader.storage.limits import LIMIT_KEYS, read_limits
from grader.storage.text import path_text
from grader.storage.yamlfile import Node
from grader.workspace.settings import Settings

# The first that recognises a folder reads it.
READERS = (IcpcReader(), LegacyReader(), ExerciseReader(), PlainReader())
_SCORING_TYPES = ("pass-fail", "scoring")
# Without problem.yaml, nothing says what these mean.
_NEED_PROBLEM_YAML = ("output_validator*", "graders", "generators/plan.yaml", "data/**/test*.yaml")
_OTHER_FORMATS = {
    "problem.xml": "Polygon",
    "description/problem.info": "BOCA",
    "task.yaml": "CMS",
    "init.yml": "DMOJ",
}


def read_problem(path: Path, settings: Settings, task_types: Sequence[TaskTraits]) -> Problem:
    """Read a problem's settings. The first of `task_types` applies where it names none."""
    defaults, languages, unpacked = settings.limits, settings.languages, None
    if exercise := _exercise_at(path, settings):
        return _from_exercise(exercise, settings, task_types)
    if not path.is_dir():
        from grader.storage.unpacked import as_folder

        unpacked = as_folder(path, cache_folder())
    folder = package_in(unpacked.folder) if unpacked else path.resolve()
    if unpacked and (zipped := _zipped_exercise(path, folder, settings, task_types)):
        return zipped
    root = optional_yaml(folder, folder / "problem.yaml")
    if not os.path.lexists(root.path):
        _refuse_other_folders(folder, path)
    reader = next(each for each in READERS if each.recognises(folder, root))
    for key in filter(root.entries().__contains__, LIMIT_KEYS):  # Ignoring it would change grades.
        raise root[key].error(msg("'{key}' belongs under 'limits:', indented.", key=key))
    named = {each.name: each for each in task_types[1:]}
    kinds = _types(root["type"], named)
    if any(folder.glob("static_validator/[!.]*")):
        raise unsupported_error(folder / "static_validator", "static_validator")
    extras = extras_for_judging(folder)
    extras.require_format(GRADER_YAML_FORMAT)
    allowed = root["languages"].words()
    constants = read_constants(root["constants"])
    problem = Problem(
        name=path_text(path.stem if unpacked else folder.name),
        folder=folder,
        format=reader.format,
        yaml=root,
        task=task_named(root["type"], kinds, named) or task_types[0],
        limits=read_limits(root["limits"], defaults),
        unstated=frozenset(key for key in LIMIT_KEYS if not root["limits"][key]),
        titles=_titles(root["name"]),
        scoring="scoring" in kinds,
        constants=constants,
        included=read_included(folder, constants, languages),
        languages=() if allowed == ("all",) else allowed,
        allowances=_read_allowances(extras, languages),
        conduct=read_conduct(extras, Conduct()),
        rules=read_rules(extras[RULES]),
        flags=read_flags(extras[FLAGS], languages, allowed, solution=None),
        warnings=tuple(_check_extras(extras, languages, reader)),
        cache_lease=unpacked,
    )
    return _with_named_files(reader.read_settings(problem, named), extras, task_types)


def _with_named_files(problem: Problem, extras: Node, task_types: Sequence[TaskTraits]) -> Problem:
    """Give the problem the task type that `input_file` and `output_file` choose."""
    if not (names := read_file_names(extras)):
        return problem
    if problem.task != task_types[0] and problem.task.name != NAMED_FILES:
        key = NAMED_FILE_KEYS[0 if names.input else 1]
        cause = msg(
            "'{key}' cannot be used in {what}. Remove it.", key=key, what=problem.task.label
        )
        raise extras[key].error(cause)
    task = next(each for each in task_types if each.name == NAMED_FILES)
    return structs.replace(problem, task=task, file_names=names)


def _exercise_at(path: Path, settings: Settings) -> Exercise | None:
    if os.path.lexists(path / "problem.yaml"):
        return None
    from grader.problem.exercises.reading import read_exercise  # A package need not load it.

    return read_exercise(path, settings.exercises, settings.languages)


def _zipped_exercise(
    archive: Path, folder: Path, settings: Settings, task_types: Sequence[TaskTraits]
) -> Problem | None:
    """Read the exercise, if it is one, that an archive unpacked to `folder`."""
    name, archive = path_text(archive.stem), archive.resolve()
    try:
        if not (exercise := _exercise_at(folder, settings)):
            return None
        exercise = structs.replace(exercise, name=name, sources=(archive,), archive=archive)
        problem = _from_exercise(exercise, settings, task_types)
    except InputError as error:
        raise InputError(error.message.replacing(str(folder.resolve()), str(archive))) from None
    return structs.replace(problem, warnings=tuple(map(exercise.as_given, problem.warnings)))


def _from_exercise(
    exercise: Exercise, settings: Settings, task_types: Sequence[TaskTraits]
) -> Problem:
    folder, lease = lay_out(exercise, cache_folder())
    own, allowed = exercise.settings, exercise.settings["languages"].words()
    return Problem(
        name=exercise.name,
        folder=folder,
        format=EXERCISE,
        yaml=own.with_value({}),
        task=next((each for each in task_types if each.name == exercise.task_type), task_types[0]),
        included=Included(
            files={DEFAULT: exercise.support_files} if exercise.support_files else {}
        ),
        task_files=exercise.task_files,
        warnings=exercise.warnings,
        limits=read_limits(own["limits"], settings.limits),
        # A small solution's time says nothing of a beginner's, so no time limit is derived.
        unstated=frozenset() if own["limits"]["output"] else frozenset(["output"]),
        titles=exercise.titles,
        scoring=True,
        languages=() if allowed == ("all",) else allowed,
        allowances=_read_allowances(own, settings.languages),
        conduct=read_conduct(own, FOR_BEGINNERS),
        rules=read_rules(own[RULES]),
        flags=read_flags(own[FLAGS], settings.languages, allowed, exercise.solution),
        exercise=exercise,
        cache_lease=lease,
    )


def reader_of(problem: Problem) -> PackageReader:
    return next(reader for reader in READERS if reader.format == problem.format)


def read_suite(problem: Problem, data: TestFiles, progress: Progress) -> Suite:
    """Read all the tests and their settings. Raises InputError where they would grade wrongly."""
    suite = reader_of(problem).read_suite(problem, data, progress)
    refuse_loose_tolerances(problem, data, suite.cases, by_answers=True)
    refuse_included_secrets(problem, suite.cases)
    return suite


def read_samples(problem: Problem, data: TestFiles, progress: Progress) -> Suite:
    """Read the samples alone. `data` may hold the secret tests' settings, for their tolerance."""
    if not (samples := reader_of(problem).read_samples(problem, data, progress)):
        raise no_tests(problem, SAMPLE)
    refuse_loose_tolerances(problem, data, samples, by_answers=False)
    return Suite(groups=sample_group(samples))


def package_in(unpacked: Path) -> Path:
    """Return the package in an unpacked zip, which may have a README beside its folder."""
    inner = [] if (unpacked / "problem.yaml").exists() else list(unpacked.glob("*/problem.yaml"))
    return inside(unpacked, inner[0].parent).resolve() if len(inner) == 1 else unpacked


def _refuse_other_folders(folder: Path, given: Path) -> None:
    """Refuse a folder with no problem.yaml that is clearly more than a set of tests."""
    for other in folder.glob("[pP]roblem*.[yY]*"):
        raise InputError(msg("{path} must be renamed to problem.yaml.", path=other))
    for mark, system in _OTHER_FORMATS.items():
        if (folder / mark).exists():
            raise InputError(
                msg(
                    "{path} is a {system} package. First run: grader import {path} DIR",
                    path=given,
                    system=system,
                )
            )
    for inner in sorted([*folder.glob("*/problem.yaml"), *folder.glob("*/*/problem.yaml")]):
        raise not_one_problem(given, inner.parent)
    has_data = (folder / "data").is_dir() or (folder / "generators/plan.yaml").exists()
    if has_data and any(any(folder.glob(pattern)) for pattern in _NEED_PROBLEM_YAML):
        raise InputError(msg("{path} is not a problem: it has no problem.yaml.", path=given))


def not_one_problem(given: Path, inner: Path) -> InputError:
    return InputError(
        msg(
            "{path} is not one problem. Name a problem inside it, such as {inner}",
            path=given,
            inner=inner,
        )
    )


def _types(node: Node, task_types: Mapping[str, TaskTraits]) -> tuple[str, ...]:
    kinds, known = node.words(), (*_SCORING_TYPES, *task_types)
    for kind in (kind for kind in kinds if kind not in known):
        hint = suggestion(kind, known)
        raise node.error(msg("unknown type '{type}'.{hint}", type=kind, hint=hint))
    if set(_SCORING_TYPES) <= set(kinds):
        raise node.error(msg("'type' cannot be both pass-fail and scoring. Keep one."))
    return kinds


def _titles(node: Node) -> dict[str, str]:
    if node.is_map:
        return {language: title.text() for language, title in node.entries().items() if title}
    return {"en": node.text()} if node else {}


def _read_allowance(node: Node) -> Allowance:
    node.refuse_unknown_keys(Allowance.__struct_fields__)
    factor, seconds, memory = node["time_factor"], node["extra_time_s"], node["extra_memory_mib"]
    return Allowance(
        time_factor=factor.number(1, 1000) if factor else 1.0,
        extra_time_s=seconds.number(0, MAX_SECONDS) if seconds else 0.0,
        extra_memory_mib=memory.integer(0, MAX_MIB) if memory else 0,
    )


def _read_allowances(extras: Node, languages: Collection[str]) -> dict[str, Allowance]:
    """Read `allowances`. One for a misspelt language is an error."""
    for key, node in extras["allowances"].entries().items():
        if key not in languages and (hint := suggestion(key.replace("+", "p"), languages)):
            raise node.error(msg("unknown key '{key}'.{hint}", key=key, hint=hint))
    return {key: _read_allowance(node) for key, node in extras["allowances"].entries().items()}


def _check_extras(extras: Node, languages: Collection[str], reader: PackageReader) -> list[Message]:
    """Return warnings about grader.yaml."""
    check_plain_keys(extras, is_plain=isinstance(reader, PlainReader))
    known = ("format", "allowances", "hints", RULES, FLAGS, *PLAIN_KEYS, *CONDUCT_KEYS)
    unknown = unknown_keys(extras, (*known, *NAMED_FILE_KEYS, UNBUFFERED))
    return unknown + extras["allowances"].unknown_keys(languages)
