"""Bringing in a graded download: the file, who is who, and the new list."""

from pathlib import Path

from django.http import HttpResponse

from grader.app.serving.downloads import BundleReader, open_bundle
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.web.course_access import CourseAccess
from grader.web.forms.base import bound, name_of
from grader.web.forms.rosters import DownloadImportForm
from grader.web.limits import UPLOAD_BYTES
from grader.web.models import Receipt
from grader.web.pages import url
from grader.web.receiving import with_large_upload
from grader.web.request_context import RequestContext, go_to
from grader.web.services import rosters
from grader.web.services.downloads import bring_in, plan_download


def upload(context: RequestContext, access: CourseAccess) -> HttpResponse:
    if (form := bound(DownloadImportForm, context.request, course=access.course)).is_valid():
        held, me, key = context.site.held, context.account.pk, form.cleaned_data["held"]
        if file := form.cleaned_data["file"]:
            key = held.add(me, context.now, name_of(file), file.chunks())
        if not (path := held.get(me, context.now, key)):
            form.refuse(msg("The server no longer holds that file. Send it again."), "file")
        else:
            try:
                with open_bundle(path) as bundle:
                    return _confirm(context, access, form, bundle, key, path)
            except InputError as error:
                form.refuse(error.message.replacing(f"{path.parent}/", ""), "file")
    return context.course_page(
        access,
        "marking/import.html",
        form.status,
        form=form,
        action=with_large_upload(url("import_download", access.course.pk)),
        most_bytes=UPLOAD_BYTES,
    )


def _confirm(
    context: RequestContext,
    access: CourseAccess,
    form: DownloadImportForm,
    bundle: BundleReader,
    key: str,
    path: Path,
) -> HttpResponse:
    """Show who will be who or, once that is confirmed, make the list."""
    title, group = form.cleaned_data["title"], form.cleaned_data["group"]
    if Receipt.objects.filter(key=key).exists():
        return go_to("course", access.course.pk)
    if form.settle(plan := plan_download(access, bundle.grades, group)):
        spare = rosters.passwords_for(plan)
        with context.transaction():
            if not Receipt.add_if_new(key, context.now):
                return go_to("course", access.course.pk)
            accounts = rosters.carry_out(
                context.site, access, plan, spare, receipt=key, file_name=path.name
            )
            contest = bring_in(access, bundle, accounts, title, group)
        return go_to("marking", contest.pk)
    return context.course_page(
        access,
        "marking/import_preview.html",
        400 if form.errors else 200,
        form=form,
        plan=plan,
        held={"held": key, "title": title, "group": group.pk if group else ""},
        grades=bundle.grades,
    )
