"""The tests of a submit-answer problem, as far as students may know them: names and inputs."""

import io
import zipfile

from grader.context import Context
from grader.judging.opening import test_files
from grader.model.progress import Progress
from grader.problem.cases import FILES_FOLDER, SAMPLE, SECRET
from grader.problem.package import Problem
from grader.problem.reading import read_suite, reader_of
from grader.storage.files import raw_chunks
from grader.storage.text import clean_chunks
from grader.testdata.plan import has_plan, read_plan


def test_names(problem: Problem) -> dict[str, str]:
    """List the tests, each with a value that its copies share. None has to be generated."""
    files = reader_of(problem).list_files(problem, (SAMPLE, SECRET), Progress()).files
    inputs = {n: path for n, path in files.items() if n.endswith(".in") and FILES_FOLDER not in n}
    names = {name.removesuffix(".in"): path for name, path in inputs.items()}
    if has_plan(problem.folder):
        from grader.testdata.state import read_state

        made = read_state(problem.folder).files  # The plan may have dropped some since.
        names = {name: path for name, path in names.items() if f"{name}.in" not in made}
        names |= {case.name: case.origin or case.name for case in read_plan(problem).cases}
    return dict(sorted(names.items()))


def inputs_zip(context: Context, problem: Problem) -> bytes:
    """Return a zip of the secret tests' inputs and of the files that go with them. The same tests
    give the same bytes. A test that several groups share is there once."""
    packed, seen = io.BytesIO(), set[object]()
    with test_files(context, problem, samples_only=False) as data:
        cases = [case for case in read_suite(problem, data, Progress()).cases if not case.is_sample]
        same = test_names(problem)
        with zipfile.ZipFile(packed, "w") as archive:
            for case in cases:
                if same.get(case.name, case.name) in seen:
                    continue
                seen.add(same.get(case.name, case.name))
                stem = case.name.removeprefix(f"{SECRET}/")
                files = {f"{stem}{FILES_FOLDER}{n}": raw_chunks(path) for n, path in case.files}
                for name, chunks in {f"{stem}.in": clean_chunks(case.input), **files}.items():
                    entry = zipfile.ZipInfo(name)
                    entry.external_attr = 0o644 << 16
                    archive.writestr(entry, b"".join(chunks), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
