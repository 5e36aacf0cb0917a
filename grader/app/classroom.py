"""Grading a class, from names and paths to a folder of grades."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct, structs

from grader.app.options import explaining_budget, require_cluster_for
from grader.app.session import Session
from grader.classroom import outputs
from grader.classroom.admitting import SourceTexts
from grader.classroom.handed_in import Intake
from grader.classroom.intake.mapping import MAPPING, note_unsettled
from grader.classroom.intake.reading import read_intake
from grader.classroom.judging import ClassJudge
from grader.classroom.publishing import Publisher
from grader.classroom.similar import given_texts, read_starters
from grader.classroom.store import open_store
from grader.grading.gradebook import Gradebook
from grader.grading.grades import column_of, make_gradebook
from grader.grading.policy import POLICY, RESERVED, Policy, blank_policy, read_policy
from grader.grading.sheets.lms import read_lms_sheet
from grader.judging.snapshot import ProblemSnapshot
from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.model.progress import OnlyWarnings, Progress
from grader.problem.package import Problem
from grader.storage.files import write_atomically
from grader.storage.yamlfile import Node, absent, read_yaml
from grader.workers.backend import JudgeBackend


class ClassOptions(Struct, frozen=True, kw_only=True):
    """The command's arguments; docs/class.md explains them."""

    submissions: Path
    problems: Sequence[str]
    out: Path
    roster: Path | None = None
    gradebook: Path | None = None
    policy: Path | None = None
    mapping: Path | None = None
    starters: Sequence[Path] = ()
    run_all: bool = False
    regrade: bool = False
    explain: bool = False
    repair: bool = False
    share_repairs: bool = False
    budget: float | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    cluster: str | None = None
    keys: Path | None = None
    jobs: int | None = None
    isolation: str | None = None


class ClassSummary(Struct, frozen=True, kw_only=True):
    """What a run did, for the terminal."""

    book: Gradebook  # Its results can no longer be fetched.
    judged: int  # How many sources were judged now.
    reused: int  # How many had a stored result.
    faults: dict[str, Message]  # Why each JE is one, by its key.
    moves: list[outputs.Move]
    gone: int  # How many of the last run's students are not in this one.
    matches: int  # How many pairs of sources are alike.
    sheets: list[Path]
    mapping: Path


def grade_class(args: ClassOptions, progress: Progress) -> ClassSummary:
    repair = args.repair or args.share_repairs
    explain = args.explain or repair
    budget_s = explaining_budget(explain, args.budget)
    session, out = Session(progress, jobs=args.jobs, isolation=args.isolation), args.out
    session.hide(args.submissions, out, args.keys)
    problems = _read_problems(session, args)
    policy_file, mapping_file = args.policy or out / POLICY, args.mapping or out / MAPPING
    policy_yaml = _read_if_present(policy_file, required=bool(args.policy))
    starters = read_starters(args.starters, problems)
    inputs = args.submissions, args.roster, args.gradebook, args.policy, args.mapping
    outputs.refuse_inputs_in_the_way(out, filter(None, inputs))
    if args.gradebook:
        read_lms_sheet(args.gradebook)  # So that a fault in it is told before any judging.
    intake = read_intake(
        args.submissions,
        session.cache,
        problems=problems,
        languages=session.languages,
        mapping=_read_if_present(mapping_file, required=bool(args.mapping)),
        roster=args.roster,
        gradebook=args.gradebook,
        exclude=out,
        progress=progress,
    )
    # In this order, the workers stop before the locks on their tests are released.
    with ExitStack() as locks, session, ExitStack() as stack:
        backend = _open_backend(stack, session, args)
        snapshots = {each.name: locks.enter_context(session.open(each)) for each in problems}
        max_scores = {name: each.suite.max_score for name, each in snapshots.items()}
        policy = read_policy(policy_yaml, max_scores, intake.students)
        outputs.claim(out)
        with outputs.writing_privately():
            store = stack.enter_context(open_store(out))
            outputs.make_private(out, progress)
            outputs.remove_unfinished(out)
            if not os.path.lexists(policy_file):
                write_atomically(policy_file, blank_policy([*snapshots]).encode())
        if args.regrade:
            store.forget_results()
        given = given_texts([*map(column_of, snapshots.values())], problems, starters)
        publisher = Publisher(session, out, intake.sources, given)
        judge = ClassJudge(
            snapshots,
            session,
            backend,
            store,
            run_all=args.run_all,
            on_new=publisher.preparation.start,
        )
        book = _gradebook(judge, intake, snapshots, policy, publisher.texts)
        if explain:
            from grader.classroom.explanations import Explanations
            from grader.workers.options import ExplainOptions

            options = ExplainOptions(budget_s=budget_s, repair=repair)
            explanations = Explanations(snapshots, judge, store, options)
            publisher.preparation.finish()  # Explaining has a budget of time.
            explanations.make(book, backend, progress)
            book = structs.replace(book, result_of=explanations.result_of)
        progress.step(msg("Writing the grades"))
        with outputs.writing_privately():
            outputs.remove_filled_sheets(out, progress)
            matches = publisher.publish(book, policy, shares_repairs=args.share_repairs)
            sheets = [out / name for name in outputs.SHEETS]
            if args.gradebook:
                sheets.append(outputs.write_filled_sheet(book, out, args.gradebook, progress))
            note_unsettled(mapping_file, book.skipped, [*snapshots])
        if (before := store.grades()) != (grades := outputs.grades_of(book)):
            store.keep_grades(grades)  # Last, so that a move is never left untold.
    return ClassSummary(
        book=book,
        judged=judge.judged,
        reused=judge.reused,
        faults=judge.faults(),
        moves=outputs.moves(before, book),
        gone=len({key for key, _ in before} - {student.key for student in intake.students}),
        matches=matches,
        sheets=sheets,
        mapping=mapping_file,
    )


def _read_problems(session: Session, args: ClassOptions) -> list[Problem]:
    problems: dict[str, Problem] = {}
    limits = args.time_limit, args.memory_limit
    for given, problem in ((g, p) for g in args.problems for p in session.read_all(g, *limits)):
        if problem.name in RESERVED or problems.setdefault(problem.name, problem) is not problem:
            raise InputError(
                msg(
                    "{path}: the name '{name}' is taken. Give each problem once, or rename it.",
                    path=given,
                    name=problem.name,
                )
            )
    return [*problems.values()]


def _read_if_present(path: Path, *, required: bool) -> Node:
    return read_yaml(path) if required or os.path.lexists(path) else absent(path)


def _open_backend(stack: ExitStack, session: Session, args: ClassOptions) -> JudgeBackend:
    require_cluster_for(args.keys, args.cluster)
    quiet = session.with_progress(OnlyWarnings(session.progress))
    if args.cluster:
        return stack.enter_context(quiet.cluster_backend(args.cluster, args.keys))
    return quiet.local_backend()


def _gradebook(
    judge: ClassJudge,
    intake: Intake,
    snapshots: dict[str, ProblemSnapshot],
    policy: Policy,
    texts: SourceTexts,
) -> Gradebook:
    sources, undecided = judge.settle(intake.sources)
    judged = {(each.student, path) for each in sources for path in each.paths}
    skipped = (*undecided, *intake.skipped)
    return make_gradebook(
        intake.students,
        judge.attempts(sources),
        [*map(column_of, snapshots.values())],
        policy,
        result_of=judge.result_of,
        texts_of=texts.of_attempt,
        skipped=[e for e in skipped if e.unsettled or (e.student, e.path) not in judged],
        doubts=intake.doubts,
    )
