"""The use case of `grader harden`: from names and paths to a report."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from grader.app.judge import admit_all
from grader.app.options import PathLike, require_between
from grader.app.session import Session
from grader.authoring.harden.candidates import Candidate
from grader.authoring.harden.run import HardenReport, HardenRequest, harden_problem
from grader.authoring.harden.solutions import default_solutions, named_solutions, sample_of_mutants
from grader.classroom.intake.walking import EntryKind, walk
from grader.languages.sources import language_of
from grader.model.errors import InputError
from grader.model.limits import MAX_SECONDS, MIN_SECONDS
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.package import Problem, require_programs
from grader.stress.adding.choosing import adder_for
from grader.testdata.plan import has_plan, read_plan

_MOST_MUTANTS = 10_000


def harden(
    problem: PathLike,
    submissions: Sequence[PathLike],
    *,
    solutions: Sequence[PathLike],
    apply: bool,
    budget: float,
    max_mutants: int,
    seed: int | None,
    jobs: int | None,
    isolation: str | None,
    progress: Progress,
) -> HardenReport:
    require_between("--budget", budget, MIN_SECONDS, MAX_SECONDS)
    require_between("--max-mutants", max_mutants, 0, _MOST_MUTANTS)
    if not max_mutants and not submissions:
        raise InputError(msg("With --max-mutants 0 there is nothing to try. Add SUBMISSIONS."))
    session = Session(progress, jobs=jobs, isolation=isolation)
    package, languages = session.read(problem), session.languages
    require_programs(package, "harden")
    folder = package.folder
    plan = read_plan(package) if has_plan(folder) else None
    adder = adder_for(session, package) if apply else None
    chosen = named_solutions(package, [*map(Path, solutions)], languages)
    chosen = (chosen or default_solutions(package, plan, languages)) if max_mutants else []
    if max_mutants and not chosen:
        lack = msg(
            "{path} has no solution in Python, C or C++ to mutate. Name one with --solution.",
            path=package.exercise.settings.path
            if package.exercise
            else folder / "submissions/accepted",
        )
        if not submissions:
            raise InputError(lack)
        progress.warn(lack)
    for each in chosen:
        session.toolchain(each.language)
    files = _files_in([*map(Path, submissions)])
    admitted = _read_submissions(session, package, files)
    if submissions and not admitted:
        raise InputError(
            msg(
                "There is no source to judge in {paths}. Name source files, or a folder of them; "
                "unpack an archive first.",
                paths=", ".join(map(str, submissions)),
            )
        )
    seed = random.randrange(10**6) if seed is None else seed
    mutants, possible = sample_of_mutants(chosen, max_mutants, seed)
    request = HardenRequest(
        plan=plan,
        solutions=[Candidate(path=each.path, submission=each) for each in chosen],
        mutants=mutants,
        possible=possible,
        submissions=admitted,
        unusable=len(files) - len(admitted),
        budget_s=budget,
        seed=seed,
        adder=adder,
    )
    session.hide(*(each.path.resolve().parent for each in request.solutions))
    with session:
        return harden_problem(session, package, request, partial(session.read, problem))


def _files_in(paths: Sequence[Path]) -> list[Path]:
    """List these files and those in these folders, each once. Links in a folder are ignored."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(msg("{path} does not exist. Check its name.", path=path))
        found = (
            [f.file for f in walk(path) if f.kind is EntryKind.FILE] if path.is_dir() else [path]
        )
        files |= {file.resolve(): file for file in found}
    return list(files.values())


def _read_submissions(session: Session, problem: Problem, files: Sequence[Path]) -> list[Candidate]:
    """Admit the files that look like sources, and warn of those that are refused."""
    read, warnings = [], []
    for path in files:
        if not language_of(path, session.languages):
            continue
        try:
            [submission] = admit_all(session, problem, [path])
            read.append(Candidate(path=path, submission=submission))
        except InputError as error:
            if error.message not in warnings:
                warnings.append(error.message)
                session.progress.warn(error.message)
    return read
