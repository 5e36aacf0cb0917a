"""Giving an LMS's sheet back, filled in."""

import io
from collections.abc import Callable
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpResponseBase
from django.utils.text import slugify

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Progress, WarningCollector
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError
from grader.web.forms.base import as_file
from grader.web.request_context import RequestContext

_LONGEST_STEM = 100


def give_back(
    context: RequestContext,
    access: CourseAccess,
    upload: "UploadedFile[bytes] | None",
    title: str,
    fill: Callable[[Path, Progress], tuple[str, bytes]],
) -> HttpResponseBase:
    """Send the filled sheet or, if it leaves anybody out, a page that says so and links to it.
    Raises InputError."""
    if not upload:
        raise InputError(msg("Choose a file."))
    with as_file(upload) as path:
        lms, content = fill(path, collector := WarningCollector())
    name = f"{slugify(title)[:_LONGEST_STEM] or 'grades'}-{lms}.csv"
    if not collector.warnings:
        return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
    key = context.site.held.add(context.account.pk, context.now, name, [content])
    return context.course_page(access, "term/filled.html", key=key, warnings=collector.warnings)


def filled(context: RequestContext, access: CourseAccess, key: str) -> FileResponse:
    if not (path := context.site.held.get(context.account.pk, context.now, key)):
        raise HttpError(404, msg("The server no longer holds that file. Send it again."))
    return FileResponse(path.open("rb"), as_attachment=True, filename=path.name)
