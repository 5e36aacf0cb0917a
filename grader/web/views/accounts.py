"""The instructor's pages for accounts."""

from django.contrib import auth
from django.http import HttpResponse

from grader.classroom.intake.roster import Person, read_roster
from grader.classroom.sheets.tables import within_limit
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.web.accounts import Slip, by_name, enrol, free_username, group_named, with_new_password
from grader.web.forms.accounts import AccountForm, PasswordsForm, RosterForm
from grader.web.forms.base import as_file, bound
from grader.web.limits import ROSTER_ROWS
from grader.web.models import Account, Group, Submission
from grader.web.refusal import Refusal, not_found
from grader.web.visit import Visit, go_to


def listing(visit: Visit, form: PasswordsForm | None = None) -> HttpResponse:
    accounts, form = by_name(Account.objects.prefetch_related("groups")), form or PasswordsForm()
    return visit.page("accounts.html", form.status, accounts=accounts, form=form)


def roster(visit: Visit) -> HttpResponse:
    if (form := bound(RosterForm, visit.request)).is_valid():
        try:
            with as_file(form.cleaned_data["file"]) as path:
                people = within_limit(path, read_roster(path), ROSTER_ROWS)
            return _slips(visit, *enrol(people, form.cleaned_data["group"], visit.site.ledger))
        except InputError as error:
            form.refuse(error.message, "file")
    return visit.page("roster.html", form.status, form=form, groups=Group.objects.order_by("name"))


def edit(visit: Visit, number: int | None = None) -> HttpResponse:
    if not (account := Account() if number is None else Account.objects.filter(pk=number).first()):
        raise not_found()
    form = bound(AccountForm, visit.request, account=account, editor=visit.account)
    slip = with_new_password(account) if form.is_bound and number is None else None
    if form.is_bound:
        with visit.site.ledger.writing():
            if form.is_valid():
                _save(account, form)
    if not form.is_valid():
        return visit.page("account.html", form.status, form=form, account=account)
    return _slips(visit, [slip]) if slip else go_to("accounts")


def delete(visit: Visit, number: int) -> HttpResponse:
    with visit.site.ledger.writing():
        if number == visit.account.pk or Submission.objects.filter(account=number).exists():
            raise Refusal(409, msg("Your own account, or one with submissions, cannot be deleted."))
        Account.objects.filter(pk=number).delete()
    return go_to("accounts")


def passwords(visit: Visit) -> HttpResponse:
    if not (form := bound(PasswordsForm, visit.request)).is_valid():
        return listing(visit, form)
    slips = [with_new_password(account) for account in by_name(form.accounts())]
    with visit.site.ledger.writing():
        Account.objects.bulk_update([slip.account for slip in slips], ["password"])
    for slip in slips:
        visit.site.throttle.forgive(slip.account.username)
        if slip.account == visit.account:
            visit.request.user = slip.account
            auth.update_session_auth_hash(visit.request, slip.account)
    return _slips(visit, slips)


def _save(account: Account, form: AccountForm) -> None:
    values = form.cleaned_data
    fields = ("name", "roster_id", "is_instructor", "is_active")
    for field in fields:
        setattr(account, field, values[field])
    taken = set(Account.objects.exclude(pk=account.pk).values_list("username", flat=True))
    person = Person(name=account.name, id=account.roster_id)
    account.username = values["username"] or free_username(person, taken)
    account.save(update_fields=(*fields, "username") if account.pk else None)
    new = [group_named(values["new_group"]).pk] if values["new_group"] else []
    account.groups.set([*values["groups"], *new])


def _slips(visit: Visit, slips: list[Slip], known: int = 0) -> HttpResponse:
    link = visit.site.link or visit.request.build_absolute_uri("/")
    return visit.page("slips.html", slips=slips, known=known, link=link)
