"""What an endpoint is, and one call of it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from msgspec import Struct

from grader.model.messages import msg
from grader.remote.schema import ApiAccount, ApiPage
from grader.web.access import ContestAccess
from grader.web.course_access import CourseAccess, course_access_to
from grader.web.errors import HttpError
from grader.web.limits import API_PAGE, LARGEST_API_PAGE
from grader.web.models import Account, ApiToken
from grader.web.request_context import RequestContext

_T = TypeVar("_T")
_Item = TypeVar("_Item")
_Row = TypeVar("_Row", bound=Model)
LARGEST_KEY = 10**15 - 1
KEY_HEADER, LONGEST_KEY = "Idempotency-Key", 255


class ApiCall(RequestContext, frozen=True):
    token: ApiToken | None

    def course(self, number: int) -> CourseAccess:
        return course_access_to(number, self.account, self.now)

    def page_of(self, items: Sequence[_T], shown: Callable[[_T], _Item]) -> ApiPage[_Item]:
        """Give the part of a list that was asked for. Its cursor is a place in the list."""
        after, limit = self._window()
        rest = self._address_after(after + limit) if len(items) > after + limit else None
        return ApiPage([*map(shown, items[after : after + limit])], rest)

    def page_of_rows(self, rows: QuerySet[_Row], shown: Callable[[_Row], _Item]) -> ApiPage[_Item]:
        """The same, the oldest first. Its cursor is a key, so new rows move nothing."""
        after, limit = self._window()
        found = [*rows.filter(pk__gt=after).order_by("pk")[: limit + 1]]
        rest = self._address_after(found[limit - 1].pk) if found[limit:] else None
        return ApiPage([*map(shown, found[:limit])], rest)

    def _window(self) -> tuple[int, int]:
        limit = self._number("limit", API_PAGE, 1, LARGEST_API_PAGE)
        return self._number("after", 0, 0, LARGEST_KEY), limit

    def _number(self, name: str, usual: int, least: int, most: int) -> int:
        text = self.request.GET.get(name, str(usual))
        if text.isascii() and text.isdecimal() and len(text) < 20 and least <= int(text) <= most:
            return int(text)
        why = msg("'{name}' must be from {least} to {most}.", name=name, least=least, most=most)
        raise HttpError(400, why)

    def _address_after(self, cursor: int) -> str:
        query = self.request.GET.copy()
        query["after"] = str(cursor)
        return f"{self.request.path}?{query.urlencode()}"


class Endpoint(Struct, frozen=True):
    """An operation. `run` takes an ApiCall, the address's values and, if it has one, `body`. Its
    annotations and docstring describe it."""

    method: str
    pattern: str  # After the prefix, in Django's notation.
    run: Callable[..., Any]
    status: int = 200
    is_open: bool = False  # It needs no token.
    is_idempotent: bool = False  # It takes KEY_HEADER.


def require_staff(access: ContestAccess | CourseAccess) -> None:
    if not access.is_staff:
        raise HttpError(403, msg("This page is for the course's teachers and assistants."))


def account_of(account: Account) -> ApiAccount:
    return ApiAccount(account.pk, account.username, account.name, account.roster_id)
