"""Weights, overrides of whole grades, and filling in an LMS's sheet."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from grader.app.lms_sheets import filled_sheet
from grader.grading.sheets.final import FinalGrade, FinalGrades
from grader.grading.sheets.lms import LmsSheet, read_assignments
from grader.grading.sheets.term import final_term_grades
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.web import log
from grader.web.course_access import CourseAccess
from grader.web.log import FieldChange
from grader.web.models import Category, Contest, TotalOverride
from grader.web.scores.terms import CourseTerm
from grader.web.services.grades import final_grades_of
from grader.web.site import Site

_TOTAL_TITLES = ("total", "final", "final grade", "term", "nota final", "media", "media final")


class NewTotal(Struct, frozen=True):
    """What a teacher decides of a student's whole grade. With neither, the computed one stands."""

    points: float | None
    is_excused: bool
    reason: str


def set_total(
    access: CourseAccess, contest: Contest | None, student: int, new: NewTotal, most: float
) -> None:
    """Override a grade on a list, or for the term, in the transaction of its form's check."""
    whose = {"course": access.course, "contest": contest, "account_id": student}
    old, is_wanted = (
        TotalOverride.objects.filter(**whose).first(),
        new.is_excused or new.points is not None,
    )
    before = None if not old or old.share is None else round(old.share * most, 3)
    changes = [
        FieldChange("total", before, new.points),
        FieldChange("excused", bool(old and old.share is None), new.is_excused),
        FieldChange("reason", old.reason if old else "", new.reason if is_wanted else ""),
    ]
    TotalOverride.objects.filter(**whose).delete()
    if is_wanted:
        share = None if new.points is None else new.points / most
        TotalOverride.objects.create(**whose, share=share, reason=new.reason)
    log.record(access, changes, contest, student=student)


def save_weights(
    access: CourseAccess,
    categories: Sequence[Category],
    places: Mapping[Contest, tuple[Category, float]],
) -> None:
    """Replace the course's categories, and give each list its own and its weight, in the
    transaction of the form's check."""
    old = Category.objects.filter(course=access.course).in_bulk()
    for each in categories:
        was = old.pop(each.pk, Category(weight=0))
        each.save()
        weighed = FieldChange("weight", was.weight, each.weight, each.name)
        dropped = FieldChange("drop_lowest", was.drop_lowest, each.drop_lowest, each.name)
        log.record(access, [weighed, dropped])
    for contest, (category, weight) in places.items():
        assert contest.category
        changes = [FieldChange("weight", contest.weight, weight)]
        if contest.category_id != category.pk:
            changes.append(FieldChange("category", contest.category.name, category.name))
        Contest.objects.filter(pk=contest.pk).update(category=category, weight=weight)
        log.record(access, changes, contest)
    Category.objects.filter(pk__in=old).delete()


def fill_sheet(
    site: Site, term: CourseTerm, source: Contest | str, path: Path, progress: Progress
) -> tuple[str, bytes]:
    """Fill in a sheet, and return its LMS and content. `source` is a list, "total", or "" to go by
    the assignments' titles. Raises InputError."""
    sheets, columns = read_assignments(path), []
    if source and sheets[1:]:
        raise InputError(
            msg(
                "{path} has several assignments, which are filled in by their titles. Choose "
                "that, or delete the columns of all but one.",
                path=path,
            )
        )
    for sheet in sheets:
        named = [each for each in term.contests if sheet.is_called(each.title)]
        lists = [source] if isinstance(source, Contest) else [] if source else named
        if lists:
            columns.append((sheet, _of_lists(site, lists)))
        elif not sheets[1:] or _is_total(sheet):
            columns.append((sheet, final_term_grades(term.book)))
        else:
            why = msg("{name} is left as it was, since no list has its title.", name=sheet.title)
            progress.warn(why)
    if not columns:
        raise InputError(
            msg(
                "No assignment in {path} has the title of a list, or is called Total. Rename the "
                "lists, or delete the columns of all but one.",
                path=path,
            )
        )
    return sheets[0].lms, filled_sheet(columns, progress)


def _is_total(sheet: LmsSheet) -> bool:
    return any(map(sheet.is_called, _TOTAL_TITLES))


def _of_lists(site: Site, lists: Sequence[Contest]) -> FinalGrades:
    """Join the grades of lists that have one title, as each class may have its own."""
    books = [final_grades_of(site, each) for each in lists]
    rows: dict[str, FinalGrade] = {}
    for book in books:
        for row in book.rows:
            other = rows.get(row.student.key)
            if book.max_total != books[0].max_total or (
                other and other.took_part and row.took_part
            ):
                why = msg("Several lists are called {name}. Rename one.", name=lists[0].title)
                raise InputError(why)
            rows[row.student.key] = other if other and other.took_part else row
    return FinalGrades(rows=(*rows.values(),), max_total=books[0].max_total, scaled=books[0].scaled)
