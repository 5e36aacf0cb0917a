"""Tests and settings of a package that its format would skip, for their name or their place.

A test that is skipped lets a wrong program pass, so each is an error.
"""

import filecmp
import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.problem.cases import FILES_FOLDER, GROUP_FILE, LEGACY_GROUP_FILE, SAMPLE, SECRET
from grader.problem.package import Problem
from grader.problem.pairing import pair_up
from grader.problem.unread_settings import refuse_unread_settings
from grader.storage.files import is_os_metadata
from grader.storage.text import path_text

# Their tests are for the validators or for other tools, by the names of any version of the format.
_NOT_FOR_SUBMISSIONS = lazy_pattern(r"(in)?valid_\w+|bad|testing_tool_test")
_TEST_FOLDERS = lazy_pattern(r"teste?s?|test_?cases|casos|secret|samples?|exemplos", re.IGNORECASE)
_MISNAMED_INPUT = lazy_pattern(r"\.in(\.txt)?\s*$", re.IGNORECASE)
_READ_AT_THE_TOP = ("problem.yaml", "grader.yaml", "config.yaml", f"data/{LEGACY_GROUP_FILE}")
# Beside problem.yaml, these are the files with which its author tries a solution.
_SCRATCH = lazy_pattern(r"(in|input|entrada)(\.txt)?")
_MAX_FILES = 200_000


def refuse_misnamed(files: Mapping[str, str]) -> None:
    """Refuse what is a test or settings in all but its name, in data/sample or data/secret."""
    own = {name: path for name, path in files.items() if FILES_FOLDER not in name}
    tests = {name.removesuffix(".in") for name in own if name.endswith(".in")}
    others = (name for name in own if not name.endswith((".in", ".ans")))
    refuse_unread_settings(own[name] for name in others if not _is_read(name, tests))
    rest = [name for name in own if name.rpartition(".")[0] not in tests]
    pairing = pair_up(rest)
    for pair in pairing.pairs:
        raise InputError(
            msg(
                "{path} and {answer} look like a test, but would not be run. In a package, their "
                "names must end in .in and .ans, as in 1.in and 1.ans. Rename or remove them.",
                path=own[pair.input],
                answer=Path(pair.answer).name,
            )
        )
    for name in filter(_MISNAMED_INPUT.search, rest):
        raise InputError(
            msg("{path} would not be run. End its name in .in, or remove it.", path=own[name])
        )


def _is_read(name: str, tests: set[str]) -> bool:
    folder, _, file = name.rpartition("/")
    if file == GROUP_FILE:
        return not folder.startswith(f"{SAMPLE}/")
    return file == LEGACY_GROUP_FILE or (
        file.endswith(".yaml") and name.removesuffix(".yaml") in tests
    )


def refuse_misplaced(problem: Problem, judged: Mapping[str, str]) -> None:
    """Refuse tests and settings outside data/sample and data/secret, except copies of tests."""
    elsewhere = dict(islice(_files_elsewhere(problem.folder), _MAX_FILES))
    if LEGACY_GROUP_FILE in judged:  # Real packages have an old copy one folder up.
        elsewhere.pop(LEGACY_GROUP_FILE, None)
    refuse_unread_settings(
        path
        for name, path in elsewhere.items()
        if name not in _READ_AT_THE_TOP and name.removeprefix("data/").count("/") == 0
    )
    pairing = pair_up(elsewhere)
    if not (pairing.pairs or pairing.lone_inputs):
        return
    by_size: dict[int, list[str]] = {}
    for name, path in judged.items():
        if name.endswith(".in"):
            by_size.setdefault(os.path.getsize(path), []).append(path)

    def is_judged(path: str) -> bool:
        alike = by_size.get(os.path.getsize(path), ())
        return any(filecmp.cmp(path, other, shallow=False) for other in alike)

    inputs = [pair.input for pair in pairing.pairs if not _SCRATCH.fullmatch(pair.input)]
    # Legacy packages often keep here the inputs from which a script makes their tests.
    if problem.format.is_strict:
        inputs += [n for n in pairing.lone_inputs if n.startswith("data/") and n.endswith(".in")]
    for path in map(elsewhere.__getitem__, inputs):
        if not is_judged(path):
            raise InputError(
                msg(
                    "{path} would not be run: tests go in data/sample or data/secret. Move it "
                    "there with its answer, or out of the problem.",
                    path=path,
                )
            )


def _files_elsewhere(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield the name and path of the files in those places where people put tests by mistake."""
    places = [p for p in folder.iterdir() if p.is_file() or _TEST_FOLDERS.fullmatch(p.name)]
    places += [
        path
        for path in folder.glob("data/*")
        if path.name not in (SAMPLE, SECRET) and not _NOT_FOR_SUBMISSIONS.fullmatch(path.name)
    ]
    for place in sorted(places):
        for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
            parts = path.relative_to(folder).parts
            is_own = path.is_file() and path.resolve().is_relative_to(folder)
            if is_own and not any(part[0] == "." or is_os_metadata(part) for part in parts):
                yield path_text("/".join(parts)), str(path)
