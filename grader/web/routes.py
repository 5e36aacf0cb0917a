"""Every address, and the least role that it needs. `access` then decides within a contest."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import path, register_converter
from django.urls.converters import IntConverter
from msgspec import Struct

from grader.model.messages import msg
from grader.web.errors import HttpError
from grader.web.models import Account
from grader.web.pages import url
from grader.web.request_context import RequestContext
from grader.web.views import (
    accounts,
    assets,
    contests,
    entry,
    errors,
    grades,
    managing,
    problems,
    rejudging,
    submissions,
)

_View = Callable[..., HttpResponseBase]


class Role(IntEnum):
    ANYBODY = 0
    STUDENT = 1
    INSTRUCTOR = 2


class Route(Struct, frozen=True):
    role: Role
    name: str
    pattern: str
    get: _View | None = None
    post: _View | None = None


class _Key(IntConverter):
    regex = "[0-9]{1,15}"  # No more than a database's integer holds.


_C = "contests/<key:contest>/"
_ANYBODY, _STUDENT, _INSTRUCTOR = Role
# fmt: off
ROUTES = (
    Route(_ANYBODY, "asset", "assets/<name>", assets.asset),
    Route(_ANYBODY, "setup", "setup/<token>", entry.setup, entry.setup),
    Route(_ANYBODY, "sign_in", "sign-in", entry.sign_in, entry.sign_in),
    Route(_ANYBODY, "sign_out", "sign-out", post=entry.sign_out),

    Route(_STUDENT, "home", "", contests.home),
    Route(_STUDENT, "password", "password", entry.password, entry.password),
    Route(_STUDENT, "contest", _C, contests.overview),
    Route(_STUDENT, "news", _C + "news", contests.news),
    Route(_STUDENT, "scoreboard", _C + "scoreboard", contests.scoreboard),
    Route(_STUDENT, "problem", _C + "problems/<name>", problems.problem, problems.submit),
    Route(_STUDENT, "file", _C + "problems/<name>/files/<path:file>", problems.download),
    Route(_STUDENT, "submissions", _C + "submissions/", submissions.listing),
    Route(_STUDENT, "submission", _C + "submissions/<key:number>", submissions.one),
    Route(_STUDENT, "sent", _C + "submissions/<key:number>/download", submissions.download),
    Route(_STUDENT, "explain", _C + "submissions/<key:number>/explain", post=submissions.explain),

    Route(_INSTRUCTOR, "accounts", "accounts/", accounts.listing),
    Route(_INSTRUCTOR, "roster", "accounts/roster", accounts.roster, accounts.roster),
    Route(_INSTRUCTOR, "new_account", "accounts/new", accounts.create, accounts.create),
    Route(_INSTRUCTOR, "slips", "accounts/slips/<slug:key>", accounts.slips),
    Route(_INSTRUCTOR, "passwords", "accounts/passwords", post=accounts.passwords),
    Route(_INSTRUCTOR, "account", "accounts/<key:number>", accounts.edit, accounts.edit),
    Route(_INSTRUCTOR, "delete_account", "accounts/<key:number>/delete", post=accounts.delete),
    Route(_INSTRUCTOR, "new_contest", "contests/new", managing.edit, managing.edit),
    Route(_INSTRUCTOR, "settings", _C + "settings", managing.edit, managing.edit),
    Route(_INSTRUCTOR, "delete", _C + "delete", post=managing.delete),
    Route(_INSTRUCTOR, "manage", _C + "manage", managing.manage),
    Route(_INSTRUCTOR, "announce", _C + "announcements/", post=managing.announce),
    Route(_INSTRUCTOR, "retract", _C + "announcements/<key:number>/remove", post=managing.retract),
    Route(_INSTRUCTOR, "extra_time", _C + "extra-time", post=managing.extra_time),
    Route(_INSTRUCTOR, "freeze", _C + "freeze", post=managing.freeze),
    Route(_INSTRUCTOR, "rejudge", _C + "rejudges/", post=rejudging.start),
    Route(_INSTRUCTOR, "changes", _C + "rejudges/<key:number>", rejudging.changes),
    Route(_INSTRUCTOR, "grades", _C + "grades", grades.show, grades.download_or_save),
    Route(_INSTRUCTOR, "keep", _C + "grades/keep", post=grades.keep),
)
# fmt: on


def _guarded(route: Route) -> _View:
    def view(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        user = get_user(request)
        context = RequestContext(request, user if isinstance(user, Account) else None)
        views = {"GET": route.get, "HEAD": route.get, "POST": route.post}
        try:
            if route.role > Role.ANYBODY and not context.signed_in:
                if errors.typed_in(request) or request.FILES:
                    why = msg(
                        "You were signed out, so nothing was sent. Sign in, and send it again."
                    )
                    raise HttpError(403, why)
                back = f"?{urlencode({'next': request.path})}" if route.get else ""
                return HttpResponseRedirect(url("sign_in") + back, status=303)
            if route.role is Role.INSTRUCTOR and not context.account.is_instructor:
                raise HttpError(403, msg("This page is for instructors."))
            if not (chosen := views.get(request.method or "")):
                raise HttpError(405, msg("This address is not for that kind of request."))
            if "contest" in arguments:  # A view gets it only with the right to see it.
                arguments["access"] = context.access(arguments.pop("contest"))
            return chosen(context, **arguments)
        except HttpError as error:
            response = errors.error_page(context, error)
            if error.status == 405:
                response["Allow"] = ", ".join(method for method in views if views[method])
            return response

    return view


register_converter(_Key, "key")
urlpatterns = [path(route.pattern, _guarded(route), name=route.name) for route in ROUTES]
handler400 = errors.bad_request
handler404 = errors.no_such_page
handler500 = errors.server_error
