"""Telling apart the members of a course who have the same name."""

from functools import cached_property

from grader.grading.students import plain_name
from grader.web.models import Account, Course

_SHOWN_ENDING = 3  # characters


class Namesakes:
    def __init__(self, course: Course) -> None:
        self._course = course

    @cached_property
    def _others(self) -> dict[int, list[str]]:
        """The user names of each account's namesakes, for those that have any."""
        members = Account.objects.filter(membership__course=self._course)
        named: dict[str, dict[int, str]] = {}
        for key, name, username in members.values_list("pk", "name", "username"):
            named.setdefault(plain_name(name), {})[key] = username
        return {
            key: [username for other, username in same.items() if other != key]
            for same in named.values()
            if len(same) > 1
            for key in same
        }

    def label(self, account: Account) -> str:
        """Return the name, with the user name if somebody else has that name."""
        return str(account) if account.pk in self._others else account.name

    def public_label(self, account: Account) -> str:
        """Like `label`, for classmates. A user name is often the school's id, so they get only
        enough of its end."""
        if not (others := self._others.get(account.pk)):
            return account.name
        endings = (account.username[-size:] for size in range(_SHOWN_ENDING, len(account.username)))
        own = (end for end in endings if not any(other.endswith(end) for other in others))
        return f"{account.name} (…{next(own, account.username)})"
