"""Finding the problem that a page of the library is about, and what all those pages show of it."""

from pathlib import Path

from django.http import HttpResponse
from msgspec import Struct

from grader.app.library.entries import LibraryEntry
from grader.app.library.stored_exercise import stored_exercise
from grader.app.serving.undone_edits import undone_edits
from grader.model.messages import msg
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError, not_found
from grader.web.forms.base import OnceForm
from grader.web.problems.ownership import entry_of, may_edit, usable_by
from grader.web.problems.uses import lists_by_problem, uses_of
from grader.web.request_context import RequestContext

AGAIN_S = 2
_FOR_THE_CHECK_S = 1.5


class LibraryItem(Struct, frozen=True, kw_only=True):
    """A problem that a teacher may use."""

    name: str
    path: Path
    entry: LibraryEntry  # What holds it.
    members: list[str]  # All the problems in that.
    may_edit: bool

    @property
    def member(self) -> str:
        """Its name within its list, if it is in one."""
        return self.name.partition(":")[2]

    @property
    def has_form(self) -> bool:
        """Whether the exercise's form can hold it."""
        languages = self.entry.workspace.settings.languages
        return bool(stored_exercise(languages, self.entry, self.member))


def item_named(context: RequestContext, name: str, *, to_edit: bool = False) -> LibraryItem:
    """Find a problem. A list's own name, or one that it no longer has, stands for its first."""
    usable = usable_by(context.account, [entry_of(name)])
    folders = context.site.registry.folders()
    members = [each for each in folders if entry_of(each) in usable]
    if not members or not (entry := context.site.registry.entry_named(usable[0])):
        raise not_found()
    is_editable = may_edit(context.account, name) and not entry.is_shipped
    if to_edit and not is_editable:
        raise HttpError(
            403, msg("This is shared by every course. Duplicate it, and edit the copy.")
        )
    if name not in members and to_edit and context.request.method == "POST" and ":" in name:
        raise not_found()  # What was typed for one exercise must not replace another.
    name = name if name in members else members[0]
    return LibraryItem(
        name=name, path=folders[name], entry=entry, members=members, may_edit=is_editable
    )


def item_page(
    context: RequestContext,
    access: CourseAccess,
    item: LibraryItem,
    template: str,
    status: int = 200,
    **values: object,
) -> HttpResponse:
    """Render a page with the problem's state, and the results that its last change outdated."""
    registry = context.site.registry
    uses = uses_of(item.members, context.account, registry)
    check = registry.checks.soon(item.name, 0 if context.wants_part else _FOR_THE_CHECK_S)
    is_settled = check.done and not any(each.problem.is_being_read for each in uses)
    lists = lists_by_problem().get(item.name, ())
    return context.course_page(
        access,
        template,
        status,
        item=item,
        check=check,
        uses=uses,
        in_other_courses=sum(each.course_id != access.course.pk for each in lists),
        undone=undone_edits(item.path),
        ticket=OnceForm()["ticket"],
        is_saved="saved" in context.request.GET and context.request.method == "GET",
        again=0 if is_settled else AGAIN_S,
        **values,
    )
