"""The instructor's pages for accounts."""

from django.contrib import auth
from django.db.models import Prefetch
from django.http import HttpResponse

from grader.model.messages import msg
from grader.web.accounts import by_name, with_new_password
from grader.web.course_access import CourseAccess, accounts_managed_by, accounts_seen_by, taught_by
from grader.web.errors import HttpError, not_found
from grader.web.forms.accounts import AccountForm, NewAccountForm, PasswordsForm
from grader.web.forms.base import bound
from grader.web.models import Account, Group, Receipt
from grader.web.request_context import RequestContext, go_to
from grader.web.services import accounts as service
from grader.web.services.rosters import last_import
from grader.web.slips import still_valid


def listing(context: RequestContext, form: PasswordsForm | None = None) -> HttpResponse:
    me = context.account
    classes = Prefetch("groups", Group.objects.filter(course__in=taught_by(me)))
    return context.page(
        "people/accounts.html",
        form.status if form else 200,
        accounts=by_name(accounts_seen_by(me).prefetch_related(classes)),
        managed={*accounts_managed_by(me).values_list("pk", flat=True)},
        passwords=form or PasswordsForm(editor=me),
        recent=context.recent_slips(),
    )


def create(context: RequestContext, access: CourseAccess) -> HttpResponse:
    form = bound(NewAccountForm, context.request, course=access.course)
    if form.is_bound:
        slip = with_new_password(Account())
        key = form.receipt([each.data for each in form.visible_fields()])
        with context.transaction():
            # A resent form is not valid, since the account that it made exists.
            if Receipt.objects.filter(key=key).exists():
                return go_to("slips", key)
            if form.is_valid():
                service.create(context.site, access, key, slip, form.cleaned_data)
                return go_to("slips", key)
    recent = context.recent_slips()
    return context.course_page(
        access, "people/new_account.html", form.status, form=form, recent=recent
    )


def edit(context: RequestContext, number: int) -> HttpResponse:
    me = context.account
    with context.transaction():
        if not accounts_seen_by(me).filter(pk=number).exists():
            raise not_found()
        if not (account := accounts_managed_by(me).filter(pk=number).first()):
            why = msg(
                "Only an administrator can change this account, since it is an instructor's, or "
                "is also in another teacher's course."
            )
            raise HttpError(403, why)
        form = bound(AccountForm, context.request, account=account, editor=me)
        if form.is_valid():
            service.save(account, form.cleaned_data, form.classes)
            return go_to("accounts")
    return context.page(
        "people/account.html",
        form.status,
        form=form,
        account=account,
        reset=PasswordsForm(editor=me),
        recent=context.recent_slips(),
    )


def delete(context: RequestContext, number: int) -> HttpResponse:
    service.delete(context.site, context.account, number)
    return go_to("accounts")


def passwords(context: RequestContext) -> HttpResponse:
    me = context.account
    if not (form := bound(PasswordsForm, context.request, editor=me)).is_valid():
        return listing(context, form)
    key = form.receipt([each.data for each in form.visible_fields()])
    changed = service.reset_passwords(
        context.site, me, context.now, key, form.accounts(), form.course
    )
    for account in (each for each in changed if each == me):
        context.request.user = account
        auth.update_session_auth_hash(context.request, account)
    return go_to("slips", key)


def slips(context: RequestContext, key: str) -> HttpResponse:
    """Show the passwords that a form made. Loading this page changes nothing."""
    if not (receipt := Receipt.objects.filter(key=key).first()):
        raise not_found()
    batch, courses = (
        context.site.slips.of(context.account, context.now).get(key),
        taught_by(context.account),
    )
    course = courses.filter(pk=batch.course).first() if batch and batch.course else None
    record = course and last_import(course)
    return context.page(
        "people/slips.html",
        made=receipt.received,
        batch=batch,
        slips=still_valid(batch) if batch else [],
        course=course,
        courses={each.pk: each for each in ([course] if course else courses)},
        undoable=record if record and record.receipt == key else None,
        link=context.site_link(),
        recent=context.recent_slips(),
    )
