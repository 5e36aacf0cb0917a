"""The code that the teacher handed out, which is no sign of copying."""

from collections.abc import Sequence
from pathlib import Path

from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.problem.package import Problem, inside
from grader.storage.files import read_small_file
from grader.storage.text import clean_text

_MAX_FILES = 1000


def read_starters(given: Sequence[Path], problems: Sequence[Problem]) -> list[tuple[str, str]]:
    """Files of over 1 MiB are taken for data, and left out."""
    files = [file for path in given for file in (_files_in(path) if path.is_dir() else [path])]
    for problem in problems:
        files += (
            inside(problem.folder, file)
            for file in _files_in(problem.folder / "attachments/templates")
        )
    contents = ((file.name, read_small_file(file, MIB)) for file in files)
    return [(name, clean_text(data)) for name, data in contents if data]


def _files_in(folder: Path) -> list[Path]:
    files = []
    for path in folder.rglob("*"):
        if path.is_file() and not any(
            part.startswith(".") for part in path.relative_to(folder).parts
        ):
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
