"""Laying an exercise out as a package's files, in the cache, so that every command can use it."""

from pathlib import Path

from grader._version import __version__
from grader.problem.cases import FILES_FOLDER
from grader.problem.exercises.model import Exercise
from grader.problem.exercises.solution_folder import solution_files
from grader.storage.entries import PROBLEMS, Lease, lease_new_or_old, note_added
from grader.storage.files import digest, write_atomically

WRITES_FOLDER = ".writes/"


def lay_out(exercise: Exercise, cache: Path) -> tuple[Path, Lease]:
    """Write all its files but the answers that the solution gives. Return their folder.

    The folder is named for its content, so an edit gives a new one, and a run never sees a change.
    """
    files = {f"statement/{name}": data for name, data in exercise.statement_files.items()}
    files |= {f"include/default/{name}": data for name, data in exercise.support_files.items()}
    if solution := exercise.solution:
        files |= {f"submissions/accepted/{n}": data for n, data in solution_files(solution).items()}
    files |= {f"data/{k}": v for k, v in data_files(exercise).items() if v is not None}
    parts = (
        part for each in (files, exercise.task_files) for f in sorted(each.items()) for part in f
    )
    key = digest(__version__, exercise.name, repr(exercise.settings.plain()), *parts)
    entry = cache / PROBLEMS / f"exercise-{key[:24]}"
    lease, is_new = lease_new_or_old(entry), False
    for name, data in files.items():
        if not (path := entry / name).is_file() or path.read_bytes() != data:
            write_atomically(path, data)
            is_new = True
    if is_new:
        note_added(cache, entry)
    return entry, lease


def data_files(exercise: Exercise) -> dict[str, bytes | None]:
    """Return each test's files, by name under data/. None is for the solution to give."""
    files: dict[str, bytes | None] = {}
    for test in exercise.tests:
        files |= {f"{test.name}.in": test.input, f"{test.name}.ans": test.output}
        for folder, own in ((FILES_FOLDER, test.given_files), (WRITES_FOLDER, test.written_files)):
            files |= {test.name + folder + name: data for name, data in own.items()}
    return files
