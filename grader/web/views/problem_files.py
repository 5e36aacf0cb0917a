"""Editing a problem as its files."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO
from urllib.parse import urlencode

from django.http import FileResponse, HttpResponse, HttpResponseBase

from grader.app.library.entries import Changes, LibraryEntry, text_in
from grader.app.serving.undone_edits import dismiss_edits, undone_edits
from grader.model.errors import GraderError, InputError
from grader.model.messages import msg
from grader.web.course_access import CourseAccess
from grader.web.errors import not_found
from grader.web.forms.base import bound
from grader.web.forms.library import TextFileForm
from grader.web.limits import UPLOAD_BYTES
from grader.web.pages import url
from grader.web.receiving import with_large_upload
from grader.web.request_context import RequestContext, go_to
from grader.web.services.saving_problems import SaveMode, SaveOutcome, save
from grader.web.views.exercise_editor import saved
from grader.web.views.library_items import item_named, item_page

_LISTED = 2000


def files(context: RequestContext, access: CourseAccess, name: str) -> HttpResponse:
    """List the files. Its form adds those in `file`, and removes those in `remove`."""
    item, outcome = item_named(context, name, to_edit=True), SaveOutcome()
    entry, sent = item.entry, context.request.POST
    if context.request.method == "POST":
        with context.site.registry.editing(entry.name):
            outcome = _saving(context, entry, lambda: _sent_changes(context, entry))
        if outcome.is_saved:
            return saved(access, "exercise_files", item.name)
    found, folders = entry.files(), dict[str, dict[str, int]]()
    for file in sorted(found, key=lambda file: file.count("/"))[:_LISTED]:
        if not PurePosixPath(file).name.startswith(".") or file == ".timelimit":
            folders.setdefault(file.rpartition("/")[0], {})[file] = found[file].stat().st_size
    return item_page(
        context,
        access,
        item,
        "exercise_files.html",
        400 if outcome.faults else 200,
        folders=dict(sorted(folders.items())),
        unlisted=max(0, len(found) - _LISTED),
        generated=entry.generated(),
        had_files=bool(context.request.FILES),
        outcome=outcome,
        sent=sent,
        address=with_large_upload(url("exercise_files", access.course.pk, item.name)),
        most_bytes=UPLOAD_BYTES,
    )


def one(context: RequestContext, access: CourseAccess, name: str) -> HttpResponseBase:
    """Show or save the file `path`, or with no such argument, a new one."""
    item, outcome = item_named(context, name, to_edit=True), SaveOutcome()
    entry, file = item.entry, context.request.GET.get("path", "")
    with context.site.registry.editing(entry.name):
        if not (path := entry.files().get(file)) and file:
            raise not_found()
        stored = text_in(path) if path else None
        if path and (stored is None or "download" in context.request.GET):
            if not path.is_file():
                raise not_found()
            return _download(path.open("rb"), path.name)
        form = bound(TextFileForm, context.request, stored=stored, editor=_editor_of(context, file))
        if is_generated := file in entry.generated():
            form.fields["text"].widget.attrs["readonly"] = True
        if form.is_valid():
            outcome = _saving(context, entry, lambda: _typed_changes(entry, file, form))
    if outcome.is_saved:
        file = file or entry.checked_name(form.cleaned_data["path"])
        return saved(access, "exercise_file", item.name, urlencode({"path": file}))
    status = form.status if form.errors or outcome.faults else 200
    values = {"form": form, "file": file, "is_generated": is_generated}
    return item_page(context, access, item, "exercise_file.html", status, outcome=outcome, **values)


def undone(context: RequestContext, access: CourseAccess, name: str) -> HttpResponseBase:
    """Download an edit to a generated test, or dismiss them all."""
    item = item_named(context, name, to_edit=True)
    if context.request.method == "POST":
        dismiss_edits(item.path)
        return go_to("exercise", access.course.pk, item.name)
    if not (path := undone_edits(item.path).get(context.request.GET.get("path", ""))):
        raise not_found()
    return _download(path.open("rb"), path.name)


def _saving(
    context: RequestContext, entry: LibraryEntry, changes_of: Callable[[], Changes]
) -> SaveOutcome:
    mode = SaveMode.ANYWAY if context.request.POST.get("do") == "anyway" else SaveMode.SAVE
    try:
        changes = changes_of()
        for file in sorted(entry.generated() & changes.keys()):
            why = msg(
                "{path} is generated, so a change to it would be undone. Change the plan, its "
                "generator or the reference solution, or add a test of another name.",
                path=file,
            )
            raise InputError(why)
        return save(context.site, entry, changes, mode)
    except GraderError as error:
        return SaveOutcome(faults={entry.name: error.message})


def _sent_changes(context: RequestContext, entry: LibraryEntry) -> Changes:
    sent, known = context.request.POST, entry.files()
    changes: dict[str, bytes | None] = {n: None for n in sent.getlist("remove") if n in known}
    folder = sent.get("folder", "").strip().strip("/")
    for upload in context.request.FILES.getlist("file"):
        file = entry.checked_name(f"{folder}/{upload.name}" if folder else upload.name or "")
        if file in known and file not in changes and "replace" not in sent:
            raise InputError(msg("{path} already exists. To replace it, tick the box.", path=file))
        changes[file] = upload.read()
    if not changes:
        raise InputError(msg("Choose files to add, or tick those to remove."))
    if entry.is_lone_file and changes.get(entry.settings_file, b"") is None:
        raise InputError(msg("That file is the list itself. To delete it, use Overview."))
    return changes


def _typed_changes(entry: LibraryEntry, file: str, form: TextFileForm) -> Changes:
    text = form.cleaned_data["text"]
    if not file:
        if (file := entry.checked_name(form.cleaned_data["path"])) in entry.files():
            raise InputError(msg("{path} is in the way. Choose another name.", path=file))
    elif text == form.initial["text"]:
        return {}
    elif b"\r\n" in (entry.top / file).read_bytes():
        text = text.replace("\n", "\r\n")
    return {file: text.encode()}


def _editor_of(context: RequestContext, file: str) -> str:
    ending, languages = PurePosixPath(file).suffix.lower(), context.site.settings.languages
    usual = "markdown" if ending == ".md" else ""
    return next((key for key, each in languages.items() if ending in each.extensions), usual)


def _download(content: IO[bytes], name: str) -> FileResponse:
    # As a page or a script, it would act as ours.
    kind = "application/octet-stream"
    return FileResponse(content, as_attachment=True, filename=name, content_type=kind)
