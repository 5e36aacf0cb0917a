"""Rendering each page from its template."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import PurePosixPath

from jinja2 import Environment
from msgspec import Struct, structs

from grader.classroom.pages.content import PageContent
from grader.classroom.pages.overview import GradeCell, ProblemStatistics, cells_of, overview
from grader.feedback.disclosure import for_student, for_teacher
from grader.feedback.listing import MAX_LINES, Listing, ListingCache
from grader.feedback.rendering import environment, inline
from grader.feedback.shown import Shown
from grader.grading.attempts import Attempt
from grader.grading.gradebook import Mark, Row
from grader.grading.sheets.final import review_lines
from grader.grading.students import Student
from grader.model.results import Result
from grader.similarity.passages import LineSpan
from grader.similarity.search import SimilarityMatch

_PASSAGE_COLOURS = 4
Listings = dict[str, Listing]  # By file name.
Links = dict[str, object]  # All that a teacher's page is told of other pages and their students.


class ShownAttempt(Struct, frozen=True):
    attempt: Attempt
    shown: Shown
    listings: Listings


class ShownMatch(Struct, frozen=True):
    page: str
    match: SimilarityMatch[Attempt]


class LinkedStudents(Struct, frozen=True):
    """Students whom a problem's pairs link to each other."""

    students: set[str] = set()
    pairs: list[ShownMatch] = []


@cache
def load_templates(language: str) -> Environment:
    pages = environment("grader.classroom.pages", language)
    pages.filters["file_name"] = lambda path: PurePosixPath(path).name
    for name in pages.list_templates(["html"]):
        pages.get_template(name)
    return pages


class PageRenderer:
    """Renders a class's pages. `names` has the file name of each student's. Render the index last,
    since it tells what the students' results showed."""

    def __init__(
        self,
        content: PageContent,
        names: dict[str, str],
        pairs: Sequence[ShownMatch],
        listings: ListingCache,
    ) -> None:
        self._known_listings = listings
        self._book = book = content.book
        self._names, self._pairs, self._shares_repairs = names, pairs, content.shares_repairs
        self._students = {row.student.key: row.student for row in book.rows}
        self._statistics = [ProblemStatistics() for _ in book.columns]
        self._pairs_of: dict[str, list[ShownMatch]] = {}
        self._groups: dict[tuple[str, int], LinkedStudents] = {}
        for pair in pairs:
            key = pair.match.first.problem, pair.match.group
            group = self._groups.setdefault(key, LinkedStudents())
            group.pairs.append(pair)
            for attempt in (pair.match.first, pair.match.second):
                group.students.add(attempt.student)
                self._pairs_of.setdefault(attempt.student, []).append(pair)
        self._pages = pages = load_templates(content.language)
        self._for_all = {
            "columns": book.columns,
            "hides_grades": False,
            "review_lines": review_lines,
            "max_total": book.max_total,
            "samples": content.samples,
            "style": inline(pages, "feedback.css", "student.css"),
        }
        self._for_teacher = self._for_all | {
            "titles": {column.name: column.title for column in book.columns},
            "style": inline(pages, "feedback.css", "student.css", "teacher.css"),
        }

    def links_of_student(self, row: Row) -> Links:
        """Return what only the teacher's page is given: a student's must not tell of another."""
        pairs = self._pairs_of.get(row.student.key, [])
        sides = (each for pair in pairs for each in (pair.match.first, pair.match.second))
        return self._named([row.student.key, *(each.student for each in sides)]) | {"pairs": pairs}

    def links_of_pair(self, match: SimilarityMatch[Attempt]) -> Links:
        linked = len(self._groups[match.first.problem, match.group].students)
        named = self._named([match.first.student, match.second.student])
        return named | {"match": match, "linked": linked}

    def _named(self, students: Sequence[str]) -> Links:
        return {
            "names": {key: self._names[key] for key in students},
            "students": {key: self._students[key] for key in students},
        }

    def count_in_index(self, row: Row) -> None:
        """Add a student whose pages need no rendering to the index's statistics."""
        for mark, statistics in zip(row.marks, self._statistics, strict=True):
            counted = (each for each in reversed(mark.attempts) if each.counts)
            statistics.note(row.student.key, [*map(self._book.result_of, counted)])

    def student(self, row: Row, links: Links) -> tuple[str, str]:
        """Render the teacher's page about a student, and the student's own, in one reading."""
        teachers, own = [], []
        cells = cells_of(self._book, row)
        for cell, statistics in zip(cells, self._statistics, strict=True):
            read, suite = self._read(cell), cell.column.suite
            statistics.note(row.student.key, [result for a, result, _ in read if a.counts])
            teachers.append([ShownAttempt(a, for_teacher(r, suite), text) for a, r, text in read])
            own.append(self._for_student(cell, read))
        return (
            self._pages.get_template("student.html").render(
                self._for_teacher | links, row=row, cells=cells, works=teachers
            ),
            self._pages.get_template("feedback.html").render(
                self._for_all, row=row, cells=cells, works=own
            ),
        )

    def group(self, members: Sequence[Row]) -> str:
        """Render the page that every member of a group receives. Where their grades differ it has
        none, and it never has one member's note or lateness."""
        first = members[0]
        is_shared = all(_grades(each) == _grades(first) for each in members)
        marks = (
            Mark(
                points=mark.points,
                attempts=tuple(
                    each if is_shared else structs.replace(each, kept=1.0, late=False)
                    for each in mark.attempts
                ),
            )
            for mark in first.marks
        )
        row = Row(
            student=Student(key="", name=first.student.group),
            marks=tuple(marks),
            total=first.total,
            skipped=first.skipped,
            note=first.note if all(each.note == first.note for each in members) else "",
        )
        cells = cells_of(self._book, row)
        works = [self._for_student(cell, self._read(cell)) for cell in cells]
        return self._pages.get_template("feedback.html").render(
            self._for_all, row=row, cells=cells, works=works, hides_grades=not is_shared
        )

    def _read(self, cell: GradeCell) -> list[tuple[Attempt, Result, Listings]]:
        """Fetch each attempt's result and source: what counts first, and then the newest."""
        attempts = sorted(reversed(cell.mark.attempts), key=lambda each: not each.counts)
        return [(a, self._book.result_of(a), self._listings(a)) for a in attempts]

    def pair(self, match: SimilarityMatch[Attempt], links: Links) -> str:
        sides = [
            (attempt, self._listings(attempt), _marks([p[at] for p in match.passages]))
            for at, attempt in enumerate((match.first, match.second))
        ]
        return self._pages.get_template("pair.html").render(self._for_teacher | links, sides=sides)

    def index(self) -> Iterator[str]:
        return self._pages.get_template("index.html").generate(
            self._for_teacher | overview(self._book),
            names=self._names,
            students=self._students,
            rows=self._book.rows,
            statistics=self._statistics,
            pairs=self._pairs,
            linked=self._groups.values(),
            script=inline(self._pages, "index.js"),
        )

    def _for_student(
        self, cell: GradeCell, read: Sequence[tuple[Attempt, Result, Listings]]
    ) -> list[ShownAttempt]:
        shown = partial(
            for_student,
            suite=cell.column.suite,
            hides_input=cell.column.hides_input,
            shares_repair=self._shares_repairs,
        )
        return [ShownAttempt(attempt, shown(result), text) for attempt, result, text in read]

    def _listings(self, attempt: Attempt) -> Listings:
        return self._known_listings.of(self._book.texts_of(attempt), attempt.language)


def _grades(row: Row) -> list[object]:
    kept = [attempt.kept for mark in row.marks for attempt in mark.attempts]
    return [row.total, *(mark.points for mark in row.marks), *kept]


def _marks(spans: Sequence[LineSpan]) -> dict[str, dict[int, str]]:
    """Give each matching line its passage's colour, by file."""
    marks: dict[str, dict[int, str]] = {}
    for number, span in enumerate(spans):
        lines = range(span.first, min(span.last, MAX_LINES) + 1)
        colour = f"alike-{number % _PASSAGE_COLOURS}"
        marks.setdefault(span.file, {}).update(dict.fromkeys(lines, colour))
    return marks
