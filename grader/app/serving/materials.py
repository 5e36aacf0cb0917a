"""What a student may keep of a problem: its statement, its files, and its examples as a problem
that they can judge at home. Every key and file is let in by name, so nothing secret can follow."""

from pathlib import Path

from msgspec import Struct, structs

from grader.app.serving.loading import LoadedProblem
from grader.languages.jvm import public_class
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.problem.cases import TestCase
from grader.problem.exercises.kinds import kind_of
from grader.problem.exercises.kinds.code import PRELUDE
from grader.problem.exercises.model import Exercise, ExerciseTest
from grader.problem.matching import LEARNT, MODES
from grader.problem.package import Problem
from grader.problem.rivals import public_survey
from grader.statements.html import page_around
from grader.storage.yaml_edit import inline

EXAMPLES, MOST_MIB = "examples", 64
_PUBLIC_KEYS = (
    *("compare", "tolerance", "exit_status", "habits", "languages", "allowances", "rules"),
    *("flags", "echo_input", "function", "changes"),
)
_Files = dict[str, bytes]


class Materials(Struct, frozen=True):
    files: _Files  # By name.
    is_runnable: bool  # EXAMPLES can be judged.
    is_lenient: bool  # It may then accept what the secret tests' answers would fail.


def materials_of(loaded: LoadedProblem, language: str) -> Materials:
    """Gather them, with the statement in this language. Raises InputError."""
    handout, problem = loaded.handout, loaded.snapshot.problem
    samples = (
        [] if problem.task.hides_input else [e for e in loaded.snapshot.suite.cases if e.is_sample]
    )
    paths = [*handout.files.values(), *(Path(path) for each in samples for path in each.paths)]
    if sum(path.stat().st_size for path in paths if path.is_file()) > MOST_MIB * MIB:
        why = msg("Its files pass the limit of {size} MiB. Get them from its page.", size=MOST_MIB)
        raise InputError(why)
    files: _Files = {}
    for name in (*handout.files, *handout.provided, *handout.inputs):
        if stream := loaded.open_public(name):
            with stream:
                files[name] = stream.read()
    if statement := handout.statements.get(language):
        files["statement.html"] = page_around([statement], loaded.title, language).encode()
    learnt, is_lenient = public_survey(samples)
    if problem.exercise:
        examples, settings = _as_exercise(problem, problem.exercise, samples, learnt)
    else:
        examples, settings = _as_package(problem, samples)
    files |= {f"{EXAMPLES}/{name}": data for name, data in (examples | settings).items()}
    # `grader fetch` saves no hidden file, since a tool might take it for its settings.
    saved = {name: data for name, data in files.items() if "/." not in f"/{name}"}
    return Materials(saved, bool(samples and settings) and saved == files, is_lenient)


def starter_name(problem: str, language: Language, text: str, given: Materials) -> str:
    """Name starter code after its problem or, as javac demands, after its public class."""
    suffix = Path(language.source).suffix
    public = public_class(text) if "{class}" in language.source else None
    is_free = public and f"{public}{suffix}" not in given.files
    return f"{public if is_free else problem.rpartition(':')[2]}{suffix}"


def _data_of(case: TestCase, stem: str) -> _Files:
    paths = {f"{stem}.in": case.input, f"{stem}.ans": case.answer}
    paths |= {f"{stem}.files/{name}": path for name, path in case.files}
    paths |= {f"{stem}.writes/{name}": path for name, path in case.writes}
    return {name: Path(path).read_bytes() for name, path in paths.items()}


def _yaml(values: dict[str, object]) -> bytes:
    return "".join(f"{key}: {inline(value)}\n" for key, value in values.items()).encode()


def _limits(problem: Problem) -> dict[str, object]:
    return {key: getattr(problem.limits, key) for key in ("time_limit", "memory", "output", "code")}


def _as_exercise(
    problem: Problem, exercise: Exercise, samples: list[TestCase], learnt: str
) -> tuple[_Files, _Files]:
    """Return the examples' data, and the files that make an exercise of it, if that can be done."""
    if not problem.task.takes_input:  # Its tests are a file that students are not given.
        return {}, {}
    tests, entries = {each.name: each for each in exercise.tests}, []
    data: _Files = {}
    for number, case in enumerate(samples, 1):
        data |= _data_of(case, str(number))
        test = structs.replace(tests[case.name], output=data[f"{number}.ans"])
        entries.append(_entry(exercise, test, case, str(number)))
    modes = {each.matching.mode for each in samples if each.matching}
    has_unseen = exercise.support_files != exercise.published_files or PRELUDE in problem.task_files
    if has_unseen or not modes <= {*MODES, "regex"} or not samples:
        return data, {}
    values = {key: node.plain() for key in _PUBLIC_KEYS if (node := exercise.settings[key])}
    if given := exercise.published_files:
        values["include"] = sorted({name.split("/")[0] for name in given})
    values |= {LEARNT: learnt} if learnt else {}
    # An exercise must have a test, though only the examples will be run.
    values |= {"limits": _limits(problem), "examples": entries, "tests": entries[:1]}
    return data, given | {"grader.yaml": _yaml(values)}


def _entry(exercise: Exercise, test: ExerciseTest, case: TestCase, stem: str) -> dict[str, object]:
    """Spell an example, with its texts in the files that `_data_of` names."""
    entry = kind_of(exercise.settings).entry_for(test, exercise.settings)
    for key, ending in (("input", "in"), ("output", "ans")):
        if key in entry:
            entry[key] = {"file": f"{stem}.{ending}"}
    for key, named in (("files", case.files), ("writes", case.writes)):
        if named:
            entry[key] = {name: {"file": f"{stem}.{key}/{name}"} for name, _ in named}
    if case.matching and case.matching.mode == "regex":
        entry.pop("output", None)
        entry["regex"] = case.matching.patterns[0]
    return entry


def _as_package(problem: Problem, samples: list[TestCase]) -> tuple[_Files, _Files]:
    """The same for a package. Only one that is judged by the default comparison can be made."""
    data: _Files = {}
    settings: _Files = {}
    for number, case in enumerate(samples, 1):
        data |= _data_of(case, stem := f"data/sample/{number}")
        own: dict[str, object] = {"args": case.args, "output_validator_args": case.output_args}
        settings[f"{stem}.yaml"] = _yaml(own)
    is_plain = problem.task.runs_plainly and not (
        problem.output_validator or problem.included.files or problem.task.takes_answers
    )
    if not is_plain or problem.rules or problem.flags or any(e.matching for e in samples):
        return data, {}
    about = {"problem_format_version": "2025-09", "name": problem.name, "limits": _limits(problem)}
    about |= {"languages": [*problem.languages]} if problem.languages else {}
    extras: dict[str, object] = {
        **problem.file_names.as_keys,
        "exit_status": "ignore" if problem.conduct.ignores_exit_status else "check",
        "habits": problem.conduct.allows_habits,
        "allowances": {key: structs.asdict(each) for key, each in problem.allowances.items()},
    }
    return data, settings | {"problem.yaml": _yaml({**about}), "grader.yaml": _yaml(extras)}
