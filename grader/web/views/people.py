"""A course's people and classes, and joining with a code."""

from collections.abc import Callable
from functools import wraps

from django.contrib import auth
from django.db.models import Count, Prefetch
from django.http import HttpResponse

from grader.grading.students import plain_name
from grader.model.messages import NO_MESSAGE, Message, msg, verbatim
from grader.web.course_access import CourseAccess, accounts_managed_by
from grader.web.errors import HttpError
from grader.web.forms.accounts import JoinForm, JoinWithAccountForm, PasswordsForm
from grader.web.forms.base import BaseForm, bound
from grader.web.forms.courses import ROLE_NAMES, ClassNameForm, MembersForm, RoleForm
from grader.web.models import Account, Group, Membership
from grader.web.request_context import RequestContext, go_to
from grader.web.services import members as service
from grader.web.services.rosters import changes_in, last_import

_NO_SUCH_CODE = msg("No course has this code. Check it, or ask your instructor for a new one.")


def people(
    context: RequestContext, access: CourseAccess, status: int = 200, told: Message = NO_MESSAGE
) -> HttpResponse:
    course = access.course
    classes = Group.objects.filter(course=course).order_by("name")
    found = Membership.objects.filter(course=course).select_related("account")
    members = [*found.prefetch_related(Prefetch("account__groups", classes))]
    members.sort(key=lambda each: (-each.role, plain_name(each.account.name), each.account.pk))
    record = last_import(course)
    return context.course_page(
        access,
        "people/people.html",
        status,
        told=told,
        is_refusal=status != 200,
        members=members,
        managed={*accounts_managed_by(context.account).values_list("pk", flat=True)},
        classes=classes.annotate(size=Count("members")),
        role_names=ROLE_NAMES,
        choosing=MembersForm(course=course),
        role_form=RoleForm(access=access),
        passwords=PasswordsForm(editor=context.account, course=course),
        last_import=record and (record, changes_in(record)),
        recent=context.recent_slips(),
        link=context.site_link(),
    )


def _on_the_people_page(act: Callable[..., None]) -> Callable[..., HttpResponse]:
    """Make a view that does something, and returns to the page with the reason if it cannot."""

    @wraps(act)
    def view(context: RequestContext, access: CourseAccess, **arguments: int) -> HttpResponse:
        try:
            act(context, access, **arguments)
        except HttpError as error:
            return people(context, access, error.status, error.message)
        return go_to("people", access.course.pk)

    return view


def _require_valid(form: BaseForm) -> None:
    if not form.is_valid():
        said = (str(each) for errors in form.errors.values() for each in errors)
        raise HttpError(400, verbatim(" ".join(said)))


@_on_the_people_page
def change_members(context: RequestContext, access: CourseAccess) -> None:
    _require_valid(form := bound(MembersForm, context.request, course=access.course))
    keys = [each.pk for each in form.cleaned_data["members"]]
    if "remove" in form.data:
        service.remove(context.site, access, keys)
    else:
        service.place(context.site, access, keys, form.cleaned_data["group"])


@_on_the_people_page
def give_role(context: RequestContext, access: CourseAccess) -> None:
    _require_valid(form := bound(RoleForm, context.request, access=access))
    service.set_role(context.site, access, form.cleaned_data["account"], form.cleaned_data["role"])


@_on_the_people_page
def name_class(context: RequestContext, access: CourseAccess, number: int | None = None) -> None:
    _require_valid(form := bound(ClassNameForm, context.request))
    service.name_class(context.site, access.course, number, form.cleaned_data["name"])


@_on_the_people_page
def remove_class(context: RequestContext, access: CourseAccess, number: int) -> None:
    service.remove_class(context.site, access.course, number)


@_on_the_people_page
def join_code(context: RequestContext, access: CourseAccess, number: int | None = None) -> None:
    is_open = "open" in context.request.POST
    service.set_join_code(context.site, access.course, number, is_open=is_open)


def join(context: RequestContext) -> HttpResponse:
    """Take a code. A visitor who is not signed in gets an account with it."""
    request, account = context.request, context.signed_in
    kind = JoinForm if account else JoinWithAccountForm
    form = bound(kind, request, initial={"code": request.GET.get("code", "")})
    status = 0
    try:
        if form.is_valid():
            return _join(context, form)
    except HttpError as error:
        form.refuse(error.message)
        status = error.status
    return context.page("people/join.html", status or form.status, form=form)


def _join(context: RequestContext, form: JoinForm) -> HttpResponse:
    values, throttle = form.cleaned_data, context.site.throttle
    # Each code counts apart, so that a room's slips of the finger meet only its address's limit.
    throttle.attempt(guess := f"code {values['code']}", context.address)
    if not service.find_by_code(values["code"]):
        raise HttpError(400, _NO_SUCH_CODE)
    throttle.clear(guess, context.address)
    if not (account := context.signed_in):
        account = Account(name=values["name"], roster_id=values["roster_id"])
        account.set_password(values["password"])
    with context.transaction():
        if not (found := service.find_by_code(values["code"])):
            raise HttpError(400, _NO_SUCH_CODE)
        service.join(account, *found)
    if context.signed_in:
        return go_to("course", found[0].pk)
    auth.login(context.request, account)
    return go_to("joined", found[0].pk)


def joined(context: RequestContext, access: CourseAccess) -> HttpResponse:
    """Tell a new account its user name."""
    return context.course_page(access, "people/joined.html")
