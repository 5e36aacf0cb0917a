"""Seeing the grades, and downloading them."""

import tempfile
from contextlib import nullcontext
from pathlib import Path

from django.http import FileResponse, HttpResponseBase
from django.utils.text import slugify

from grader.classroom.policy import blank_policy
from grader.classroom.sheets.writing import write_sheets
from grader.farm.tasks import Prepared
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Heard
from grader.storage.files import write_atomically
from grader.web.forms.base import as_file, bound
from grader.web.forms.contests import GradesForm
from grader.web.models import Contest
from grader.web.problems.health import health_of
from grader.web.scores.attempts import rule_of
from grader.web.scores.reports import gradebook_of, pack, write_reports
from grader.web.views.contests import frame
from grader.web.visit import Visit, go_to

_SHEETS = ("csv", "xlsx")


def grades(visit: Visit, contest: int) -> HttpResponseBase:
    seat = visit.seat(contest)
    held, book, trouble = seat.contest, None, None
    policy = held.policy or blank_policy(held.problems, rule_of(held))
    form = bound(GradesForm, visit.request, initial={"policy": policy})
    try:
        if form.is_valid():
            return _save_and_send(visit, held, form)
        book = gradebook_of(held, _problems(visit, held), None, Heard())
    except InputError as error:
        trouble = error.message
    outdated = sum(each.outdated for each in health_of(held, visit.site.shelf))
    return visit.page(
        "grades.html",
        form.status,
        form=form,
        book=book,
        trouble=trouble,
        outdated=outdated,
        **frame(seat),
    )


def _problems(visit: Visit, contest: Contest) -> list[Prepared]:
    problems = []
    for name in contest.problems:
        if not (edition := visit.site.shelf.get(name).edition):
            raise InputError(msg("{name} is not ready. See the page 'Manage'.", name=name))
        problems.append(edition.prepared)
    return problems


def _save_and_send(visit: Visit, contest: Contest, form: GradesForm) -> HttpResponseBase:
    values, heard, problems = form.cleaned_data, Heard(), _problems(visit, contest)
    if "policy" in form.data:
        contest.policy = values["policy"]
    wanted, upload = values["download"], values["gradebook"]
    with (
        tempfile.TemporaryDirectory(prefix="grader-") as folder,
        as_file(upload) if upload else nullcontext() as lms_sheet,
    ):
        book, out = gradebook_of(contest, problems, lms_sheet, heard), Path(folder)
        with visit.site.ledger.writing():
            contest.save(update_fields=["policy"])
        if not wanted:
            return go_to("grades", contest.pk)
        write_sheets(book, out, lms_sheet, heard)
        name = f"{slugify(contest.title) or 'grades'}.{wanted}"
        if wanted in _SHEETS:
            return FileResponse(
                (out / f"grades.{wanted}").open("rb"), as_attachment=True, filename=name
            )
        with visit.site.reporting:  # It takes seconds, and pages must still be served.
            write_reports(book, [each.problem for each in problems], out, heard)
            if heard.warnings:
                write_atomically(
                    out / "warnings.txt", "".join(f"{w}\n" for w in heard.warnings).encode()
                )
            return FileResponse(pack(out), as_attachment=True, filename=name)
