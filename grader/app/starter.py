"""The use case of `grader starter`: writing exercises' starter code to files."""

import os
from pathlib import Path

from grader.app.session import Session
from grader.languages.sources import language_named
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.package import allows
from grader.storage.files import read_small_file, write_atomically


def write_starters(name: str, out: Path, language: str | None, progress: Progress) -> list[Path]:
    """Write a file for each exercise and language, named as students are to name theirs."""
    with Session(progress) as session:
        chosen = [language_named(language, session.languages)] if language else []
        files = {
            out / f"{problem.name}{Path(each.source).suffix}": text.encode()
            for problem in session.read_all(name)
            for each in chosen or session.languages.values()
            if problem.exercise and allows(problem, each)
            if (text := problem.exercise.starters.get(each.key))
        }
    if not files:
        cause = msg(
            "{name} has no starter code. It is written for an exercise with the key 'function', "
            "in the languages that the exercise takes.",
            name=name,
        )
        raise InputError(cause)
    for path, data in files.items():
        if os.path.lexists(path) and read_small_file(path, len(data)) != data:
            cause = msg(
                "{path} already exists. Remove it, or name another folder in --out.", path=path
            )
            raise InputError(cause)
    for path, data in files.items():
        write_atomically(path, data)
    return [*files]
