"""What `grader verify` has to say about a problem's statements and editorials."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from grader.model.errors import InputError, plain_errors
from grader.model.findings import Finding, Level, warning_in
from grader.model.messages import msg
from grader.problem.package import Problem
from grader.statements.document import Sample
from grader.statements.markdown import read_markdown
from grader.statements.samples import read_samples
from grader.statements.sources import StatementSource, find_sources


def statement_faults(problem: Problem, files: Mapping[str, str]) -> list[Finding]:
    """Check the Markdown texts, but not for a missing one. `files` is TestFiles.files."""
    findings: list[Finding] = []
    sources: list[StatementSource] = []
    for editorial in (False, True):
        with _errors_as_findings(findings, problem.folder):
            sources += [s for s in find_sources(problem, editorial=editorial) if s.format == "md"]
    if not sources:
        return findings
    # Stand-ins, so that one bad sample does not make each {{nextsample}} a fault too.
    samples = tuple(Sample(0, ()) for name in files if name.startswith("sample/"))
    with _errors_as_findings(findings, problem.folder / "data/sample"):
        samples = read_samples(files)
    for source in sources:
        with _errors_as_findings(findings, source.path):
            findings += read_markdown(source, problem, samples).findings
    return findings + (_hidden_inputs_on_show(problem, files) if problem.task.hides_input else [])


@contextmanager
def _errors_as_findings(findings: list[Finding], path: Path) -> Iterator[None]:
    try:
        with plain_errors():
            yield
    except InputError as error:
        findings.append(Finding(Level.ERROR, path, error.message))


def _hidden_inputs_on_show(problem: Problem, files: Mapping[str, str]) -> list[Finding]:
    cause = msg("the statement shows this file, which the program never reads. Add a .interaction")
    if problem.task.has_passes:
        cause = msg("the statement shows this file, and not the passes. Add a .interaction")
    return [
        warning_in(path, cause)
        for name, path in files.items()
        if name.startswith("sample/") and name.endswith(".in")
        if f"{name}.statement" not in files and f"{name[:-3]}.interaction" not in files
    ]
