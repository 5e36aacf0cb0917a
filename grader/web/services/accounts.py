"""Making, changing and deleting accounts, and giving out passwords.

A `receipt` names a request, so that it is carried out once however often it is sent.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from grader.grading.students import Student
from grader.model.errors import InputError, suggestion
from grader.model.messages import msg
from grader.web.accounts import (
    as_username,
    by_name,
    enrol,
    free_username,
    group_named,
    match_accounts,
    with_new_password,
)
from grader.web.errors import HttpError, not_found
from grader.web.models import Account, Category, Course, Membership, Receipt, Role, SubmissionRecord
from grader.web.site import Site
from grader.web.slips import PasswordSlip, SlipBatch

_FIELDS = ("name", "roster_id", "is_instructor", "is_active")


def create_first_instructor(site: Site, username: str, name: str, password: str) -> Account:
    account = Account(username=username, name=name, is_instructor=True, is_admin=True)
    account.set_password(password)
    with site.changes.writing():
        if Account.objects.filter(is_instructor=True).exists():
            raise not_found()
        account.save()
        course = Course.objects.create(name=str(msg("My course")))
        Category.objects.create(course=course)
        Membership.objects.create(course=course, account=account, role=Role.TEACHER)
    return account


def enrol_roster(
    site: Site, by: Account, now: datetime, receipt: str, people: Sequence[Student], group: str
) -> None:
    # Hashing is slow, so the passwords are made before the transaction begins.
    spare = [with_new_password(Account()) for _ in match_accounts(people, group)[1]]
    with site.changes.writing():
        if Receipt.add_if_new(receipt, now):
            site.slips.add(SlipBatch(receipt, by.pk, now, *enrol(people, group, spare)))


def create(
    site: Site,
    by: Account,
    now: datetime,
    receipt: str,
    slip: PasswordSlip,
    values: Mapping[str, Any],
) -> None:
    """Save the slip's new account, in the transaction in which its form was checked."""
    if Receipt.add_if_new(receipt, now):
        save(slip.account, values)
        site.slips.add(SlipBatch(receipt, by.pk, now, [slip]))


def save(account: Account, values: Mapping[str, Any]) -> None:
    """Change an account, in the transaction in which its form was checked."""
    for field in _FIELDS:
        setattr(account, field, values[field])
    taken = set(Account.objects.exclude(pk=account.pk).values_list("username", flat=True))
    account.username = values["username"] or free_username(account, taken)
    account.save(update_fields=(*_FIELDS, "username") if account.pk else None)
    Membership.objects.get_or_create(
        course=Course.objects.earliest("pk"),
        account=account,
        defaults={"role": 3 if account.is_instructor else 1},
    )
    new = [group_named(values["new_group"]).pk] if values["new_group"] else []
    account.groups.set([*values["groups"], *new])


def delete(site: Site, by: Account, number: int) -> None:
    with site.changes.writing():
        if number == by.pk or SubmissionRecord.objects.filter(account=number).exists():
            why = msg("Your own account, or one with submissions, cannot be deleted.")
            raise HttpError(409, why)
        Account.objects.filter(pk=number).delete()


def set_password(site: Site, account: Account, password: str) -> None:
    account.set_password(password)
    with site.changes.writing():
        account.save(update_fields=["password"])


def reset_passwords(
    site: Site, by: Account, now: datetime, receipt: str, accounts: Iterable[Account]
) -> list[Account]:
    """Give these accounts new passwords. Return them, or none if that was already done."""
    slips = [with_new_password(account) for account in by_name(accounts)]
    with site.changes.writing():
        if not Receipt.add_if_new(receipt, now):
            return []
        Account.objects.bulk_update([slip.account for slip in slips], ["password"])
        site.slips.add(SlipBatch(receipt, by.pk, now, slips))
    for slip in slips:
        site.throttle.clear(slip.account.username)
    return [slip.account for slip in slips]


def give_password_to(username: str) -> str:
    if not (account := Account.objects.filter(username=as_username(username)).first()):
        hint = suggestion(username, Account.objects.values_list("username", flat=True))
        instructors = Account.objects.filter(is_instructor=True).values_list("username", flat=True)
        raise InputError(
            msg(
                "There is no account '{name}'.{hint} The instructors are: {known}.",
                name=username,
                hint=hint,
                known=", ".join(instructors) or "-",
            )
        )
    slip = with_new_password(account)
    account.save(update_fields=["password"])
    return slip.password
