"""The style sheet and the script."""

from django.http import HttpResponse

from grader.web.errors import not_found
from grader.web.request_context import RequestContext

_TYPES = {"css": "text/css", "js": "text/javascript"}


def asset(context: RequestContext, name: str) -> HttpResponse:
    if name not in context.site.assets:
        raise not_found()
    return HttpResponse(
        context.site.assets[name],
        content_type=f"{_TYPES[name.rpartition('.')[2]]}; charset=utf-8",
        headers={"Cache-Control": "max-age=31536000, immutable"},
    )
