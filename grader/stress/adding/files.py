"""Adding tests as files, beside those of a package or of a folder of tests."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.context import Context
from grader.model.errors import InputError, describe_failure
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.cases import SAMPLE, SECRET, TestCase
from grader.problem.package import Problem, inside
from grader.problem.reading import read_suite, reader_of
from grader.storage.files import write_atomically
from grader.storage.locks import FolderLock
from grader.stress.adding.base import Adder, groups_to_try
from grader.stress.small_test import SmallTest
from grader.stress.validators import Validators
from grader.testdata.plan_edit import name_after

_LAST_NUMBER = re.compile(r"\d{1,9}(?=\D*$)")


class FilesAdder(Adder):
    def __init__(self, context: Context, problem: Problem, group: str | None) -> None:
        super().__init__(context, problem)
        self._require_writable(problem.folder)
        last = {case.name.rpartition("/")[0]: case for case in self._cases()}
        self._models = groups_to_try(last, group, problem.folder)

    def _add_all(self, tests: Sequence[SmallTest]) -> list[str]:
        context, added = self._context, []
        validators = Validators(context, self._problem)
        try:
            for test in tests:
                if group := self._group_for(test, self._models, validators):
                    added.append(self._write(test, self._models[group]))
        except (InputError, OSError) as error:
            context.progress.warn(describe_failure(error))
        return [case.name for case in self._cases() if Path(case.input) in added]

    def _cases(self) -> Sequence[TestCase]:
        problem = self._problem
        data = reader_of(problem).list_files(problem, (SAMPLE, SECRET), Progress())
        return read_suite(problem, data, Progress()).cases

    def _write(self, test: SmallTest, model: TestCase) -> Path:
        """Write its files, or none of them. Return the input's path."""
        context, folder, like = self._context, self._problem.folder, test.like(self._problem)
        own_settings = Path(like.input).with_suffix(".yaml")
        with FolderLock(folder, context.cache, context.progress) as lock:
            lock.hold(exclusive=True)
            free = (
                pair for pair in _paths_like(model, folder) if not any(map(os.path.lexists, pair))
            )
            if like.files or not (pair := next(free, None)):
                raise InputError(
                    msg("No name or place was found for a new test in {path}.", path=folder)
                )
            files = {pair[1]: test.answer, pair[0]: test.input}
            if self._problem.format.has_settings and own_settings.is_file():
                files = {pair[0].with_suffix(".yaml"): own_settings.read_bytes(), **files}
            try:
                for path, content in files.items():
                    write_atomically(inside(folder, path), content)
            except BaseException:
                for path in files:
                    path.unlink(missing_ok=True)
                raise
        return pair[0]


def _paths_like(model: TestCase, folder: Path) -> Iterator[tuple[Path, Path]]:
    """Yield paths for an input and its answer, named as this test's are."""
    given, answer = Path(model.input), Path(model.answer)
    if given.suffix == ".in" and answer == given.with_suffix(".ans"):
        name = name_after({path.stem for path in given.parent.iterdir()})
        yield given.with_name(f"{name}.in"), given.with_name(f"{name}.ans")
        return
    texts = [str(path.relative_to(folder)) for path in (given, answer)]
    if all(found := [_LAST_NUMBER.search(text) for text in texts]) and found[0]:
        for number in itertools.count(int(found[0][0]) + 1):
            one, other = (_LAST_NUMBER.sub(f"{number:0{len(found[0][0])}}", t) for t in texts)
            yield folder / one, folder / other
