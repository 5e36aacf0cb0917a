"""The term's gradebook, its weights, and each student's part of it."""

import io
from functools import partial

from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.utils.text import slugify

from grader.grading.sheets.term import term_csv, term_xlsx
from grader.model.errors import InputError
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.web.access import accesses_in, lists_in
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError, not_found
from grader.web.forms.base import bound
from grader.web.forms.filtering import CourseFilterForm
from grader.web.forms.terms import SheetForm, TotalForm, WeightsForm
from grader.web.log import lines_of
from grader.web.models import LogEntry, TotalOverride
from grader.web.request_context import RequestContext, go_to
from grader.web.scores.rules import course_students
from grader.web.scores.terms import CourseTerm, graded_in, term_of
from grader.web.services import terms as service
from grader.web.services.grades import DOWNLOAD_WAIT_S, PAGE_WAIT_S
from grader.web.views.sheets import give_back
from grader.web.views.term_table import rows_of

_WHILE_READING_S = 2
_ON_A_PAGE = 200


def gradebook(
    context: RequestContext, access: CourseAccess, refusal: Message = NO_MESSAGE
) -> HttpResponse:
    filters = CourseFilterForm(context.request.GET, course=access.course)
    keys = graded_in(access.course, course_students(access.course))
    members = filters.members()
    pages = Paginator([key for key in keys if members is None or key in members], _ON_A_PAGE)
    page = pages.get_page(context.request.GET.get("page"))
    term = term_of(access.course, context.site.registry, context.now, PAGE_WAIT_S, {*page})
    return context.course_page(
        access,
        "term/table.html" if context.wants_part else "term/gradebook.html",
        400 if refusal else 200,
        term=term,
        rows=rows_of(term, access.course),
        page=page,
        group=filters.chosen("group"),
        filters=filters,
        sheet=SheetForm(lists=term.contests),
        refusal=refusal,
        again=_WHILE_READING_S if term.is_being_read else 0,
    )


def download(context: RequestContext, access: CourseAccess) -> HttpResponseBase:
    """Send the gradebook as a spreadsheet, or fill in the LMS's."""
    request, kind = context.request, context.request.POST.get("download")
    filters = CourseFilterForm(request.GET, course=access.course)
    term = term_of(
        access.course, context.site.registry, context.now, DOWNLOAD_WAIT_S, filters.members()
    )
    if term.is_being_read:
        return gradebook(
            context, access, msg("Some problems are still being read. Try again soon.")
        )
    if kind in ("csv", "xlsx"):
        content = (term_csv if kind == "csv" else term_xlsx)(term.book)
        name = f"{slugify(str(access.course)) or 'grades'}.{kind}"
        return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
    if not (form := bound(SheetForm, request, lists=term.contests)).is_valid():
        why = msg("The gradebook is empty, or the request could not be read. Try again.")
        return gradebook(context, access, why)
    fill = partial(service.fill_sheet, context.site, term, form.source)
    try:
        return give_back(context, access, form.cleaned_data["sheet"], str(access.course), fill)
    except InputError as error:
        return gradebook(context, access, error.message)


def _term_of_one(context: RequestContext, access: CourseAccess, student: int) -> CourseTerm:
    term = term_of(access.course, context.site.registry, context.now, PAGE_WAIT_S, [student])
    if not term.accounts:
        raise not_found()
    return term


def weights(context: RequestContext, access: CourseAccess) -> HttpResponse:
    with context.transaction():
        lists = [*lists_in(access.course)]
        if (
            form := bound(WeightsForm, context.request, course=access.course, lists=lists)
        ).is_valid():
            service.save_weights(access, form.categories(), form.places())
            return go_to("term", access.course.pk)
    return context.course_page(access, "term/weights.html", form.status, form=form)


def of_student(context: RequestContext, access: CourseAccess, number: int) -> HttpResponse:
    if context.request.method == "POST" and not access.is_teacher:
        raise HttpError(403, msg("This page is for the course's teachers."))
    term, course = _term_of_one(context, access, number), access.course
    with context.transaction():
        stored = TotalOverride.objects.filter(course=course, contest=None, account=number).first()
        form = bound(TotalForm, context.request, stored=stored, most=course.scale, of_list=False)
        if form.is_valid():
            service.set_total(access, None, number, form.total(), course.scale)
            return go_to("student_term", course.pk, number)
    history = LogEntry.objects.filter(course=course, student=number).select_related("contest")
    return context.course_page(
        access,
        "term/student.html",
        form.status,
        term=term,
        form=form,
        history=[(each, [*lines_of(each)]) for each in history.order_by("-pk")[:_ON_A_PAGE]],
    )


def own(context: RequestContext, access: CourseAccess) -> HttpResponse:
    """Show a student the grades that are released, and the term's if all that count in it are."""
    if access.is_staff:
        return go_to("term", access.course.pk)
    term = _term_of_one(context, access, context.account.pk)
    [row] = term.book.rows
    counting = (at for each in row.categories for at in (*each.counted, *each.dropped))
    is_whole = access.course.shows_term and all(term.contests[at].marks_released for at in counting)
    open_to_them = {each.contest.pk for each in accesses_in(access)}
    return context.course_page(
        access, "term/own.html", term=term, is_whole=is_whole, open_to_them=open_to_them
    )


def history(context: RequestContext, access: CourseAccess) -> HttpResponse:
    filters = CourseFilterForm(context.request.GET, course=access.course)
    found = LogEntry.objects.filter(course=access.course).select_related("contest", "student")
    if contest := filters.chosen("list"):
        found = found.filter(contest=contest)
    if before := filters.chosen("before"):
        found = found.filter(pk__lt=before)
    entries, query = [*found.order_by("-pk")[: _ON_A_PAGE + 1]], context.request.GET.copy()
    if more := entries[_ON_A_PAGE:]:
        query["before"] = str(entries[_ON_A_PAGE - 1].pk)
    return context.course_page(
        access,
        "term/log.html",
        filters=filters,
        history=[(each, [*lines_of(each)]) for each in entries[:_ON_A_PAGE]],
        older=f"?{query.urlencode()}" if more else "",
    )
