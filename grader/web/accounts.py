"""Matching a roster to accounts, and making those that it lacks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from grader.grading.students import Student, plain_name
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.web.limits import LONGEST_NAME, LONGEST_USERNAME
from grader.web.models import Account, Course, Group, Membership
from grader.web.passwords import new_password
from grader.web.slips import PasswordSlip

_ROOM_FOR_A_NUMBER = 8


def as_username(typed: str) -> str:
    """Normalise a typed user name, to which phones add capitals and spaces."""
    return "".join(filter(str.isprintable, plain_name(typed)))[: LONGEST_USERNAME + 1]


def by_name(accounts: Iterable[Account]) -> list[Account]:
    return sorted(accounts, key=lambda each: (plain_name(each.name), each.username))


def with_new_password(account: Account) -> PasswordSlip:
    """Set a new password, without saving. Hashing is slow, so call it outside a transaction."""
    account.set_password(password := new_password())
    return PasswordSlip(account, password)


def enrol(
    people: Sequence[Student], group_name: str, spare: list[PasswordSlip]
) -> tuple[list[PasswordSlip], int]:
    """Make the accounts that a roster lacks, in a transaction. Returns their slips, and how many
    had an account already. Those keep their passwords."""
    known, unknown = match_accounts(people, group_name)
    taken, slips = set(Account.objects.values_list("username", flat=True)), []
    for account, person in known.items():
        if person.id and not account.roster_id:
            account.roster_id = person.id[:LONGEST_NAME]
            account.save(update_fields=["roster_id"])
    for person in unknown:
        slips.append(slip := spare.pop() if spare else with_new_password(Account()))
        account = slip.account
        account.name, account.roster_id = person.name[:LONGEST_NAME], person.id[:LONGEST_NAME]
        account.username = free_username(account, taken)
        account.save()
        taken.add(account.username)
    for each in slips:
        Membership.objects.create(course=Course.objects.earliest("pk"), account=each.account)
    if group_name:
        group_named(group_name).members.add(*known, *(slip.account for slip in slips))
    return slips, len(known)


def account_like(name: str, roster_id: str) -> Account | None:
    """Find an account with this name and this id, or this name and no id if none is given."""
    wanted = _identity(name, roster_id)
    same = (a for a in Account.objects.all() if _identity(a.name, a.roster_id) == wanted)
    return next(same, None)


def group_named(name: str) -> Group:
    same = (group for group in Group.objects.all() if plain_name(group.name) == plain_name(name))
    return next(same, None) or Group.objects.create(name=name, course=Course.objects.earliest("pk"))


def free_username(account: Account, taken: Collection[str]) -> str:
    """Choose a user name: the id, else the first and last names; numbered if that is taken."""
    words = re.findall(r"[a-z0-9]+", _ascii(account.name))
    by_id = re.sub(r"[^a-z0-9._@-]", "", _ascii(account.roster_id))
    first_and_last = ".".join([words[0], words[-1]] if len(words) > 1 else words)
    stem = (by_id or first_and_last)[: LONGEST_USERNAME - _ROOM_FOR_A_NUMBER] or "student"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", plain_name(text)).encode("ascii", "ignore").decode()


def match_accounts(
    people: Sequence[Student], group_name: str
) -> tuple[dict[Account, Student], list[Student]]:
    """Split a roster into those who have an account and those who have none.

    An id counts only with the name, since two lists may both number from 1. A name alone counts
    only within the class."""
    free: dict[tuple[str, str], list[Account]] = {}
    classmates = set()
    students = Account.objects.filter(is_instructor=False).prefetch_related("groups")
    for account in students.order_by("-pk"):
        if plain_name(group_name) in ({plain_name(g.name) for g in account.groups.all()} or {""}):
            classmates.add(account)
        if account.roster_id or account in classmates:
            free.setdefault(_identity(account.name, account.roster_id), []).append(account)
    known, unknown = {}, []
    for person in people:
        if same := free.get(_identity(person.name, person.id)):
            known[same.pop()] = person
        else:
            unknown.append(person)
    _refuse_a_second_account(unknown, classmates.difference(known))
    namesakes = _by_name_alone(unknown, classmates.difference(known))
    return known | namesakes, [each for each in unknown if each not in namesakes.values()]


def _by_name_alone(
    people: Sequence[Student], accounts: Collection[Account]
) -> dict[Account, Student]:
    """Pair a row with a classmate's account where only one of the two has an id, as when a roster
    comes again with a column of ids. The name must fit no other row or account."""
    rows = Counter(plain_name(each.name) for each in people)
    named: dict[str, list[Account]] = {}
    for account in accounts:
        named.setdefault(plain_name(account.name), []).append(account)
    return {
        same[0]: person
        for person in people
        if len(same := named.get(name := plain_name(person.name), [])) == rows[name] == 1
        and not (person.id and same[0].roster_id)
    }


def _identity(name: str, roster_id: str) -> tuple[str, str]:
    return plain_name(name[:LONGEST_NAME]), _bare(roster_id)


def _bare(roster_id: str) -> str:
    """Drop an id's first zeros, as a spreadsheet does."""
    return re.sub("^0+(?=.)", "", roster_id[:LONGEST_NAME])


def _refuse_a_second_account(unknown: Iterable[Student], unlisted: Iterable[Account]) -> None:
    by_id = {_bare(each.roster_id): each for each in unlisted if each.roster_id}
    for person in unknown:
        if account := by_id.get(_bare(person.id)):
            raise InputError(
                msg(
                    "The id {id} is {new}'s here, but already {old}'s. If they are one student, "
                    "change the account's name first. If not, give this list a class of its own.",
                    id=person.id,
                    new=person.name,
                    old=account.name,
                )
            )
