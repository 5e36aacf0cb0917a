"""Writing any problem as an ICPC package of the legacy format."""

from grader.context import Context
from grader.exchange.bundle import Bundle, Content
from grader.exchange.domjudge import domjudge_files
from grader.exchange.flattening import flattened
from grader.exchange.hints import extras_with_valid_names
from grader.exchange.icpc import ASIDE, COMMON_PARTS
from grader.exchange.icpc_data import SHOWN_IN_STATEMENTS, data_as_it_is, is_scoring
from grader.exchange.legacy_data import input_args, joined_flags, legacy_data
from grader.exchange.legacy_solutions import legacy_solutions
from grader.exchange.legacy_validator import LegacyValidation, converted_validation, kept_validation
from grader.exchange.metadata import assumed_limits, legacy_metadata
from grader.exchange.naming import unique_paths, with_valid_names
from grader.exchange.nesting import nested
from grader.exchange.parts import (
    LEGACY_FORMAT,
    copy_of,
    copy_of_part,
    left_out,
    merged,
    notes,
    require_only_stdin,
    under,
    unmended_tests,
)
from grader.exchange.statements import copied_statements, statements_of, titles_of
from grader.exchange.validators import standalone_input_validators
from grader.judging.snapshot import ProblemSnapshot
from grader.model.messages import msg
from grader.problem.cases import SAMPLE, TestCase, TestFiles
from grader.problem.formats.tree import is_a_tree
from grader.problem.package import LEGACY, PLAIN, Problem
from grader.programs.jury import input_validators
from grader.statements.latex import IMAGE_KINDS, latex_statement
from grader.statements.markdown import read_markdown
from grader.statements.samples import read_samples, visible


def legacy_bundle(context: Context, snapshot: ProblemSnapshot, *, domjudge: bool = False) -> Bundle:
    """Convert a problem to the legacy format.

    With `domjudge`, a validator that gives scores is declared for DOMjudge, and not for Kattis.
    """
    problem = snapshot.problem
    require_only_stdin(LEGACY_FORMAT, snapshot.suite)
    as_it_is = problem.format == LEGACY and is_a_tree(problem, snapshot.data)
    core = merged(
        (_kept if as_it_is else _converted)(context, snapshot, domjudge=domjudge),
        domjudge_files(context, snapshot),
        unmended_tests(snapshot.suite),
    )
    assumed = notes(*assumed_limits(problem))
    if problem.format == PLAIN:
        return merged(core, copy_of_part(context, problem, "include"), assumed)
    copied = ("attachments", "graders", ASIDE) if as_it_is else ("attachments",)
    return merged(
        core,
        _statements(context, problem, snapshot.data),
        *(copy_of_part(context, problem, part) for part in copied),
        copy_of(context, problem, problem.folder / "include", "include", fill=True),
        copy_of(context, problem, problem.folder / "solution", f"{ASIDE}/solution"),
        assumed,
        left_out(problem, (*COMMON_PARTS, *copied, "solution")),
    )


def _kept(context: Context, snapshot: ProblemSnapshot, *, domjudge: bool) -> Bundle:
    """Write the settings, tests and programs of a problem that is in this format already."""
    problem, validation = snapshot.problem, kept_validation(context, snapshot, domjudge=domjudge)
    judging = _judging(validation)
    if (grading := problem.yaml["grading"] or problem.yaml["scoring"]).is_map:
        judging["grading"] = {
            key: node.text() == "true" if node.text() in ("true", "false") else node.text()
            for key, node in grading.entries().items()
            if node
        }
    tests = data_as_it_is(snapshot).files
    return merged(
        legacy_metadata(snapshot, judging),
        Bundle(files={new: tests[old] for old, new in unique_paths(tests).items()}),
        standalone_input_validators(context, problem),
        validation.files,
        copy_of_part(context, problem, "submissions"),
        extras_with_valid_names(context, problem),
    )


def _converted(context: Context, snapshot: ProblemSnapshot, *, domjudge: bool) -> Bundle:
    """Write the settings, tests and programs of a problem whose groups must become a tree."""
    problem, scoring = snapshot.problem, is_scoring(snapshot)
    renamed = with_valid_names(flattened(snapshot.suite))
    cases = renamed.cases
    old_names = {new.name: old.name for new, old in zip(cases, snapshot.suite.cases, strict=True)}
    tree = nested(renamed, scoring=scoring)
    validation = converted_validation(context, snapshot, tree, domjudge=domjudge)
    judging, lost = _judging(validation), []
    if scoring and not domjudge:
        lost.append(msg("Kattis calls a solution accepted if it earns any points."))
    if scoring:
        judging["grading"] = {"show_test_data_groups": len(renamed.groups) > 2}
        note = msg("DOMjudge 8 and 9 have no scores: they accept only a full score on every test.")
        lost.append(note)
    if len(tree.tests) > len(cases):
        lost.append(
            msg("The format has no require_pass, so a group holds copies of the tests it requires.")
        )
    samples = (name for name in snapshot.data.files if name.startswith(f"{SAMPLE}/"))
    if shown := ", ".join(name for name in samples if name.endswith(SHOWN_IN_STATEMENTS)):
        lost.append(msg("Samples are shown as they are judged, without: {names}", names=shown))
    validator, inputs = ("", None) if problem.format == PLAIN else _inputs(context, problem, cases)
    return merged(
        legacy_metadata(snapshot, judging),
        legacy_data(snapshot, tree, old_names, validator, validation),
        inputs,
        validation.files,
        None if problem.format == PLAIN else legacy_solutions(context, snapshot, tree, old_names),
        notes(*lost),
    )


def _judging(validation: LegacyValidation) -> dict[str, object]:
    return validation.keys | {"validator_flags": joined_flags(validation.flags)}


def _inputs(context: Context, problem: Problem, cases: list[TestCase]) -> tuple[str, Bundle]:
    """Return the first input validator's name, and the files of all that share its arguments.
    Kattis gives the same arguments to every one."""
    found = input_validators(problem, context.languages)
    names = [*(each.source.name for each in found.usable), *(path.name for path in found.unusable)]
    others = [
        name for name in names if any(input_args(c, name) != input_args(c, names[0]) for c in cases)
    ]
    note = msg(
        "These input validators have arguments of their own, and are left out: {names}",
        names=", ".join(others),
    )
    kept = standalone_input_validators(context, problem, without=frozenset(others))
    return next(iter(names), ""), merged(kept, notes(note) if others else None)


def _statements(context: Context, problem: Problem, data: TestFiles) -> Bundle:
    statements = statements_of(problem, ("tex", "md", "pdf"))
    titles, files, lost = titles_of(problem, statements), dict[str, Content](), []
    for source in (each for each in statements if each.format == "md"):
        text = read_markdown(source, problem, read_samples(data.files))
        tex = latex_statement(visible(titles[source.language]), text)
        files[f"problem.{source.language}.tex"] = tex.encode()
        files |= {name: image for name, image in text.images.items() if name.endswith(IMAGE_KINDS)}
        lost += [finding.message for finding in text.findings]
        if any(not name.endswith(IMAGE_KINDS) for name in text.images):
            lost.append(
                msg("{path}: LaTeX cannot show its SVG images. Save them as PNG.", path=source.path)
            )
    ready = [each for each in statements if each.format != "md"]
    return merged(
        copied_statements(context, problem, ready, "problem_statement", fill=True),
        under("problem_statement", Bundle(files=files, lost=tuple(lost))),
    )
