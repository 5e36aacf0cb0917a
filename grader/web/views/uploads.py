"""Uploading a package or a bank, and the report of its import."""

from datetime import timedelta

from django.http import HttpResponse

from grader.model.messages import msg
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError
from grader.web.forms.base import bound, name_of
from grader.web.forms.library import ContestPackageForm, PackageForm
from grader.web.limits import UPLOAD_BYTES
from grader.web.pages import url
from grader.web.problems.ownership import entry_of
from grader.web.receiving import with_large_upload
from grader.web.request_context import RequestContext, go_to
from grader.web.services.contest_import import ContestWish
from grader.web.services.uploading import start_import

_AGAIN_S = 1


def upload(context: RequestContext, access: CourseAccess) -> HttpResponse:
    if (form := bound(PackageForm, context.request)).is_valid():
        file, limits = (
            (values := form.cleaned_data)["file"],
            (values["time_limit"], values["memory"]),
        )
        key = form.receipt(access.course.pk, file.name, file.size, limits)[:16]
        start_import(context.site, access, key, name_of(file), file.chunks(), limits)
        return go_to("upload_report", access.course.pk, key)
    return context.course_page(
        access,
        "exercise_upload.html",
        form.status,
        form=form,
        address=with_large_upload(url("upload_exercises", access.course.pk)),
        most_bytes=UPLOAD_BYTES,
        recent=context.site.registry.uploads.of(access.course.pk),
    )


def upload_contest(context: RequestContext, access: CourseAccess) -> HttpResponse:
    tomorrow = (context.now + timedelta(days=1)).replace(minute=0, second=0, microsecond=0)
    if (form := bound(ContestPackageForm, context.request, initial={"start": tomorrow})).is_valid():
        file, values = form.cleaned_data["file"], form.cleaned_data
        limits = values["time_limit"], values["memory"]
        wish = ContestWish(values["title"], values["start"], values["end"])
        key = form.receipt(access.course.pk, file.name, file.size, limits, wish)[:16]
        start_import(context.site, access, key, name_of(file), file.chunks(), limits, wish)
        return go_to("upload_report", access.course.pk, key)
    return context.course_page(
        access,
        "jury/import.html",
        form.status,
        form=form,
        address=with_large_upload(url("import_contest", access.course.pk)),
        most_bytes=UPLOAD_BYTES,
    )


def report(context: RequestContext, access: CourseAccess, key: str) -> HttpResponse:
    registry = context.site.registry
    if not (found := registry.uploads.of(access.course.pk).get(key)):
        raise HttpError(
            404, msg("That report is no longer kept. Look in Exercises for its result.")
        )
    is_done = found.done
    checks = registry.checks.get(n for n in registry.folders() if entry_of(n) in found.entries)
    return context.course_page(
        access,
        "parts/upload_report.html" if context.wants_part else "upload_report.html",
        report=found,
        key=key,
        is_done=is_done,
        checks=checks,
        again=0 if is_done and all(each.done for each in checks.values()) else _AGAIN_S,
    )
