"""Making, changing and deleting accounts, and giving out passwords.

A `receipt` names a request, so that it is carried out once however often it is sent.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django.contrib import auth

from grader.model.errors import InputError, suggestion
from grader.model.messages import msg
from grader.web.accounts import (
    as_username,
    by_name,
    class_named,
    free_username,
    with_new_password,
)
from grader.web.course_access import CourseAccess, accounts_managed_by, taught_by, with_work_in
from grader.web.errors import HttpError, not_found
from grader.web.models import Account, Course, Group, Membership, Receipt, Role
from grader.web.services import courses
from grader.web.site import Site
from grader.web.slips import PasswordSlip, SlipBatch

_RIGHTS = ("is_instructor", "is_admin", "is_active")


def create_first_instructor(site: Site, values: Mapping[str, str]) -> Account:
    """Make the administrator, with a first course."""
    account = Account(
        username=values["username"], name=values["name"], is_instructor=True, is_admin=True
    )
    account.set_password(values["password"])
    with site.changes.writing():
        if Account.objects.filter(is_instructor=True).exists():
            raise not_found()
        account.save()
        courses.create(account, values["course"] or str(msg("My course")), "")
    return account


def create(
    site: Site, access: CourseAccess, receipt: str, slip: PasswordSlip, values: Mapping[str, Any]
) -> None:
    """Save the slip's new account, in the transaction in which its form was checked."""
    if not Receipt.add_if_new(receipt, access.now):
        return
    account, course, role = slip.account, access.course, values["role"]
    account.is_instructor = role in (None, Role.TEACHER)
    _name(account, values)
    account.save()
    if role:
        Membership.objects.create(course=course, account=account, role=role)
        account.groups.add(*values["groups"])
        if name := values["new_group"]:
            group = class_named(course, name) or Group.objects.create(course=course, name=name)
            group.members.add(account)
    made_in = course.pk if role else None
    site.slips.add(SlipBatch(receipt, access.account.pk, access.now, [slip], course=made_in))


def save(account: Account, values: Mapping[str, Any], classes: Iterable[Group]) -> None:
    """Change an account and its place among `classes`, in the transaction of its form's check."""
    for field in _RIGHTS:
        setattr(account, field, values[field])
    _name(account, values)
    account.save(update_fields=("name", "roster_id", "username", *_RIGHTS))
    account.groups.remove(*classes)
    account.groups.add(*values["groups"])


def _name(account: Account, values: Mapping[str, Any]) -> None:
    account.name, account.roster_id = values["name"], values["roster_id"]
    taken = set(Account.objects.exclude(pk=account.pk).values_list("username", flat=True))
    account.username = values["username"] or free_username(account, taken)


def delete(site: Site, by: Account, number: int) -> None:
    with site.changes.writing():
        if not (account := accounts_managed_by(by).filter(pk=number).first()):
            raise not_found()
        if account == by or with_work_in(None).filter(pk=number).exists():
            why = msg("Your own account, or one with submissions, cannot be deleted.")
            raise HttpError(409, why)
        if taught_by(account).exists():
            raise HttpError(409, msg("They teach a course, so the account cannot be deleted."))
        account.delete()


def authenticate(site: Site, username: str, password: str, address: str, *, status: int) -> Account:
    """Check a password, within the limits on wrong ones, which are HttpErrors of `status`."""
    site.throttle.attempt(username := as_username(username), address)
    account = None if "\0" in username else auth.authenticate(username=username, password=password)
    if not isinstance(account, Account):
        raise HttpError(status, msg("The user name or the password is wrong."))
    site.throttle.clear(username, address)
    return account


def set_password(site: Site, account: Account, password: str) -> None:
    account.set_password(password)
    with site.changes.writing():
        account.save(update_fields=["password"])


def reset_passwords(
    site: Site,
    by: Account,
    now: datetime,
    receipt: str,
    accounts: Iterable[Account],
    course: Course | None,
) -> list[Account]:
    """Give these accounts new passwords. Return them, or none if that was already done."""
    slips = [with_new_password(account) for account in by_name(accounts)]
    with site.changes.writing():
        if not Receipt.add_if_new(receipt, now):
            return []
        Account.objects.bulk_update([slip.account for slip in slips], ["password"])
        site.slips.add(SlipBatch(receipt, by.pk, now, slips, course=course.pk if course else None))
    for slip in slips:
        site.throttle.clear(slip.account.username)
    return [slip.account for slip in slips]


def account_called(username: str) -> Account:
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
    return account


def give_password_to(account: Account) -> str:
    slip = with_new_password(account)
    account.save(update_fields=["password"])
    return slip.password
