"""Bringing a problem's tests up to date, checking them, and keeping them unchanged while
judging."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct, structs

from grader.context import Context
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.cases import SAMPLE, SECRET, TestFiles
from grader.problem.listing import list_data
from grader.problem.package import Problem
from grader.problem.reading import read_suite, reader_of
from grader.storage.files import file_digest, write_atomically
from grader.storage.locks import FolderLock
from grader.testdata.crosscheck import crosscheck
from grader.testdata.generated import (
    STAGING,
    GeneratedData,
    folder_in_cache,
    folder_to_write,
    install_generated,
    read_generated,
    staging_in,
)
from grader.testdata.making import Failures, GeneratedFile, TestToMake, make_tests
from grader.testdata.manifest import MANIFEST, differing, encode_manifest, read_manifest
from grader.testdata.plan import PLAN, Plan, has_plan, read_plan, with_shared_files
from grader.testdata.programs import read_generation_programs
from grader.testdata.state import GenerationState, recipe_for


class GenerationSummary(Struct, frozen=True, kw_only=True):
    data: Path  # The folder that holds the tests.
    tests: int
    updated: int


def generate(context: Context, problem: Problem) -> GenerationSummary:
    """Bring the tests up to date, and record them in tests.sha256 if the problem can be written."""
    folder = problem.folder
    with FolderLock(folder, context.cache, context.progress) as lock:
        lock.hold(exclusive=True)
        generation = _Generation(context, problem)
        generated = generation.find_generated()
        updated = len(generation.outdated(generated))
        is_fresh = generation.is_fresh(generated)
        files = generated.state.files if is_fresh else generation.refresh(generated)
        if folder_to_write(folder, context.cache) != folder:
            generation.warn_if_unrecorded(files)
        else:
            shutil.rmtree(folder / STAGING, ignore_errors=True)  # left by a run that was killed
            if read_manifest(folder) != files:
                write_atomically(folder / MANIFEST, encode_manifest(files))
        try:
            data = generation.list_files(generated, (SAMPLE, SECRET))
            generation.check_unplanned(data, context.progress)
        except InputError as error:  # The generation itself is done.
            context.progress.warn(error.message)
    return GenerationSummary(
        data=generated.folder / "data", tests=len(generation.recipes), updated=updated
    )


def check(context: Context, problem: Problem) -> list[str] | None:
    """Make every test afresh, in the cache, and name the files that differ from tests.sha256.
    Return None if there is no such file."""
    generation = _Generation(context, problem)
    if (recorded := read_manifest(problem.folder)) is None:
        return None
    with generation.make_all_in_cache() as made:
        return differing(recorded, {name: file.checksum for name, file in made.items()})


@contextlib.contextmanager
def unvalidated_copy(
    context: Context, problem: Problem, failures: Failures
) -> Iterator[tuple[Plan, dict[str, GeneratedFile]]]:
    """Make every planned file that can be made, in the cache, and note the others in `failures`."""
    generation = _Generation(context, problem)
    with generation.make_all_in_cache(failures) as made:
        if failures and generation.programs.validators:
            # A reference that fails on an invalid input is not the one at fault.
            tests = [TestToMake(case=c, recipe=generation.recipes[c.name]) for c, _ in failures]
            causes = Failures()
            with tempfile.TemporaryDirectory(dir=context.cache) as staging:
                make_tests(context, problem, generation.programs, tests, Path(staging), causes)
            failures[:] = causes or failures
        yield generation.plan, made


@contextlib.contextmanager
def current_data(context: Context, problem: Problem, *, samples_only: bool) -> Iterator[TestFiles]:
    """Yield the files of a problem that has a plan, generated if need be. No grader changes them
    until the block ends."""
    parts = (SAMPLE,) if samples_only else (SAMPLE, SECRET)
    generation = _Generation(context, problem)
    if not any(name.startswith(parts) for name in generation.names):
        yield reader_of(problem).list_files(problem, parts, context.progress)
        return
    with FolderLock(problem.folder, context.cache, context.progress) as lock:
        lock.hold(exclusive=False)
        generated = generation.find_generated()
        if stale := not generation.is_fresh(generated):
            lock.hold(exclusive=True)
            generated = generation.find_generated()  # Another run may have done it while we waited.
            if not generation.is_fresh(generated):
                generation.warn_if_unrecorded(generation.refresh(generated))
            lock.hold(exclusive=False)
        data = generation.list_files(generated, parts)
        if stale and not samples_only:
            generation.check_unplanned(data, Progress())  # The judge gives the suite's warnings.
        yield data


class _Generation:
    """A problem's plan, with its programs, each test's recipe and the names of all its files."""

    def __init__(self, context: Context, problem: Problem) -> None:
        self._context, self._problem = context, problem
        if not has_plan(problem.folder):
            path = problem.folder / PLAN
            raise InputError(
                msg("{path} does not exist, so there is nothing to generate.", path=path)
            )
        self.plan = read_plan(problem)
        self.programs = read_generation_programs(problem, self.plan, context.languages)
        self.recipes = {case.name: recipe_for(case, self.programs) for case in self.plan.cases}
        test_files = [name + end for name in self.recipes for end in (".in", ".ans")]
        self.names = [*self.plan.group_files, *test_files]

    def find_generated(self) -> GeneratedData:
        """Return the problem's own files, or the cache's if those are stale and read-only."""
        folder, cache = self._problem.folder, self._context.cache
        own = read_generated(folder, self.names, cache)
        writable = folder_to_write(folder, cache)
        if writable == own.folder or self.is_fresh(own):
            return own
        return read_generated(writable, self.names, cache)

    def outdated(self, generated: GeneratedData) -> list[TestToMake]:
        tests = (
            TestToMake(
                case=case,
                recipe=self.recipes[case.name],
                old_recipe=generated.state.recipes.get(case.name),
                input=generated.intact(f"{case.name}.in"),
                answer=generated.intact(f"{case.name}.ans"),
            )
            for case in self.plan.cases
        )
        return [t for t in tests if not (t.input and t.answer and t.old_recipe == t.recipe)]

    def is_fresh(self, generated: GeneratedData) -> bool:
        return (
            generated.state.files.keys() == set(self.names)
            and not self.outdated(generated)
            and all(
                (file := generated.intact(name)) and file.path.read_bytes() == content
                for name, content in self.plan.group_files.items()
            )
        )

    def refresh(self, generated: GeneratedData) -> dict[str, str]:
        """Make and install what is outdated. Return the checksum of every planned file."""
        with staging_in(generated.folder) as staging:
            made = self._make(self.outdated(generated), staging)
            files = {n: made[n].checksum if n in made else generated.found[n] for n in self.names}
            state = GenerationState(recipes=self.recipes, files=files)
            recorded = read_manifest(self._problem.folder) or {}
            install_generated(self._context, generated, made, state, recorded, staging)
        return files

    @contextlib.contextmanager
    def make_all_in_cache(
        self, failures: Failures | None = None
    ) -> Iterator[dict[str, GeneratedFile]]:
        tests = [TestToMake(case=case, recipe=self.recipes[case.name]) for case in self.plan.cases]
        # An entry of its own, which the lock keeps in the cache.
        place = folder_in_cache(self._problem.folder / "check", self._context.cache)
        place.mkdir(parents=True, exist_ok=True)
        with FolderLock(place, self._context.cache, self._context.progress) as lock:
            lock.hold(exclusive=True)
            with staging_in(place) as staging:
                yield self._make(tests, staging, failures)

    def _make(
        self, tests: list[TestToMake], staging: Path, failures: Failures | None = None
    ) -> dict[str, GeneratedFile]:
        """Make the group files and these tests. With `failures`, the inputs are not validated."""
        made, programs, warn = {}, self.programs, self._context.progress.warn
        for number, (name, content) in enumerate(self.plan.group_files.items()):
            path = staging / f"{number}.group"
            path.write_bytes(content)
            made[name] = GeneratedFile(path, file_digest(path))
        if not tests:
            return made
        if failures is not None:
            programs = structs.replace(programs, validators=())
        else:
            for path, cause in programs.unusable.items():
                warn(msg("{path} was not run. {cause}", path=path, cause=cause))
            if not programs.validators:
                path = self._problem.folder / "input_validators"
                warn(msg("{path} has no validator, so the inputs are not checked.", path=path))
        return made | make_tests(self._context, self._problem, programs, tests, staging, failures)

    def list_files(self, generated: GeneratedData, parts: tuple[str, ...]) -> TestFiles:
        files = list_data(self._problem, parts)
        if generated.folder != self._problem.folder:
            stale = read_generated(self._problem.folder, [], self._context.cache)
            files = {name: path for name, path in files.items() if not stale.intact(name)}
            files |= {name: f"{generated.folder}/data/{name}" for name in self.names}
        return TestFiles(with_shared_files(files, self.plan), self.plan.settings)

    def check_unplanned(self, data: TestFiles, suite_warnings: Progress) -> None:
        cases = read_suite(self._problem, data, suite_warnings).cases
        if by_hand := [case for case in cases if case.name not in self.recipes]:
            crosscheck(self._context, self._problem, by_hand, self.programs)

    def warn_if_unrecorded(self, files: Mapping[str, str]) -> None:
        recorded = read_manifest(self._problem.folder)
        if recorded is not None and (names := differing(recorded, files)):
            self._context.progress.warn(
                msg(
                    "The tests differ from {path}, first at {name}. If that is intended, "
                    "run: grader generate",
                    path=self._problem.folder / MANIFEST,
                    name=names[0],
                )
            )
