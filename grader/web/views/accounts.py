"""The instructor's pages for accounts."""

from django.contrib import auth
from django.http import HttpResponse

from grader.app.serving.reports import students_in
from grader.model.errors import InputError
from grader.web.accounts import by_name, with_new_password
from grader.web.errors import not_found
from grader.web.forms.accounts import AccountForm, NewAccountForm, PasswordsForm, RosterForm
from grader.web.forms.base import as_file, bound
from grader.web.limits import ROSTER_ROWS
from grader.web.models import Account, Group, Receipt
from grader.web.request_context import RequestContext, go_to
from grader.web.services import accounts as service
from grader.web.slips import still_valid


def listing(context: RequestContext, form: PasswordsForm | None = None) -> HttpResponse:
    accounts, form = by_name(Account.objects.prefetch_related("groups")), form or PasswordsForm()
    return _page(context, "accounts.html", form.status, accounts=accounts, form=form)


def roster(context: RequestContext, access: object) -> HttpResponse:
    if (form := bound(RosterForm, context.request)).is_valid():
        try:
            with as_file(form.cleaned_data["file"]) as path:
                people = students_in(path, ROSTER_ROWS)
            group = form.cleaned_data["group"]
            key = form.receipt(people, group)
            service.enrol_roster(context.site, context.account, context.now, key, people, group)
            return go_to("slips", key)
        except InputError as error:
            form.refuse(error.message, "file")
    groups = Group.objects.order_by("name")
    return _page(context, "roster.html", form.status, form=form, groups=groups)


def create(context: RequestContext, access: object) -> HttpResponse:
    account = Account()
    form = bound(NewAccountForm, context.request, account=account, editor=context.account)
    if form.is_bound:
        slip = with_new_password(account)
        key = form.receipt([each.data for each in form.visible_fields()])
        with context.transaction():
            # A resent form is not valid, since the account that it made exists.
            if Receipt.objects.filter(key=key).exists():
                return go_to("slips", key)
            if form.is_valid():
                values = form.cleaned_data
                service.create(context.site, context.account, context.now, key, slip, values)
                return go_to("slips", key)
    return _page(context, "account.html", form.status, form=form, account=account)


def edit(context: RequestContext, number: int) -> HttpResponse:
    with context.transaction():
        if not (account := Account.objects.filter(pk=number).first()):
            raise not_found()
        form = bound(AccountForm, context.request, account=account, editor=context.account)
        if form.is_valid():
            service.save(account, form.cleaned_data)
            return go_to("accounts")
    reset = PasswordsForm()
    return _page(context, "account.html", form.status, form=form, account=account, reset=reset)


def delete(context: RequestContext, number: int) -> HttpResponse:
    service.delete(context.site, context.account, number)
    return go_to("accounts")


def passwords(context: RequestContext) -> HttpResponse:
    if not (form := bound(PasswordsForm, context.request)).is_valid():
        return listing(context, form)
    key = form.receipt([each.data for each in form.visible_fields()])
    me = context.account
    for account in service.reset_passwords(context.site, me, context.now, key, form.accounts()):
        if account == me:
            context.request.user = account
            auth.update_session_auth_hash(context.request, account)
    return go_to("slips", key)


def slips(context: RequestContext, key: str) -> HttpResponse:
    """Show the passwords that a form made. Loading this page changes nothing."""
    if not (receipt := Receipt.objects.filter(key=key).first()):
        raise not_found()
    batch = context.site.slips.of(context.account, context.now).get(key)
    return _page(
        context,
        "slips.html",
        200,
        made=receipt.received,
        batch=batch,
        slips=still_valid(batch) if batch else [],
        link=context.site.link or context.request.build_absolute_uri("/"),
    )


def _page(context: RequestContext, template: str, status: int, **values: object) -> HttpResponse:
    """Render a page with links to the recent slips, for whoever has gone back from them."""
    batches = context.site.slips.of(context.account, context.now).values()
    recent = [each for each in reversed(batches) if each.slips]
    return context.page(template, status, recent=recent, **values)
