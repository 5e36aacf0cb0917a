"""What a line of the table of addresses holds."""

from collections.abc import Callable
from enum import Enum, auto

from django.http import HttpResponseBase
from msgspec import Struct

from grader.web.models import Role

View = Callable[..., HttpResponseBase]

# A view whose address starts with one of these gets `access`, and only with the right to it.
COURSE = "courses/<key:course>/"
CONTEST = "contests/<key:contest>/"


class Audience(Enum):
    """Who may use an address that belongs to no course."""

    ANYBODY = auto()
    SIGNED_IN = auto()
    INSTRUCTORS = auto()


class Route(Struct, frozen=True):
    """An address. With a `Role`, and no course or contest in `pattern`, it is about the newest
    course that the account teaches."""

    least: Audience | Role
    name: str
    pattern: str
    get: View | None = None
    post: View | None = None
    takes_token: bool = False  # A program may read it, with a token of the API.
    is_cross_site: bool = False  # An LMS posts to it, so it has no CSRF token and no account.


ANYBODY, SIGNED_IN, INSTRUCTORS = Audience
STUDENT, ASSISTANT, TEACHER = Role
