"""Checking who asks, before any view runs."""

from typing import Any
from urllib.parse import urlencode

from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.views.decorators.csrf import csrf_exempt

from grader.model.messages import msg
from grader.web.access import ContestAccess
from grader.web.course_access import CourseAccess, course_access_to, newest_taught_by
from grader.web.errors import HttpError
from grader.web.lti.sessions import launched_courses
from grader.web.models import Account, Membership, Role
from grader.web.multipart import is_too_large, may_be_too_large
from grader.web.pages import url
from grader.web.request_context import RequestContext, go_to
from grader.web.routes.table import Audience, Route, View
from grader.web.services.tokens import authenticate
from grader.web.views import errors


def guarded(route: Route) -> View:
    def view(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        user = None if route.is_cross_site else get_user(request)
        if user and (launched := launched_courses(request)) is not None:
            if route.name == "home":
                return go_to("course", launched[-1])
            user = user if _is_within(launched, user, route, arguments) else None
        context = RequestContext(request, user if isinstance(user, Account) else None)
        views = {"GET": route.get, "HEAD": route.get, "POST": route.post}
        try:
            if route.takes_token and (header := request.headers.get("Authorization")):
                token = authenticate(context.site, header, context.now)
                context = RequestContext(request, token.account)
            if route.least is not Audience.ANYBODY and not context.signed_in:
                return _to_sign_in(request, route)
            if route.least is Audience.INSTRUCTORS and not context.account.is_instructor:
                raise HttpError(403, msg("This page is for instructors."))
            if isinstance(route.least, Role):
                arguments["access"] = _access(context, route.least, arguments)
            if not (chosen := views.get(request.method or "")):
                raise HttpError(405, msg("This address is not for that kind of request."))
            if is_too_large(request) and not may_be_too_large(chosen):
                raise errors.too_large(request)
            response = chosen(context, **arguments)
            if request.method == "POST" and route.least in (Role.ASSISTANT, Role.TEACHER):
                context.site.boards.clear()  # The jury must see at once what its act did.
                context.site.polls.tell_all()
                context.site.lti.note_change(_course_of(arguments["access"]))
            return response
        except HttpError as error:
            response = errors.error_page(context, error)
            if error.status == 405:
                response["Allow"] = ", ".join(method for method in views if views[method])
            return response

    return csrf_exempt(view) if route.is_cross_site else view


def _is_within(courses: list[int], user: object, route: Route, arguments: dict[str, Any]) -> bool:
    """Whether a session that an LMS began counts here: on a student's page of one of its courses.
    Elsewhere, it is as if nobody had signed in."""
    if not isinstance(user, Account) or route.least is not Role.STUDENT:
        return False
    own = Membership.objects.filter(account=user, role=Role.STUDENT, course__in=courses)
    if "contest" in arguments:
        return own.filter(course__contest=arguments["contest"]).exists()
    return own.filter(course=arguments["course"]).exists()


def _course_of(access: ContestAccess | CourseAccess) -> int:
    return access.course.pk if isinstance(access, CourseAccess) else access.contest.course_id


def _to_sign_in(request: HttpRequest, route: Route) -> HttpResponseBase:
    if errors.typed_in(request) or request.FILES:
        raise HttpError(
            403, msg("You were signed out, so nothing was sent. Sign in, and send it again.")
        )
    back = f"?{urlencode({'next': request.path})}" if route.get else ""
    return HttpResponseRedirect(url("sign_in") + back, status=303)


def _access(
    context: RequestContext, least: Role, arguments: dict[str, Any]
) -> ContestAccess | CourseAccess:
    """Take the course or the contest out of `arguments`, and check the account's role in it."""
    access: ContestAccess | CourseAccess
    if "contest" in arguments:
        access = context.access(arguments.pop("contest"))
    elif "course" in arguments:
        access = course_access_to(arguments.pop("course"), context.account, context.now)
    else:
        access = newest_taught_by(context.account, context.now)
    if access.role < least:
        why = msg("This page is for the course's teachers and assistants.")
        if least is Role.TEACHER:
            why = msg("This page is for the course's teachers.")
        raise HttpError(403, why)
    return access
