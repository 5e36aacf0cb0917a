"""A new problem, from the templates."""

import os
import re
import shutil
import string
import unicodedata
import uuid
from collections.abc import Mapping
from pathlib import Path

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.workspace.folders import GITIGNORE, Workspace
from grader.workspace.lists import LIST_ENDINGS

TEMPLATES = Path(__file__).with_name("templates")
# Each kind's `type`, and the folders of templates that it lays over one another.
_KINDS = {
    "simple": ("pass-fail", ("common", "simple")),
    "subtasks": ("scoring", ("common", "simple", "subtasks")),
    "checker": ("pass-fail", ("common", "checker")),
    "interactive": ("[pass-fail, interactive]", ("common", "interactive")),
}
# These are no packages. Each has a folder of templates for each language.
_EXERCISE_KINDS = ("exercise", "list", "function", "unit-tests")
_SETTINGS = "problem.yaml"


def place_for(workspace: Workspace, given: str, kind: str) -> Path:
    """Choose a new problem's folder: in the workspace, or else here. With a slash, it is a path."""
    is_path = "/" in given
    name = os.path.basename(os.path.abspath(given)) if is_path else given
    if kind in _EXERCISE_KINDS:
        if not re.fullmatch(r"\w[\w-]*", name):
            raise InputError(
                msg("'{name}' cannot name an exercise. Use letters, digits, - and _.", name=name)
            )
    elif not re.fullmatch("[a-z0-9]+", name):
        # Decomposed, an accent is a character of its own, and is dropped.
        plain = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())
        raise InputError(
            msg(
                "'{name}' cannot name a problem. Use only lower-case letters, without accents, "
                "and digits, as in '{valid}'.",
                name=name,
                valid=plain or "problem1",
            )
        )
    if is_path or workspace.folder is None:
        return Path(given)
    return Path(os.path.relpath(workspace.folder / "problems" / name))


def create_problem(folder: Path, kind: str, language: str) -> list[str]:
    """Write a new problem, and list its files. `language` is the statement's: `en` or `pt-BR`."""
    if os.path.lexists(folder) and (not folder.is_dir() or os.listdir(folder)):
        raise InputError(msg("{path} already exists. Choose another name.", path=folder))
    for namesake in filter(os.path.lexists, (f"{folder}{ending}" for ending in LIST_ENDINGS)):
        raise InputError(msg("{path} already exists. Choose another name.", path=namesake))
    if kind in _EXERCISE_KINDS:
        files = _templates_in(TEMPLATES / kind / language)
    else:
        files = _package_files(kind, language, os.path.basename(os.path.abspath(folder)))
    try:
        _write_all_or_nothing(folder.resolve(), files)
    except OSError as error:
        error.filename = folder  # the name that the reader knows
        raise
    return sorted(files)


def _templates_in(folder: Path) -> dict[str, bytes]:
    # pip compiles the templates' programs as it does ours.
    paths = (path for path in folder.rglob("[!.]*") if path.is_file() and path.suffix != ".pyc")
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def _package_files(kind: str, language: str, name: str) -> dict[str, bytes]:
    problem_type, layers = _KINDS[kind]
    files = {".gitignore": GITIGNORE}
    for layer in layers:
        for path, data in _templates_in(TEMPLATES / layer).items():
            if not path.endswith(".md") or path.endswith(f".{language}.md"):
                files[path] = data
    settings = string.Template(files[_SETTINGS].decode()).substitute(
        type=problem_type, language=language, title=f'"{name.capitalize()}"', uuid=uuid.uuid4()
    )
    return files | {_SETTINGS: settings.encode()}


def _write_all_or_nothing(folder: Path, files: Mapping[str, bytes]) -> None:
    # Replacing the current folder would leave the user's shell in a deleted one.
    is_current = folder == Path.cwd()
    partial = (folder if is_current else folder.parent) / f".{os.urandom(6).hex()}.partial"
    try:
        for name, data in files.items():
            (partial / name).parent.mkdir(parents=True, exist_ok=True)
            (partial / name).write_bytes(data)
        if is_current:
            # The settings go last: without them, the folder is not yet a problem.
            for name in sorted(os.listdir(partial), key=lambda n: (n.endswith(".yaml"), n)):
                (partial / name).rename(folder / name)
        else:
            partial.rename(folder)  # It can take the place of an empty folder, and of no other.
    finally:
        shutil.rmtree(partial, ignore_errors=True)
