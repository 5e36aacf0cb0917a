"""Making an ordinary problem out of another system's package, or out of bare tests."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from grader.app.importing_exercises import copy_exercises, holds_exercises, import_bank
from grader.app.options import PathLike, require_between
from grader.app.session import Session
from grader.exchange.boca_reader.conversion import INFO, from_boca
from grader.exchange.cms.contest import contest_tasks
from grader.exchange.cms.conversion import from_cms
from grader.exchange.cms.task import TASK
from grader.exchange.dmoj.config import INIT
from grader.exchange.dmoj.conversion import from_dmoj
from grader.exchange.icpc import current_bundle
from grader.exchange.importing.collection import item_name, items_in, passed_over
from grader.exchange.importing.copying import copy_folder, set_limits
from grader.exchange.importing.draft import Draft, ImportSource
from grader.exchange.importing.staging import require_vacant, staged
from grader.exchange.importing.summary import ImportSummary, nothing_imported, of_many
from grader.exchange.importing.validator_check import rejection_of_own_answer
from grader.exchange.naming import untaken
from grader.exchange.parts import CannotHoldError
from grader.exchange.polygon.conversion import from_polygon
from grader.exchange.polygon.descriptor import DESCRIPTOR
from grader.judging.opening import test_files
from grader.model.errors import GraderError, InputError, file_error, plain_errors
from grader.model.limits import MAX_MIB, MAX_SECONDS, MIN_SECONDS
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.problem.package import Problem
from grader.problem.reading import not_one_problem, read_suite
from grader.storage.archive import is_archive
from grader.storage.text import path_text
from grader.storage.unpacked import MAX_NESTING, as_folder

# By the file that marks a package as one of that system's.
_CONVERTERS: dict[str, Callable[[ImportSource], Draft]] = {
    DESCRIPTOR: from_polygon,
    INFO: from_boca,
    TASK: from_cms,
    INIT: from_dmoj,
}


class _ImportOptions(Struct, frozen=True):
    new_session: Callable[[], Session]
    time_limit: float | None
    memory_limit: int | None


def import_problem(
    source: PathLike,
    folder: PathLike,
    *,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    jobs: int | None = None,
    isolation: str | None = None,
    progress: Progress,
) -> ImportSummary:
    """Import a problem, a bank of questions, or a folder of many. Of several, one that fails is
    listed and stops no other."""
    if time_limit is not None:
        require_between("--time-limit", time_limit, MIN_SECONDS, MAX_SECONDS)
    if memory_limit is not None:
        require_between("--memory-limit", memory_limit, 1, MAX_MIB)
    new_session = partial(Session, progress, jobs=jobs, isolation=isolation)
    return import_with(new_session, Path(source), Path(folder), time_limit, memory_limit)


def import_with(
    new_session: Callable[[], Session],
    source: Path,
    folder: Path,
    time_limit: float | None,
    memory_limit: int | None,
) -> ImportSummary:
    """Import with the caller's sessions, of which each problem takes one."""
    return _import(source, folder, _ImportOptions(new_session, time_limit, memory_limit))


def _import(given: Path, target: Path, options: _ImportOptions, depth: int = 0) -> ImportSummary:
    with plain_errors():
        require_vacant(target)
        session = options.new_session()
        if not (given.is_dir() or is_archive(given) or (given.is_file() and _is_loose(given))):
            cause = msg(
                "{path} is not a folder or a zip, nor an .xml or .cases file. Check its name.",
                path=given,
            )
            raise InputError(cause)
        unpacked = as_folder(given, session.cache)
        session.hide(top := unpacked.folder.resolve())
        try:
            renaming = (str(top), str(given))
            if depth < MAX_NESTING and top.is_dir() and (contest := contest_tasks(top)):
                made = _import_each(contest.tasks, target, options, depth, renaming, contest.faults)
                return structs.replace(made, lost=(*made.lost, *contest.notes))
            if depth < MAX_NESTING and top.is_dir() and (items := items_in(top)):
                made = _import_each(items, target, options, depth, renaming)
                return structs.replace(made, lost=(*made.lost, *passed_over(top, items)))
            # The session ends first, so that nothing still writes into the folder.
            with tempfile.TemporaryDirectory(prefix="grader-import-") as work, session:
                origin = ImportSource(
                    context=session,
                    folder=top,
                    name=path_text(top.name if given.is_dir() else given.stem),
                    time_limit=options.time_limit,
                    memory_limit=options.memory_limit,
                    work=Path(work),
                )
                return _import_one(session, origin, given, target)
        except InputError as error:  # A zip's place in the cache means nothing to people.
            raise InputError(error.message.replacing(str(top), str(given))) from None


def _is_loose(file: Path) -> bool:
    return file.suffix.lower() in (".xml", ".cases")


def _import_each(
    items: list[Path],
    target: Path,
    options: _ImportOptions,
    depth: int,
    renaming: tuple[str, str],
    faults: Sequence[Message] = (),
) -> ImportSummary:
    made: dict[str, ImportSummary] = {}
    left_out = [fault.replacing(*renaming) for fault in faults]
    for item in items:
        name = untaken(item_name(item, items), made)
        try:
            made[name] = _import(item, target / name, options, depth + 1)
        except GraderError as error:
            left_out.append(
                msg("{path}: {cause}", path=name, cause=error.message.replacing(*renaming))
            )
    if not made:
        raise nothing_imported(renaming[1], left_out)
    return of_many(made, left_out)


def _import_one(session: Session, origin: ImportSource, given: Path, target: Path) -> ImportSummary:
    top = origin.folder
    if top.is_file() and top.suffix.lower() == ".xml":
        return import_bank(session, origin, target)
    if top.is_file() or holds_exercises(session, top):
        return copy_exercises(session, origin, target)
    if convert := _converter(top, given):
        return _place(session, origin, convert(origin), target, try_validator=True)
    problem = session.with_progress(Progress()).read(given.absolute())
    version = problem.yaml["problem_format_version"]
    if version and version.text() == "2025-09":
        return _place(session, origin, _copy(origin), target)
    return _upgrade(session, origin, given.absolute(), target)


def _converter(top: Path, given: Path) -> Callable[[ImportSource], Draft] | None:
    if os.path.lexists(top / "problem.yaml"):
        return None
    for marker, convert in _CONVERTERS.items():
        if (top / marker).exists():
            return convert
    for marker in _CONVERTERS:
        for inner in sorted(
            path for depth in ("*", "*/*") for path in top.glob(f"{depth}/{marker}")
        ):
            raise not_one_problem(given, inner.parents[marker.count("/")])
    return None


def _copy(origin: ImportSource) -> Draft:
    draft = copy_folder(origin.folder)
    set_limits(draft, origin.time_limit, origin.memory_limit)
    return draft


def _upgrade(session: Session, origin: ImportSource, given: Path, target: Path) -> ImportSummary:
    problem = session.read(given, origin.time_limit, origin.memory_limit)
    with session.open(problem, build=False) as snapshot:
        try:
            bundle = current_bundle(session, snapshot, standalone=False)
            draft = Draft(
                files=dict(bundle.files), executable=set(bundle.executable), lost=[*bundle.lost]
            )
        except CannotHoldError as error:
            draft = _copy(origin)
            note = msg(
                "It was copied in its old format, which is judged too. {cause}", cause=error.message
            )
            draft.lost.insert(0, note)
        return _place(session, origin, draft, target)


def _place(
    session: Session,
    origin: ImportSource,
    draft: Draft,
    target: Path,
    *,
    try_validator: bool = False,
) -> ImportSummary:
    """Write the draft, read it as the judge will, and only then move it to `target`."""
    with staged(draft, target) as folder:
        problem = session.with_progress(Progress()).read(folder)
        with test_files(session, problem, samples_only=False) as data:
            suite = read_suite(problem, data, Progress())
            if try_validator and (rejection := rejection_of_own_answer(session, problem, suite)):
                cause = msg(
                    "its checker does not accept a test's own answer here: {cause}", cause=rejection
                )
                marker = next(name for name in _CONVERTERS if (origin.folder / name).exists())
                if marker == INFO:  # Only in BOCA is an answer always a right output.
                    raise file_error(origin.folder / "compare", cause)
                draft.lost.append(msg("{path}: {cause}", path=marker, cause=cause))
        cases = {case.input: case for group in suite.groups[::-1] for case in group.cases}
        return ImportSummary(
            tests=len(cases),
            samples=sum(case.is_sample for case in cases.values()),
            solutions=sum(1 for _ in folder.glob("submissions/[!.]*/[!.]*")),
            time_s=None if "time_limit" in problem.unstated else problem.limits.time_limit,
            memory_mib=problem.limits.memory,
            lost=tuple(draft.lost),
            lacking=tuple(_lacking(problem)),
        )


def _lacking(problem: Problem) -> Iterator[Message]:
    for pattern, what in (
        ("*statement/problem*", msg("a statement")),
        ("input_*validators/[!.]*", msg("an input validator")),
        ("submissions/accepted/[!.]*", msg("an accepted solution")),
    ):
        if not any(problem.folder.glob(pattern)):
            yield what
