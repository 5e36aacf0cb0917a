"""A course's exercises, and what can be done with each as a whole."""

from collections import Counter

from django.http import FileResponse, HttpResponse
from msgspec import Struct

from grader.model.messages import msg
from grader.web.access import lists_in
from grader.web.course_access import CourseAccess, taught_by
from grader.web.errors import HttpError
from grader.web.forms.base import OnceForm
from grader.web.models import Contest, ContestKind, Course
from grader.web.problems.checks import ProblemCheck
from grader.web.problems.ownership import editable_by, entry_of, owners_among_courses_of, usable_by
from grader.web.problems.uses import lists_by_problem
from grader.web.request_context import RequestContext, go_to
from grader.web.services import library as service
from grader.web.views.library_items import AGAIN_S, item_named, item_page
from grader.workspace.folders import is_shipped

_FOR_A_READING_S = 10


class LibraryRow(Struct, frozen=True, kw_only=True):
    name: str
    check: ProblemCheck | None  # None for one of grader's own, which is checked once it is used.
    may_edit: bool
    lists: list[Contest]  # Those in the teacher's courses.


def library(context: RequestContext, access: CourseAccess) -> HttpResponse:
    registry, teacher = context.site.registry, context.account
    folders, lists = registry.folders(), lists_by_problem()
    owners, taught = owners_among_courses_of(teacher), {*taught_by(teacher)}

    def owner_of(name: str) -> Course | None:
        courses = owners.get(entry_of(name), [])
        return access.course if access.course in courses else next(iter(courses), None)

    names = usable_by(teacher, folders)
    names.sort(key=lambda name: (owner_of(name) != access.course, not owner_of(name)))
    own = {name for name in names if not is_shipped(context.site.session.workspace, folders[name])}
    checks = registry.checks.get(name for name in names if name in own or name in lists)
    editable, shelves = {*editable_by(teacher, own)}, dict[Course | None, list[LibraryRow]]()
    for name in names:
        used = [each for each in lists.get(name, ()) if each.course in taught]
        row = LibraryRow(name=name, check=checks.get(name), may_edit=name in editable, lists=used)
        shelves.setdefault(owner_of(name), []).append(row)
    return context.course_page(
        access,
        "parts/library.html" if context.wants_part else "library.html",
        shelves={access.course: []} | shelves,
        sizes=Counter(map(entry_of, names)),
        contests=_lists_to_add_to(access),
        again=0 if all(each.done for each in checks.values()) else AGAIN_S,
    )


def overview(context: RequestContext, access: CourseAccess, name: str) -> HttpResponse:
    item = item_named(context, name)
    if context.wants_part:
        return item_page(context, access, item, "parts/exercise_state.html")
    taught, lists = {*taught_by(context.account)}, lists_by_problem()
    return item_page(
        context,
        access,
        item,
        "exercise.html",
        contests=_lists_to_add_to(access),
        elsewhere=sum(each.course not in taught for each in lists.get(item.name, ())),
        is_used=not lists.keys().isdisjoint(item.members),
    )


def download(context: RequestContext, access: CourseAccess, name: str) -> FileResponse:
    entry = item_named(context, name).entry
    with context.site.registry.editing(entry.name):
        return FileResponse(entry.zipped(), as_attachment=True, filename=f"{entry.name}.zip")


def duplicate(context: RequestContext, access: CourseAccess, name: str) -> HttpResponse:
    item, form = item_named(context, name), OnceForm(context.request.POST)
    if not (copy := service.duplicate(context.site, access, item.entry, form.receipt(name))):
        return go_to("library", access.course.pk)
    return go_to("edit_exercise", access.course.pk, copy + item.name.removeprefix(item.entry.name))


def delete(context: RequestContext, access: CourseAccess, name: str) -> HttpResponse:
    service.delete(context.site, item_named(context, name, to_edit=True).entry)
    return go_to("library", access.course.pk)


def try_as_student(context: RequestContext, access: CourseAccess, name: str) -> HttpResponse:
    name = item_named(context, name).name
    preview = service.preview_with(context.site, access, name)
    context.site.registry.get_current([name], _FOR_A_READING_S)
    return go_to("problem", preview.pk, name)


def add_to_list(context: RequestContext, access: CourseAccess) -> HttpResponse:
    sent, usable = context.request.POST, usable_by(context.account, context.site.registry.folders())
    wholes = tuple(f"{entry}:" for entry in sent.getlist("lists"))
    names = [name for name in sent.getlist("problems") if name in usable]
    names += [name for name in usable if name.startswith(wholes)]
    contest = next((c for c in _lists_to_add_to(access) if str(c.pk) == sent.get("contest")), None)
    if not names or not contest:
        raise HttpError(
            400, msg("Nothing was added. Go back, tick the exercises, and choose a list.")
        )
    service.add_to_list(context.site, contest, names)
    return go_to("manage", contest.pk)


def _lists_to_add_to(access: CourseAccess) -> list[Contest]:
    return [*lists_in(access.course).exclude(kind=ContestKind.IMPORTED).reverse()]
