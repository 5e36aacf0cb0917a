"""The files under data/sample and data/secret, by their names relative to data/."""

import os
import re
from pathlib import Path

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.package import inside, unsupported

VALID_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}")
_STANDARD_FOLDERS = ("sample", "secret", "invalid_input", "invalid_output", "valid_output")
MAX_DEPTH = 16
MAX_FILES = 200_000


def list_data(folder: Path, parts: tuple[str, ...], progress: Progress) -> dict[str, str]:
    """`folder` is the problem's, resolved. Paths are text, since there may be very many. A link
    gives its target's, so that a linked test is known for the same test."""
    files: dict[str, str] = {}
    pending = [part for part in parts if inside(folder, folder / "data" / part).is_dir()]
    seen = 0
    for stray in sorted(folder.glob("data/[!.]*")):
        if stray.name not in _STANDARD_FOLDERS and (stray.suffix == ".in" or stray.is_dir()):
            progress.warn(
                msg("{path} is ignored. Tests go in data/sample or data/secret.", path=stray)
            )
    while pending:
        above = pending.pop()
        here = os.path.realpath(folder / "data" / above)
        with os.scandir(here) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        seen += len(entries)
        if above.count("/") >= MAX_DEPTH or seen > MAX_FILES:
            raise InputError(
                msg(
                    "{path}: the tests pass the limits of {depth} levels and {count} files. "
                    "Look for a link that loops.",
                    path=here,
                    depth=MAX_DEPTH,
                    count=MAX_FILES,
                )
            )
        for entry in entries:
            path = entry.path
            if not VALID_NAME.fullmatch(entry.name):
                _warn_if_it_looks_like_a_test(Path(path), progress)
                continue
            if entry.is_symlink():
                path = os.path.realpath(inside(folder, Path(path)))
            if entry.name == "testdata.yaml" or entry.name.endswith(".files"):
                raise InputError(msg("{path}: {cause}", path=path, cause=unsupported(entry.name)))
            if entry.is_dir():
                pending.append(f"{above}/{entry.name}")
            elif entry.is_file():
                files[f"{above}/{entry.name}"] = path
            else:
                raise InputError(msg("{path} is not a regular file. Name a file.", path=path))
    return files


def _warn_if_it_looks_like_a_test(path: Path, progress: Progress) -> None:
    if not path.name.startswith(".") and (path.suffix == ".in" or path.is_dir()):
        progress.warn(
            msg(
                "{path} is ignored. Rename it with only ASCII letters, digits, '.', '-' and '_'.",
                path=path,
            )
        )
