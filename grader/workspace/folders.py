"""Finding the workspace and a problem, and making a new workspace."""

import functools
import os
import shutil
import stat
import textwrap
from pathlib import Path

from msgspec import Struct

from grader.model.errors import InputError, file_error, suggestion
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.storage.files import write_atomically
from grader.storage.yamlfile import read_yaml
from grader.workspace.lists import LIST_ENDINGS, files_named_in, is_list, members_of
from grader.workspace.settings import KEYS, Settings, read_settings

CONFIG = "config.yaml"
_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries copies of config.yaml and problems/. A checkout has them at its top.
INSTALLED_COPIES = _PACKAGE / "shipped"
# In the problem's own folder, so that it goes with any copy that is made of it.
GITIGNORE = b"""\
# `grader generate` makes these again.
/data/secret/
/data/.generated.json
/.staging/
"""
_LANGUAGES = "\nlanguages:\n"
_TO_CHANGE_A_LANGUAGE = """
# To change a key, remove the # before it and before its language. The others keep their shipped
# values, and so get the corrections of later releases."""


class Workspace(Struct, frozen=True):
    """The teacher's folder and the settings in force."""

    folder: Path | None  # None outside any workspace, where only what is shipped applies.
    settings: Settings


def shipped_folder() -> Path:
    return INSTALLED_COPIES if INSTALLED_COPIES.is_dir() else _PACKAGE.parent


@functools.cache
def _shipped_settings(folder: Path) -> Settings:
    return read_settings(read_yaml(folder / CONFIG), None)


def open_workspace(start: Path, progress: Progress) -> Workspace:
    shipped = _shipped_settings(shipped_folder())
    if not start.is_dir():
        raise InputError(msg("{path} does not exist. Check its name.", path=start))
    start = start.resolve()
    for folder in (start, *start.parents):
        if folder == shipped_folder():
            return Workspace(folder, shipped)
        if not os.path.isfile(folder / CONFIG):
            continue
        is_foreign = (folder / CONFIG).stat().st_uid not in (os.geteuid(), 0)
        if is_foreign and folder.stat().st_mode & stat.S_IWOTH:
            # It names commands that we would run, and anybody could have left it in /tmp.
            progress.warn(msg("{path} is ignored: it is another user's.", path=folder / CONFIG))
            continue
        root = read_yaml(folder / CONFIG)
        if not root.entries() or not root.entries().keys().isdisjoint(KEYS):
            return Workspace(folder, read_settings(root, shipped))
        progress.warn(msg("{path} is ignored: it has none of grader's keys.", path=root.path))
    return Workspace(None, shipped)


def problems_in(folder: Path | None) -> dict[str, Path]:
    """List the problems by name. A folder with no problem.yaml counts too, so that a shipped
    problem cannot take its place unnoticed."""
    found = sorted(folder.glob("problems/[!.]*")) if folder else []
    return {path.name: path for path in found if path.is_dir()}


def problems_and_lists_in(folder: Path) -> dict[str, Path]:
    """List what is in problems/, by name, but for the folders that only hold a list's files."""
    found = _paths_in(folder)
    used = {file for path in found.values() if path.is_file() for file in files_named_in(path)}
    holders = {above for file in used for above in file.parents}
    return {name: p for name, p in found.items() if p not in holders or _has_settings(p)}


def known_problems(folder: Path | None) -> dict[str, Path]:
    """List the problems that go by a name in a workspace. One of a list is `list:exercise`."""
    found: dict[str, Path] = {}
    named = problems_and_lists_in(shipped_folder())
    for name, path in sorted((named | problems_and_lists_in(folder) if folder else named).items()):
        try:
            listed = members_of(path)
        except InputError:  # Whoever reads it is told.
            listed = {}
        found |= {f"{name}:{key}": each for key, each in listed.items()} or {name: path}
    return found


def problem_named(workspace: Workspace, name: str) -> Path | None:
    """Find one of `known_problems`. Raises InputError if its list cannot be read."""
    named = _named_paths(workspace)
    listed = max((each for each in named if name.startswith(f"{each}:")), key=len, default=None)
    if name in named or not listed:
        return named.get(name)
    return members_of(named[listed]).get(name.removeprefix(f"{listed}:"))


def is_shipped(workspace: Workspace, path: Path) -> bool:
    """Tell whether one of `known_problems` is not the workspace's own."""
    return not (workspace.folder and path.is_relative_to(workspace.folder / "problems"))


def _named_paths(workspace: Workspace) -> dict[str, Path]:
    """List the folders and the lists in problems/, the workspace's over the shipped ones."""
    return _paths_in(shipped_folder()) | (_paths_in(workspace.folder) if workspace.folder else {})


def _paths_in(top: Path) -> dict[str, Path]:
    """List the folders and the YAML files in problems/. lista1.yaml outranks a folder lista1 that
    has no settings of its own, since that is where its solutions are kept. Beside one that has,
    it goes by its whole name."""
    found = problems_in(top)
    for file in sorted(top.glob("problems/[!.]*")):
        if file.suffix.lower() in LIST_ENDINGS and file.is_file():
            other = found.get(file.stem)
            is_taken = other and (other.is_file() or _has_settings(other))
            found[file.name if is_taken else file.stem] = file
    return dict(sorted(found.items()))


def _has_settings(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in ("problem.yaml", "grader.yaml"))


def find_problems(workspace: Workspace, given: str | os.PathLike[str]) -> list[Path]:
    """Find a problem, or all those of a list or of a folder of several."""
    path = find_path(workspace, given)
    return [*members_of(path).values()] or [path]


def find_problem(workspace: Workspace, given: str | os.PathLike[str]) -> Path:
    members = members_of(path := find_path(workspace, given))
    if len(members) > 1:
        raise InputError(
            msg(
                "{path} is a list of {count} exercises. Name one, as in {example}",
                path=given,
                count=len(members),
                example=f"{os.fspath(given).rstrip('/')}:{next(iter(members))}",
            )
        )
    return next(iter(members.values()), path)


def find_path(workspace: Workspace, given: str | os.PathLike[str]) -> Path:
    """Find a problem or a list by its path, else by its name in the workspace or the shipped."""
    path, name = Path(given), os.fspath(given).rstrip("/")
    if _has_settings(path):
        return path
    if path.name == "problem.yaml" and os.path.isfile(path):
        return path.parent
    known = _named_paths(workspace)
    by_lower_name = {other.lower(): folder for other, folder in known.items()}
    if found := known.get(name) or by_lower_name.get(name.lower()):
        _refuse_namesakes(path, found)
        return found
    from grader.storage.archive import is_archive

    if os.path.isdir(path) or is_archive(path) or is_list(path):
        return path
    if path.suffix == ".cases" and os.path.isfile(path):
        return path
    if path.name == "grader.yaml" and os.path.isfile(path):
        return path.parent
    if path.suffix.lower() in LIST_ENDINGS and os.path.isfile(path):
        return path  # Its reader says why it is no list.
    for saved in (path, Path(f"{path}.txt")):  # Notepad adds .txt, and Windows hides it.
        if saved.name.lower().endswith((".yaml.txt", ".yml.txt")) and os.path.isfile(saved):
            raise InputError(msg("{path} must be renamed to {name}.", path=saved, name=saved.stem))
    if os.path.exists(path):
        raise InputError(
            msg("{path} is a file, not a problem's folder. The problem comes first.", path=path)
        )
    listed, _, exercise = name.rpartition(":")
    if listed and (exercises := members_of(holder := find_path(workspace, listed))):
        if exercise in exercises:
            return exercises[exercise]
        if any(each.startswith(f"{exercise}:") for each in exercises):
            return holder / exercise
        hint = suggestion(exercise, exercises)
        cause = msg("there is no exercise '{name}'.{hint}", name=exercise, hint=hint)
        raise file_error(listed, cause)
    raise InputError(
        msg(
            "There is no problem '{name}'.{hint} To see the problems, run: grader list",
            name=name,
            hint=suggestion(path.name, known),
        )
    )


def _refuse_namesakes(given: Path, found: Path) -> None:
    """Refuse a list's name if the teacher may mean something else: many call theirs lista1."""
    if not os.path.isfile(found / "grader.yaml") or os.path.lexists(found / "problem.yaml"):
        return
    others = [Path(f"{stem}{ending}") for stem in (given, found) for ending in LIST_ENDINGS]
    if given.is_dir() and any(given.rglob("*.in")):
        others.append(given)
    for other in filter(os.path.exists, others):
        raise InputError(
            msg(
                "'{name}' may be {path} or {other}. Give the path of the one that you mean.",
                name=given,
                path=other.absolute(),
                other=found,
            )
        )


def create_workspace(folder: Path) -> list[str]:
    """Make a workspace, replacing nothing, and return the names of the problems copied to it."""
    if os.path.lexists(folder / CONFIG):
        raise InputError(msg("{path} already exists. Choose another folder.", path=folder / CONFIG))
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(msg("{path} already exists. Choose another folder.", path=folder))
    (folder / "problems").mkdir(parents=True, exist_ok=True)
    copied = []
    for name, source in problems_in(shipped_folder()).items():
        if not os.path.lexists(folder / "problems" / name):
            _copy_problem(source, folder / "problems" / name)
            copied.append(name)
    write_atomically(folder / CONFIG, _starting_config().encode())
    return copied


def _starting_config() -> str:
    """Return the shipped settings, with the languages as comments so that they follow upgrades."""
    shipped = (shipped_folder() / CONFIG).read_text("utf-8")
    general, heading, languages = shipped.partition(_LANGUAGES)
    return general + _TO_CHANGE_A_LANGUAGE + heading + textwrap.indent(languages, "#")


def _copy_problem(source: Path, target: Path) -> None:
    """Copy a problem without generated files or modes: the installed copy may be read-only."""
    partial = target.with_name(f".{target.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    for path in source.rglob("*"):
        parts = path.relative_to(source).parts
        is_generated = any(part.startswith((".", "__pycache__")) for part in parts)
        if path.is_file() and not is_generated and parts[:2] != ("data", "secret"):
            partial.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, partial.joinpath(*parts))
    if (source / "problem.yaml").is_file():  # Nothing is generated in a list's folder.
        (partial / ".gitignore").write_bytes(GITIGNORE)
    partial.rename(target)
