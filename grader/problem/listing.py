"""The files under data/sample and data/secret, by their names relative to data/."""

import os
import re
from pathlib import Path

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.cases import LEGACY_GROUP_FILE
from grader.problem.package import Form, Problem, inside

VALID_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}")
_STANDARD_FOLDERS = ("sample", "secret", "invalid_input", "invalid_output", "valid_output")
MAX_DEPTH = 16
MAX_FILES = 200_000


def list_data(problem: Problem, parts: tuple[str, ...], progress: Progress) -> dict[str, str]:
    """Paths are text, since there may be very many. A link
    gives its target's, so that a linked test is known for the same test."""
    folder, files = problem.folder, dict[str, str]()
    if (top := inside(folder, folder / "data" / LEGACY_GROUP_FILE)).is_file():
        files[LEGACY_GROUP_FILE] = str(top)
    pending = [part for part in parts if inside(folder, folder / "data" / part).is_dir()]
    seen = 0
    for stray in sorted(folder.glob("data/[!.]*")):
        has_tests = stray.suffix == ".in" or (
            stray.is_dir() and (problem.form is Form.CURRENT or any(stray.glob("**/*.ans")))
        )
        if stray.name not in _STANDARD_FOLDERS and has_tests:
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
            raise too_many_files(Path(here))
        for entry in entries:
            path = entry.path
            # Real contests in the legacy format break its rule on names.
            tolerated = (
                problem.form is Form.LEGACY and entry.name[0] != "." and entry.name.isprintable()
            )
            if not (VALID_NAME.fullmatch(entry.name) or tolerated):
                _warn_if_it_looks_like_a_test(Path(path), progress)
                continue
            if entry.is_symlink():
                path = os.path.realpath(inside(folder, Path(path)))
            if entry.is_dir():
                pending.append(f"{above}/{entry.name}")
            elif entry.is_file():
                files[f"{above}/{entry.name}"] = path
            elif entry.is_symlink():
                if "." not in entry.name or entry.name.endswith((".in", ".ans", ".yaml")):
                    raise dead_link(entry.path)
            else:
                raise InputError(msg("{path} is not a regular file. Name a file.", path=path))
    return files


def dead_link(path: str) -> InputError:
    return InputError(msg("{path} is a link to nothing. Mend it, or remove the test.", path=path))


def too_many_files(here: Path) -> InputError:
    return InputError(
        msg(
            "{path}: the tests pass the limits of {depth} levels and {count} files. "
            "Look for a link that loops.",
            path=here,
            depth=MAX_DEPTH,
            count=MAX_FILES,
        )
    )


def _warn_if_it_looks_like_a_test(path: Path, progress: Progress) -> None:
    if not path.name.startswith(".") and (path.suffix == ".in" or path.is_dir()):
        progress.warn(
            msg(
                "{path} is ignored. Rename it with only ASCII letters, digits, '.', '-' and '_'.",
                path=path,
            )
        )
