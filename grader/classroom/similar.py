"""Looking for alike sources in a class, less the code that the teacher handed out."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from grader.grading.attempts import Attempt
from grader.grading.gradebook import Gradebook
from grader.model.errors import InputError
from grader.model.language import ANSWERS
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.package import Problem, inside
from grader.similarity.search import SimilarityMatch, find_matches
from grader.storage.files import read_small_file
from grader.storage.text import clean_text

_MAX_FILES = 1000


def matches_in(
    book: Gradebook, starters: Sequence[str], progress: Progress
) -> list[SimilarityMatch[Attempt]]:
    """Find the alike sources of every problem, most alike first."""
    total, done = sum(len(mark.attempts) for *_, mark in book.cells()), count(1)
    owners: dict[str, int] = {}

    def sources(column: int) -> Iterator[tuple[int, Attempt]]:
        for student, row in enumerate(book.rows):
            for attempt in row.marks[column].attempts:
                progress.step(msg("Comparing the sources"), next(done), total)
                # A group's members share its files, which is no sign of copying.
                is_first = owners.setdefault(attempt.origin.path, student) == student
                if is_first and attempt.language != ANSWERS.key:  # Right answers are all alike.
                    yield student, attempt

    found = (find_matches(sources(at), book.texts_of, starters) for at in range(len(book.columns)))
    return sorted((match for each in found for match in each), key=lambda match: -match.share)


def read_starters(given: Sequence[Path], problems: Sequence[Problem]) -> list[str]:
    """Read the starter code and the provided files. One of over 1 MiB is taken for data."""
    files = [file for path in given for file in (_files_in(path) if path.is_dir() else [path])]
    for problem in problems:
        templates = _files_in(problem.folder / "attachments/templates")
        files += (inside(problem.folder, file) for file in templates)
    provided = (
        data for p in problems for own in p.included.files.values() for data in own.values()
    )
    contents = (*(read_small_file(file, MIB) for file in files), *provided)
    written = [text for p in problems if p.exercise for text in p.exercise.starters.values()]
    return [*written, *(clean_text(data) for data in contents if data and len(data) <= MIB)]


def _files_in(folder: Path) -> list[Path]:
    files = []
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not is_hidden:
            files.append(path)
        if len(files) > _MAX_FILES:
            raise InputError(
                msg(
                    "{path} has over {count} files. Name only the starter code.",
                    path=folder,
                    count=_MAX_FILES,
                )
            )
    return sorted(files)
