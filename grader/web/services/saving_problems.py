"""Saving changes to a problem's files, once a copy has shown that they do no harm."""

from collections.abc import Collection
from enum import Enum, auto

from msgspec import Struct

from grader.app.library.entries import Changes, LibraryEntry
from grader.app.library.trying import Trial, TrialCopy, changed_copy
from grader.model.messages import Message, msg
from grader.storage.files import file_digest, write_atomically
from grader.web.course_access import CourseAccess
from grader.web.problems.naming import new_name
from grader.web.problems.uses import lists_by_problem
from grader.web.services.library import hidden_folder, place, problems_folder
from grader.web.site import Site


class SaveMode(Enum):
    TRY = auto()  # Nothing is saved.
    SAVE = auto()
    ANYWAY = auto()  # It is saved with its faults, unless they would reach students.


class SaveOutcome(Struct, frozen=True, kw_only=True):
    is_saved: bool = False
    name: str = ""  # Of a new problem.
    faults: dict[str, Message] = {}  # By problem.
    is_in_use: bool = False  # A fault would reach students.
    may_force: bool = False  # It can be saved with its faults.
    answers: dict[str, str] = {}  # As in Trial.


def tried_as_it_is(site: Site, entry: LibraryEntry, name: str) -> Trial:
    return TrialCopy(site.session, site.registry.solution_judge, entry.name, entry.path).tried(name)


def create(
    site: Site, access: CourseAccess, title: str, files: Changes, mode: SaveMode, receipt: str
) -> SaveOutcome:
    # Under the name that it will have, its answers are made only once.
    name = new_name(access.course, title, problems_folder(site))
    with changed_copy(site.session, site.registry.solution_judge, name, None, files) as copy:
        trial = copy.tried(name)
    if mode is SaveMode.TRY or (trial.fault and mode is SaveMode.SAVE):
        faults = {name: trial.fault} if trial.fault else {}
        return SaveOutcome(faults=faults, may_force=bool(faults), answers=trial.answers)
    with hidden_folder(site) as work:
        for file, data in files.items():
            write_atomically(work / name / file, data or b"")
        return SaveOutcome(is_saved=True, name=place(site, access, title, work / name, receipt))


def save(
    site: Site, entry: LibraryEntry, changes: Changes, mode: SaveMode, only: str = ""
) -> SaveOutcome:
    """Try changes, and make them. `only` names the one problem of a list that they concern. Hold
    the registry's `editing` lock since the files were read."""
    judge, before = site.registry.solution_judge, _digests(entry, changes)
    present = TrialCopy(site.session, judge, entry.name, entry.path)
    with changed_copy(site.session, judge, entry.name, entry, changes) as copy:
        names = [only] if only else [*copy.problems]
        trials = {name: copy.tried(name) for name in names}
        gone = present.problems.keys() - copy.problems.keys()
    faults = {name: each.fault for name, each in trials.items() if each.fault}
    used = lists_by_problem()
    earlier = {name: present.tried(name) for name in faults}
    worse = {name for name in faults if trials[name].is_worse_than(earlier[name])}
    if len(names) > 1:  # An exercise that was at fault before stops no edit of another.
        faults = {
            name: faults[name] for name in faults if trials[name].cause != earlier[name].cause
        }
    if lost := sorted(gone & used.keys()):
        why = msg("A list or contest has {name}, so that name must stay.", name=lost[0])
        faults = faults or {lost[0]: why}
    is_in_use = bool(lost or worse & faults.keys() & used.keys())
    # A lone file's paths start at problems/, where one that fails here may find another's files.
    may_force = bool(faults) and not is_in_use and not entry.is_lone_file
    answers = trials[only].answers if only else {}
    if mode is SaveMode.TRY or (faults and not (may_force and mode is SaveMode.ANYWAY)):
        return SaveOutcome(faults=faults, is_in_use=is_in_use, may_force=may_force, answers=answers)
    if not entry.path.exists() or _digests(entry, changes) != before:
        why = msg("Its files were changed on the server meanwhile. Check them, and save again.")
        return SaveOutcome(faults={entry.name: why}, answers=answers)
    if changes := {**changes, **_outdated(entry, copy.manifests)}:
        entry.write(changes)
    return SaveOutcome(is_saved=True)


def _digests(entry: LibraryEntry, names: Collection[str]) -> list[str]:
    paths = (entry.top / name for name in names)
    return [file_digest(path) if path.is_file() else "" for path in paths]


def _outdated(entry: LibraryEntry, files: dict[str, bytes]) -> Changes:
    paths = {name: entry.top / name for name in files}
    return {n: files[n] for n, p in paths.items() if not p.is_file() or p.read_bytes() != files[n]}
