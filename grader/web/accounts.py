"""Names of accounts and classes, and new passwords."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from itertools import count

from grader.grading.students import plain_id, plain_name
from grader.web.limits import LONGEST_USERNAME
from grader.web.models import Account, Course, Group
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


def account_like(among: Iterable[Account], name: str, roster_id: str) -> Account | None:
    """Find an account with this name and this id, or this name and no id if none is given."""
    wanted = plain_name(name), plain_id(roster_id)
    return next((a for a in among if (plain_name(a.name), plain_id(a.roster_id)) == wanted), None)


def class_key(name: str) -> str:
    """Return a class's name for comparing, so that `Turma A` is `a`."""
    return re.sub(r"^(turma|class|section) (?=.)", "", plain_name(name))


def class_named(course: Course, name: str) -> Group | None:
    return next((g for g in course.group_set.all() if class_key(g.name) == class_key(name)), None)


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
