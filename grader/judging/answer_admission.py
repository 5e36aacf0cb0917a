"""Admitting files of answers, for a task type that `takes_answers`."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.judging.public_inputs import test_names
from grader.languages.projects.selection import is_never_own
from grader.languages.submission import Submission
from grader.model.errors import InputError, file_error
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.problem.cases import SECRET, no_tests
from grader.problem.package import Problem
from grader.programs.answer_files import MAX_ANSWERS_MIB, read_answers
from grader.storage.archive import MAX_ENTRIES, is_archive, unpack
from grader.storage.files import read_capped
from grader.storage.unpacked import unpacked_size

_MAX_ZIP_MIB = 4 * MAX_ANSWERS_MIB  # It may hold the inputs too.


def admit_answers(problem: Problem, path: Path, given: Path | Mapping[str, bytes]) -> Submission:
    """Admit a folder, a zip or one file on disk, or files by name, of which one may be a zip."""
    tests = test_names(problem)
    if not any(test.startswith(SECRET) for test in tests):
        raise no_tests(problem, SECRET)
    if isinstance(given, Path) and not is_archive(given):
        return read_answers(path, _FilesOnDisk(given), tests, problem.name)
    if not isinstance(given, Path) and [name[-4:].lower() for name in given] != [".zip"]:
        return read_answers(path, given, tests, problem.name)
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        archive, unpacked = Path(folder, "answers.zip"), Path(folder, "unpacked")
        if isinstance(given, Path):
            archive = given
        else:
            archive.write_bytes(next(iter(given.values())))
        if unpacked_size(archive) > _MAX_ZIP_MIB * MIB:
            cause = msg("the answers pass the limit of {size} MiB in all.", size=MAX_ANSWERS_MIB)
            raise file_error(path, cause)
        unpacked.mkdir()
        try:
            unpack(archive, unpacked)
            return read_answers(path, _FilesOnDisk(unpacked), tests, problem.name)
        except InputError as error:
            said = error.message.replacing(str(archive), str(path))
            raise type(error)(said.replacing(str(unpacked), str(path))) from None


class _FilesOnDisk(Mapping[str, bytes]):
    """A folder's files, or one file, each read when it is asked for. Links inside are left out,
    since one could lead to the problem's own answers."""

    def __init__(self, top: Path) -> None:
        top.stat()  # Raises for a path that does not exist.
        self._paths = {} if top.is_dir() else {top.name: top}
        for above, folders, names in os.walk(top):
            folders[:] = [name for name in folders if not is_never_own(name)]
            found = (Path(above, name) for name in names)
            self._paths |= {str(p.relative_to(top)): p for p in found if not p.is_symlink()}
            if len(self._paths) > MAX_ENTRIES:
                raise file_error(top, msg("it holds more than {count} files.", count=MAX_ENTRIES))

    def __getitem__(self, name: str) -> bytes:
        return read_capped(self._paths[name], MAX_ANSWERS_MIB * MIB)

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
