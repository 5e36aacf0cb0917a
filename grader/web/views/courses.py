"""The first page, and a course's own."""

from django.http import HttpResponse

from grader.web.access import ContestAccess, Phase, accesses_in
from grader.web.course_access import CourseAccess, courses_of, newest_taught_by, students_in
from grader.web.forms.base import bound
from grader.web.forms.courses import CopyCourseForm, CourseForm, NewCourseForm
from grader.web.models import Course, Receipt
from grader.web.request_context import RequestContext, go_to
from grader.web.services import courses as service

_ORDER = (Phase.LATE, Phase.OPEN, Phase.BEFORE, Phase.ENDED)


def home(context: RequestContext) -> HttpResponse:
    courses = [
        (each, _lists(each), each.is_teacher and not students_in(each.course).exists())
        for each in courses_of(context.account, context.now)
    ]
    return context.page("courses/home.html", courses=courses)


def overview(context: RequestContext, access: CourseAccess) -> HttpResponse:
    no_students = access.is_teacher and not students_in(access.course).exists()
    return context.course_page(
        access, "courses/course.html", lists=_lists(access), no_students=no_students
    )


def _lists(access: CourseAccess) -> list[ContestAccess]:
    return sorted(accesses_in(access), key=lambda each: _ORDER.index(each.phase))


def create(context: RequestContext) -> HttpResponse:
    if not (form := bound(NewCourseForm, context.request)).is_valid():
        return context.page("courses/new_course.html", form.status, form=form)
    values = form.cleaned_data
    with context.transaction():
        if Receipt.add_if_new(form.receipt(values), context.now):
            service.create(context.account, values["name"], values["term"])
    return go_to("course", newest_taught_by(context.account, context.now).course.pk)


def settings(context: RequestContext, access: CourseAccess) -> HttpResponse:
    with context.transaction():
        stored = Course.objects.filter(pk=access.course.pk)
        if (form := bound(CourseForm, context.request, course=stored.get())).is_valid():
            stored.update(**{name: form.cleaned_data[name] for name in form.SETTINGS})
            return go_to("course", access.course.pk)
    return context.course_page(access, "courses/course_settings.html", form.status, form=form)


def copy(context: RequestContext, access: CourseAccess) -> HttpResponse:
    form = bound(CopyCourseForm, context.request, initial={"name": access.course.name})
    if not form.is_valid():
        return context.course_page(access, "courses/copy_course.html", form.status, form=form)
    values = form.cleaned_data
    with context.transaction():
        if Receipt.add_if_new(form.receipt(values), context.now):
            service.copy(access, values["name"], values["term"], values["first_day"])
    return go_to("course", newest_taught_by(context.account, context.now).course.pk)


def delete(context: RequestContext, access: CourseAccess) -> HttpResponse:
    service.delete(context.site, access.course)
    return go_to("home")
