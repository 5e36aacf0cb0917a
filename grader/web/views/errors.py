"""The error pages. They need no database, since that may be what failed."""

import os
import sys
import traceback
from collections.abc import Mapping

import msgspec
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.utils import timezone

from grader.model.limits import MIB
from grader.model.messages import Message, msg, reader_language, reading_in
from grader.remote.schema import PREFIX, ApiFault
from grader.web.database import describe
from grader.web.errors import HttpError, not_found
from grader.web.headers import HEADERS, LANGUAGE_COOKIE, language_for
from grader.web.limits import REQUEST_BYTES, REQUEST_FILES
from grader.web.multipart import is_too_large
from grader.web.receiving import most_bytes
from grader.web.request_context import RequestContext
from grader.web.site import Site

_UNREADABLE = msg("The request could not be read. Go back, and try again.")
FAILED = msg(
    "The server failed, and what you sent may not be stored. Try again, and tell your instructor."
)


def typed_in(request: HttpRequest) -> str:
    """Return the long text of a form, such as a source, a comment or a grading policy."""
    return next(filter(None, map(request.POST.get, ("text", "policy", "comment"))), "")


def too_large(request: HttpRequest) -> HttpError:
    return HttpError(413, _too_large(most_bytes(request.META["QUERY_STRING"])))


def _too_large(most: int) -> Message:
    return msg(
        "Nothing was sent: the limit is {size} MiB and {count} files at a time. {mend}",
        size=most // MIB,
        count=REQUEST_FILES,
        mend=msg("Go back, and check that you chose the right file."),
    )


def standalone_page(site: Site, status: int, notice: Message) -> HttpResponse:
    """Render an error's page without reading anything of the request."""
    template = site.pages[reader_language()].get_template("notice.html")
    text = template.render(notice=notice, typed="", me=None, now=timezone.now(), other_language="")
    return HttpResponse(text, status=status, headers=HEADERS)


def refusal_page(site: Site, status: int, path: str, headers: Mapping[str, str]) -> HttpResponse:
    """Make the page for a request that never reached Django. `headers` are named as in WSGI."""
    chosen = parse_cookie(headers.get("COOKIE", "")).get(LANGUAGE_COOKIE, "")
    why = {413: _too_large(REQUEST_BYTES), 500: FAILED}.get(status, _UNREADABLE)
    with reading_in(language_for(headers.get("ACCEPT_LANGUAGE", ""), chosen)):
        return fault(status, why) if path.startswith(PREFIX) else standalone_page(site, status, why)


def fault(status: int, why: Message) -> HttpResponse:
    """Give an error as the API does."""
    headers = HEADERS | ({"WWW-Authenticate": "Bearer"} if status == 401 else {})
    content = msgspec.json.encode(ApiFault(str(why)))
    return HttpResponse(content, "application/json", status, headers=headers)


def error_page(context: RequestContext, error: HttpError) -> HttpResponse:
    """Show the error, along with what was typed, so that it is not lost."""
    typed = typed_in(context.request) if error.status != 400 else ""
    return context.page("notice.html", error.status, notice=error.message, typed=typed)


def no_such_page(request: HttpRequest, exception: Exception) -> HttpResponse:
    context = RequestContext(request, None)
    return context.page("notice.html", 404, notice=not_found().message, typed="")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(RequestContext(request, None), HttpError(400, _UNREADABLE))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if is_too_large(request):  # The token may have come after what was dropped.
        return error_page(RequestContext(request, None), too_large(request))
    why = msg("That form is out of date, or cookies are off. Load its page again, and resend it.")
    return error_page(RequestContext(request, None), HttpError(403, why))


def server_error(request: HttpRequest) -> HttpResponse:
    report_failure(request)
    return error_page(RequestContext(request, None), HttpError(500, FAILED))


def report_failure(request: HttpRequest) -> None:
    """Tell the terminal of the exception that is being handled."""
    site, error = RequestContext(request, None).site, sys.exception() or Exception()
    if os.environ.get("GRADER_DEBUG"):
        traceback.print_exception(error)
    site.progress.warn(msg("{path}: {cause}", path=request.path, cause=describe(error)))
