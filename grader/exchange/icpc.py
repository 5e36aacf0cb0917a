"""Writing any problem as an ICPC package of version 2025-09."""

from pathlib import Path

from grader.context import Context
from grader.exchange.bundle import Bundle
from grader.exchange.domjudge import buildable, domjudge_files
from grader.exchange.exercise_validator import with_validator
from grader.exchange.flattening import flattened, with_whole_points
from grader.exchange.icpc_data import converted_data, data_as_it_is, is_scoring
from grader.exchange.icpc_solutions import current_solutions
from grader.exchange.metadata import assumed_limits, current_metadata
from grader.exchange.naming import valid_path, with_valid_names
from grader.exchange.parts import (
    copy_of,
    copy_of_part,
    left_out,
    merged,
    notes,
    under,
    unmended_tests,
    yaml_bytes,
)
from grader.exchange.statements import STATEMENT_PARTS, copied_statements, statements_of, titles_of
from grader.exchange.validators import input_validators_as_they_are, standalone_input_validators
from grader.judging.snapshot import ProblemSnapshot
from grader.model.messages import Message, msg
from grader.model.results import UNBOUNDED
from grader.problem.cases import GROUP_FILE, SAMPLE, TestFiles
from grader.problem.extras import EXTRAS, GRADER_YAML_FORMAT
from grader.problem.formats.tree import is_a_tree
from grader.problem.groups import Suite
from grader.problem.package import ICPC, PLAIN, Problem
from grader.programs.jury import INPUT_FOLDERS
from grader.storage.yamlfile import read_yaml
from grader.testdata.plan import has_plan

# The files and folders that both ICPC versions carry over, under some name.
COMMON_PARTS = (
    *("problem.yaml", "grader.yaml", "domjudge-problem.ini", *STATEMENT_PARTS, *INPUT_FOLDERS),
    *("output_validator", "output_validators", "submissions", "attachments", "include"),
    *("data", "data/sample", "data/secret", "data/testdata.yaml"),
)
# Where a legacy package of ours keeps what that format has no place for.
ASIDE = "extras"
_SET_ASIDE = ("submissions", "solution")
_COPIED = (
    *("attachments", "include", "solution", "input_visualizer", "output_visualizer"),
    *("data/invalid_input", "data/invalid_output", "data/valid_output"),
)


def current_bundle(context: Context, snapshot: ProblemSnapshot, *, standalone: bool) -> Bundle:
    """Convert a problem to version 2025-09. Raises CannotHoldError where a score would change.

    With `standalone`, each validator carries a copy of those of our libraries that it uses.
    """
    problem, data, suite = snapshot.problem, snapshot.data, snapshot.suite
    groups, changes = current_suite(suite)
    groups, comparisons = with_validator(groups, "icpc")
    if problem.format == ICPC and not is_a_tree(problem, data) and _is_portable(data, suite):
        tests = data_as_it_is(snapshot)
    else:
        tests = converted_data(snapshot, groups)
    statements = statements_of(problem)
    core = merged(
        current_metadata(snapshot, titles_of(problem, statements)),
        tests,
        comparisons,
        notes(*assumed_limits(problem), *changes),
        _for_other_judges(context, snapshot) if standalone else None,
    )
    if problem.format == PLAIN:
        extras = {EXTRAS: yaml_bytes({"format": GRADER_YAML_FORMAT, **problem.file_names.as_keys})}
        named_files = Bundle(files={**extras}) if problem.file_names else None
        return merged(core, named_files, copy_of_part(context, problem, "include"))
    # The tests are all here, and a plan would make them again.
    copied = _COPIED if has_plan(problem.folder) else (*_COPIED, "generators")
    carried = [*COMMON_PARTS, *copied]
    if all(path.name in _SET_ASIDE for path in problem.folder.glob(f"{ASIDE}/*")):
        carried.append(ASIDE)
    return merged(
        core,
        copied_statements(context, problem, statements, "statement"),
        _standalone_validators(context, snapshot) if standalone else _validators(context, problem),
        *(copy_of(context, problem, problem.folder / ASIDE / part, part) for part in _SET_ASIDE),
        current_solutions(context, problem),
        *(copy_of_part(context, problem, part) for part in copied),
        left_out(problem, carried),
    )


def current_suite(suite: Suite) -> tuple[Suite, list[Message]]:
    """Return the suite as version 2025-09 can state it, with notes on what that changes."""
    flat = flattened(suite)
    whole, changes = with_whole_points(flat), []
    if whole is not flat:
        points = ", ".join(str(group.max_score) for group in whole.groups if group.name != SAMPLE)
        note = msg("Points must be whole, so the subtasks are worth {points}.", points=points)
        changes.append(note)
    if suite.tree:
        changes.append(
            msg(
                "The verdict is now the first failed test's, samples included. Scores are the same."
            )
        )
    if suite.tree and any(g.aggregation == "min" and g.max_score < UNBOUNDED for g in flat.groups):
        changes.append(msg("A test that scores above its group's range is now a judge error."))
    return with_valid_names(whole), changes


def _is_portable(data: TestFiles, suite: Suite) -> bool:
    """Tell whether other judges would read data/ as we do. They skip a test with an unusual name,
    and give the samples no arguments of the secret tests'."""

    def states_arguments(name: str) -> bool:
        return name in data.files and bool(
            read_yaml(Path(data.files[name]))["output_validator_args"]
        )

    cases = suite.cases
    samples = [case for case in cases if case.is_sample and case.output_args]
    return all(case.name == valid_path(case.name) for case in cases) and (
        states_arguments(f"{SAMPLE}/{GROUP_FILE}")
        or all(states_arguments(f"{case.name}.yaml") for case in samples)
    )


def _for_other_judges(context: Context, snapshot: ProblemSnapshot) -> Bundle:
    unread = is_scoring(snapshot) or any(case.output_args for case in snapshot.suite.cases)
    note = msg(
        "DOMjudge does not read this version's points or validator arguments. For it, use "
        "--format domjudge."
    )
    return merged(
        domjudge_files(context, snapshot),
        unmended_tests(snapshot.suite),
        notes(note) if unread else None,
    )


def _validators(context: Context, problem: Problem) -> Bundle:
    path = problem.output_validator
    output = copy_of(context, problem, path, "output_validator") if path else None
    return merged(input_validators_as_they_are(context, problem), output)


def _standalone_validators(context: Context, snapshot: ProblemSnapshot) -> Bundle:
    arguments = (case.input_validator_args for case in snapshot.suite.cases)
    named = {name for each in arguments if each.is_map for name in each.entries()}
    inputs = standalone_input_validators(context, snapshot.problem, keep_names=named)
    if not snapshot.validator:
        return inputs
    output = buildable(context, snapshot.problem, snapshot.validator.source, "icpc")
    return merged(inputs, under("output_validator", output))
