"""The files under data/sample and data/secret, by their names relative to data/."""

import os
from pathlib import Path

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.problem.cases import GROUP_FILE, LEGACY_GROUP_FILE, SAMPLE, SECRET
from grader.problem.one_program import refuse_several_exercises
from grader.problem.package import Problem, inside
from grader.problem.unread_tests import refuse_misnamed, refuse_misplaced
from grader.storage.files import is_os_metadata
from grader.storage.text import path_text

VALID_NAME = lazy_pattern(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}")
MAX_DEPTH = 16
MAX_FILES = 200_000


def list_data(problem: Problem, parts: tuple[str, ...]) -> dict[str, str]:
    """List the files of these parts of data/. Paths are strings, since there may be very many. A
    link gives its target's path, so that a linked test is known to be the same test."""
    folder, files = problem.folder, dict[str, str]()
    if (top := inside(folder, folder / "data" / LEGACY_GROUP_FILE)).is_file():
        files[LEGACY_GROUP_FILE] = str(top)
    pending = [part for part in parts if inside(folder, folder / "data" / part).is_dir()]
    seen = 0
    if parts == (SAMPLE,):  # The samples may take their tolerance from the secret tests.
        for pattern in (f"{SECRET}/{GROUP_FILE}", f"{SECRET}/[!.]*/{GROUP_FILE}"):
            for each in (folder / "data").glob(pattern):
                files[path_text(each.relative_to(folder / "data"))] = str(inside(folder, each))
    while pending:
        above = pending.pop()
        here, above_as_text = os.path.realpath(folder / "data" / above), path_text(above)
        with os.scandir(here) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        seen += len(entries)
        if above.count("/") >= MAX_DEPTH or seen > MAX_FILES:
            raise too_many_files(Path(here))
        for entry in entries:
            path = entry.path
            name = path_text(entry.name)
            # An editor's backups and a system's own files are no tests.
            if name.startswith(".") or name.endswith(("~", "#")) or is_os_metadata(name):
                continue
            if entry.is_symlink():
                path = os.path.realpath(inside(folder, Path(path)))
            if entry.is_dir():
                pending.append(f"{above}/{entry.name}")
            elif entry.is_file():
                files[f"{above_as_text}/{name}"] = path
            elif entry.is_symlink():
                if "." not in entry.name or entry.name.endswith((".in", ".ans", ".yaml")):
                    raise dead_link(entry.path)
            else:
                raise InputError(msg("{path} is not a regular file. Name a file.", path=path))
    if SAMPLE in parts or SECRET in parts:
        refuse_misnamed(files)
    if SECRET in parts:
        refuse_misplaced(problem, files)
        refuse_several_exercises(files)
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
