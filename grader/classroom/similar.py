"""Looking for alike sources in a class, less what the teacher handed out or dictated."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from grader.classroom.intake.kinds import read_start
from grader.context import Context
from grader.grading.attempts import Attempt
from grader.grading.gradebook import Column, Gradebook
from grader.model.errors import InputError
from grader.model.language import ANSWERS
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.problem.package import Problem, inside
from grader.statements.sources import find_sources
from grader.storage.files import read_small_file
from grader.storage.text import clean_text

if TYPE_CHECKING:
    from grader.similarity.search import SimilarityMatch

_Item = TypeVar("_Item")
_MAX_FILES = 1000
_STATEMENT_BYTES = 50_000
_TESTS, _TEST_BYTES = 50, 1000  # So much of the tests tells what a program must read and print.
_CODE_BLOCK = r"(?ms)^ *(?:```|~~~|\\begin\{(?:verbatim|lstlisting|minted)\})[^\n]*\n(.*?)"
_BLOCK_END = r"(?:^ *(?:```|~~~|\\end\{)|\Z)"


class GivenText(Struct, frozen=True):
    """What the class was given for a problem, which is no sign of copying."""

    starters: list[str]
    dictated: list[str]


def given_texts(
    columns: Sequence[Column], problems: Sequence[Problem], starters: Sequence[str]
) -> dict[str, GivenText]:
    """Read what was given for each column, by its name."""
    statements = {problem.name: _statements_of(problem) for problem in problems}
    given = {}
    for column in columns:
        texts = statements.get(column.name, [])
        shown = (code for text in texts for code in re.findall(_CODE_BLOCK + _BLOCK_END, text))
        given[column.name] = GivenText([*starters, *shown], [*texts, *_test_texts(column)])
    return given


def matches_in(
    context: Context, book: Gradebook, problems: Sequence[Problem], starters: Sequence[str]
) -> "list[SimilarityMatch[Attempt]]":
    """Find the alike sources of every problem, most alike first."""
    # With a student in the name, two classes that share a problem are both remembered.
    name = book.rows[0].student.key if book.rows else ""
    return matches_among(context, book, given_texts(book.columns, problems, starters), name)


def prepare_comparison(
    context: Context,
    name: str,
    programs: Sequence[tuple[_Item, str]],
    texts_of: Callable[[_Item], Mapping[str, str]],
    given: GivenText,
) -> None:
    """Find and remember the features of a problem's programs, each given with its language."""
    from grader.similarity.dialects import dialect_of
    from grader.similarity.search import features_of_each
    from grader.similarity.tokenizer import Tokenizer
    from grader.similarity.wording import Dictated

    tokenizer, dictated = Tokenizer(context, name), Dictated(given.dictated)
    dialects = {language: dialect_of(language) for language in {each for _, each in programs}}
    for dialect in set(dialects.values()):
        items = [item for item, language in programs if dialects[language] == dialect]
        if len(items) > 1:
            deque(
                features_of_each(items, texts_of, tokenizer, dialect, dictated, given.starters), 0
            )
    tokenizer.save()


def matches_among(
    context: Context, book: Gradebook, given: Mapping[str, GivenText], name: str
) -> "list[SimilarityMatch[Attempt]]":
    """Do as `matches_in`. The sources' features are remembered under `name`."""
    from grader.similarity.remembering import remembered_matches
    from grader.similarity.search import ProblemSources

    total, done = sum(len(mark.attempts) for *_, mark in book.cells()), count(1)
    owners: dict[str, int] = {}

    def sources(column: int) -> Iterator[tuple[int, Attempt]]:
        for student, row in enumerate(book.rows):
            for attempt in row.marks[column].attempts:
                # A group's members share its files, which is no sign of copying.
                is_first = owners.setdefault(attempt.origin.path, student) == student
                if is_first and attempt.language != ANSWERS.key:  # Right answers are all alike.
                    yield student, attempt

    def step() -> None:
        context.progress.step(msg("Comparing the sources"), next(done), total)

    matches = []
    for at, column in enumerate(book.columns):
        compared = ProblemSources(
            sources=[*sources(at)],
            texts_of=book.texts_of,
            wrong_outputs_of=partial(_wrong_outputs, book),
            starters=given[column.name].starters,
            dictated=given[column.name].dictated,
        )
        if compared.sources:
            matches += remembered_matches(context, f"{column.name} {name}", compared, step)
    return sorted(matches, key=lambda match: -match.share)


def _wrong_outputs(book: Gradebook, attempt: Attempt) -> Iterator[str]:
    """Yield a text that is equal for programs that print the same wrong outputs."""
    if attempt.verdict not in (Verdict.AC, Verdict.CE):
        tests = book.result_of(attempt).tests
        if wrong := [(test.name, test.output_digest) for test in tests if test.output_digest]:
            yield repr(wrong)


def _statements_of(problem: Problem) -> list[str]:
    texts = []
    with suppress(OSError, InputError):  # Grades must not wait for a statement.
        for source in find_sources(problem, editorial=False):
            if source.format != "pdf":
                path = inside(problem.folder, source.path)
                texts.append(clean_text(read_start(path, _STATEMENT_BYTES)))
    return texts


def _test_texts(column: Column) -> list[str]:
    texts = []
    for case in column.suite.cases[:_TESTS]:
        with suppress(OSError):
            paths = map(Path, (case.input, case.answer))
            texts += [case.code, *(clean_text(read_start(path, _TEST_BYTES)) for path in paths)]
    return texts


def read_starters(given: Sequence[Path], problems: Sequence[Problem]) -> list[str]:
    """Read the starter code and the provided files. One of over 1 MiB is taken for data."""
    files = [file for path in given for file in (_files_in(path) if path.is_dir() else [path])]
    for problem in problems:
        templates = _files_in(problem.folder / "attachments/templates")
        files += (inside(problem.folder, file) for file in templates)
    provided = (
        data for p in problems for own in p.included.files.values() for data in own.values()
    )
    contents = (*(read_small_file(file, MIB) for file in files), *provided)
    written = [text for p in problems if p.exercise for text in p.exercise.starters.values()]
    return [*written, *(clean_text(data) for data in contents if data and len(data) <= MIB)]


def _files_in(folder: Path) -> list[Path]:
    files = []
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not is_hidden:
            files.append(path)
        if len(files) > _MAX_FILES:
            raise InputError(
                msg(
                    "{path} has over {count} files. Name only the starter code.",
                    path=folder,
                    count=_MAX_FILES,
                )
            )
    return sorted(files)
