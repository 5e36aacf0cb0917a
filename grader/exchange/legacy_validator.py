"""How a legacy package compares outputs, in a way that Kattis and DOMjudge both follow.

A validator that gives scores is the exception. Kattis needs `validation: custom score`, and
DOMjudge knows only `custom` and `custom interactive`, so each judge gets a package of its own.
"""

from collections.abc import Sequence

from msgspec import Struct

from grader.context import Context
from grader.exchange.bundle import Bundle
from grader.exchange.domjudge import buildable, in_one_folder
from grader.exchange.icpc_data import is_scoring
from grader.exchange.nesting import LegacyTree
from grader.exchange.parts import LEGACY_FORMAT, merged, notes, number, under
from grader.exchange.task_types import legacy_validation, validator_is_a_checker
from grader.exchange.validators import default_validator, has_scripts_for, with_scripts
from grader.exchange.wrapping import Flags, is_wrapped, may_give_scores, wrapped
from grader.judging.snapshot import ProblemSnapshot
from grader.model.messages import msg
from grader.problem.cases import TestCase
from grader.problem.package import Problem

_FOLDER = "output_validators/validator"


class LegacyValidation(Struct, frozen=True, kw_only=True):
    """The output validator of a legacy package, and the settings that go with it."""

    files: Bundle
    keys: dict[str, object]  # For problem.yaml.
    flags: Flags  # For problem.yaml too.
    group_flags: dict[str, Flags]  # By test: what its group must add to `flags`.
    scores: bool  # The validator says what a test earns.


def converted_validation(
    context: Context, snapshot: ProblemSnapshot, tree: LegacyTree, *, domjudge: bool
) -> LegacyValidation:
    cases, problem, scoring = [*tree.tests.values()], snapshot.problem, is_scoring(snapshot)
    scores = (
        snapshot.validator is not None
        and any(case.worth is not None for case in cases)
        and may_give_scores(snapshot.validator.source, cases)
    )
    flags: dict[str, Flags] = {}
    for branch in tree.root.walk():
        worth = [str(number(branch.accept_score))] if scores else []
        for name in (child for child in branch.children if isinstance(child, str)):
            flags[name] = (*worth, *tree.tests[name].output_args)
    first, *others = set(flags.values())
    shared = () if others or scores else first
    tests = [(tree.tests[name], each) for name, each in flags.items()]
    files = _validator(context, snapshot, tests, shared, scored=scores, domjudge=domjudge)
    if scores and domjudge:  # The wrapper looks each test's worth up, and reports no score.
        return _validation(problem, files, (), {}, scoring, scores=False)
    return _validation(problem, files, shared, {} if shared else flags, scoring, scores)


def kept_validation(
    context: Context, snapshot: ProblemSnapshot, *, domjudge: bool
) -> LegacyValidation:
    """Return the validation of a package whose testdata.yaml files stay as they are."""
    problem, shared = snapshot.problem, snapshot.problem.yaml["validator_flags"].words()
    tests = [(case, case.output_args) for case in snapshot.suite.cases]
    files = _validator(context, snapshot, tests, shared, scored=False, domjudge=domjudge)
    scores = problem.validator_scores and not domjudge
    return _validation(problem, files, shared, {}, problem.scoring, scores)


def _validator(
    context: Context,
    snapshot: ProblemSnapshot,
    tests: Sequence[tuple[TestCase, Flags]],
    shared: Flags,
    *,
    scored: bool,
    domjudge: bool,
) -> Bundle:
    """Return its files: wrapped if it gives scores, or if DOMjudge would not pass some flags."""
    problem, source = snapshot.problem, snapshot.validator.source if snapshot.validator else None
    passed = shared if validator_is_a_checker(problem) else ()
    misses_flags = any(flags != passed for _, flags in tests)
    can_wrap = source is None or (has_scripts_for(source) and not is_wrapped(source))
    if not (scored or (misses_flags and can_wrap)):
        return buildable(context, problem, source, LEGACY_FORMAT) if source else Bundle(files={})
    program = (
        with_scripts(context, problem, source, LEGACY_FORMAT) if source else default_validator()
    )
    # DOMjudge would take this interactor for a checker, and give wrong verdicts in silence.
    kattis_only = scored and not domjudge and not validator_is_a_checker(problem)
    return in_one_folder(
        wrapped(program, tests, scored=scored, problem_flags=shared, kattis_only=kattis_only)
    )


def _validation(
    problem: Problem,
    files: Bundle,
    flags: Flags,
    group_flags: dict[str, Flags],
    scoring: bool,
    scores: bool,
) -> LegacyValidation:
    custom = legacy_validation(problem, gives_scores=scores)
    kind = "scoring" if scoring else "pass-fail"
    note = msg("The output validator gives scores. For DOMjudge, use --format domjudge.")
    return LegacyValidation(
        files=merged(under(_FOLDER, files), notes(note) if scores else None),
        keys={"type": kind, "validation": custom if files.files else "default"},
        flags=flags,
        group_flags=group_flags,
        scores=scores,
    )
