"""Sessions that a launch began, which open only the launch's course.

Whoever registers a platform names the keys that sign its launches, and so can launch as any of its
students. That must not lead to their other courses, to a token, or to a role above a student's."""

from django.contrib import auth
from django.http import HttpRequest

from grader.web.models import Account

_COURSES = "lti_courses"


def launched_courses(request: HttpRequest) -> list[int] | None:
    """List the courses that the session opens, the latest last. None stands for all."""
    courses: list[int] | None = request.session.get(_COURSES)
    return courses


def sign_in_to_course(request: HttpRequest, account: Account, course: int) -> None:
    """Let the browser act as a student in one more course."""
    is_same, courses = auth.get_user(request) == account, launched_courses(request)
    if is_same and courses is None:  # They gave their password earlier.
        return
    if not is_same:
        auth.logout(request)
        auth.login(request, account)
    others = [each for each in courses or () if is_same and each != course]
    request.session[_COURSES] = [*others, course]


def sign_in_wholly(request: HttpRequest, account: Account) -> None:
    """Sign in an account whose password was given."""
    if launched_courses(request) is not None:
        auth.logout(request)  # Django would keep the session, and even its key.
    auth.login(request, account)
