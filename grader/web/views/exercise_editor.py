"""Writing an exercise in a form."""

from django.http import HttpResponse
from msgspec import structs

from grader.app.library.exercise_changes import ExerciseEdit
from grader.app.library.previewing import StatementPreview, preview
from grader.app.library.stored_exercise import StoredExercise, stored_exercise
from grader.app.library.written import WrittenKind, WrittenTest
from grader.app.library.written_tests import FieldError
from grader.model.errors import GraderError
from grader.model.messages import msg
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError
from grader.web.forms.exercises import COMPARISONS, ExerciseForm
from grader.web.request_context import RequestContext, go_to
from grader.web.services import saving_problems as service
from grader.web.services.saving_problems import SaveMode, SaveOutcome
from grader.web.views.library_items import LibraryItem, item_named, item_page

_MODES = {"save": SaveMode.SAVE, "anyway": SaveMode.ANYWAY, "run": SaveMode.TRY}
_SPARE_ROWS = 3  # For a browser without JavaScript, which adds them on request.


def new(context: RequestContext, access: CourseAccess) -> HttpResponse:
    stored, asked = StoredExercise(context.site.settings.languages), context.request.GET.get("kind")
    kind = next((each for each in WrittenKind if each == asked), WrittenKind.PROGRAM)
    stored.written = structs.replace(stored.written, kind=kind)
    return _editor(context, access, stored, None)


def edit(context: RequestContext, access: CourseAccess, name: str) -> HttpResponse:
    item = item_named(context, name, to_edit=True)
    with context.site.registry.editing(item.entry.name):
        if stored := stored_exercise(context.site.settings.languages, item.entry, item.member):
            return _editor(context, access, stored, item)
    if context.request.method == "POST":
        why = msg("Nothing was saved: the exercise has changed, and this form cannot hold it now.")
        raise HttpError(409, why)
    return go_to("exercise_files", access.course.pk, item.name)


def _editor(
    context: RequestContext, access: CourseAccess, stored: StoredExercise, item: LibraryItem | None
) -> HttpResponse:
    """Show the form, or carry out its button, which is in the field `do`."""
    site, data = context.site, context.request.POST if context.request.method == "POST" else None
    action = data.get("do", "save") if data is not None else ""
    if context.wants_part:
        return context.page("parts/previews.html", previews=_previews(context, stored))
    usual = stored.usual(site.settings.exercises)
    form = ExerciseForm(data, stored.written, site.languages, usual, is_new=not item)
    outcome = SaveOutcome()
    if action in _MODES and form.is_valid():
        outcome = _carry_out(context, access, stored, item, form, _MODES[action])
    elif item and not action:
        trial = service.tried_as_it_is(site, item.entry, item.name)
        outcome = SaveOutcome(answers=trial.answers)
    if outcome.is_saved:
        return saved(access, "edit_exercise", item.name if item else outcome.name)
    is_refused = bool(form.errors or form.row_faults)
    values = {
        "form": form,
        "kind": stored.written.kind,
        "stored": stored,
        "outcome": outcome,
        "action": action,
        "is_refused": is_refused,
        "blank": WrittenTest(),
        "spare": _SPARE_ROWS if action == "more" else 0,
        "comparisons": COMPARISONS,
        "previews": _previews(context, stored) if action == "preview" else [],
        "usual": usual,
        "limits": site.settings.limits,
    }
    status = form.status if is_refused else 200
    if item:
        return item_page(context, access, item, "exercise_form.html", status, **values)
    return context.course_page(access, "exercise_form.html", status, item=None, **values)


def saved(access: CourseAccess, route: str, name: str, query: str = "") -> HttpResponse:
    """Go to a problem's page, which says that it was saved. With no name, it was saved before."""
    if not name:
        return go_to("library", access.course.pk)
    response = go_to(route, access.course.pk, name)
    response["Location"] += f"?{query}{'&' * bool(query)}saved"
    return response


def _carry_out(
    context: RequestContext,
    access: CourseAccess,
    stored: StoredExercise,
    item: LibraryItem | None,
    form: ExerciseForm,
    mode: SaveMode,
) -> SaveOutcome:
    """Try the form's exercise, and perhaps save it. Its faults are put in the form."""
    written = form.written()
    try:
        edit = ExerciseEdit(stored, written)
        if item:
            for file in edit.changes:
                item.entry.checked_name(file)
            outcome = service.save(context.site, item.entry, edit.changes, mode, item.name)
        else:
            title, receipt = written.title or "", form.receipt(access.course.pk, edit.changes)
            outcome = service.create(context.site, access, title, edit.changes, mode, receipt)
    except GraderError as error:
        form.show_fault(error.field if isinstance(error, FieldError) else "", error.message)
        return SaveOutcome()
    for fault in outcome.faults.values():
        form.show_fault(*edit.located(fault))
    return outcome


def _previews(context: RequestContext, stored: StoredExercise) -> list[StatementPreview]:
    sent, previews = context.request.POST, []
    for code in stored.written.statements:
        text = sent.get(f"statement_{code}".rstrip("_"), "").replace("\r\n", "\n")
        file = stored.statement_files.get(code, stored.file)
        images = (stored.entry.top / file).parent if stored.entry else None
        previews.append(preview(context.site.session, sent.get("title", ""), text, images))
    return previews
