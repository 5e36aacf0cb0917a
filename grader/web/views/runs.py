"""The outcome of a run on a student's own input."""

import time

from django.http import HttpResponse

from grader.app.serving.judges import SHOWN_OUTPUT_BYTES
from grader.feedback.line_notes import line_notes
from grader.model.results import Verdict
from grader.storage.text import start_of
from grader.web.access import ContestAccess
from grader.web.errors import not_found
from grader.web.held_polls import run_key
from grader.web.own_runs import AskedRun
from grader.web.request_context import RequestContext
from grader.web.views.polling import again_after
from grader.web.views.problem_page import Opened, code_of, problem_page


def one(context: RequestContext, access: ContestAccess, name: str, token: str) -> HttpResponse:
    """Show the problem's page with the run's code and input. Its live part is the outcome."""
    if name not in access.problems:
        raise not_found()
    run = context.site.runs.find(token, context.account.pk, access.contest.pk, name)
    values = _values(run)
    if values["again"]:
        values["hold"] = context.site.polls.permit(run_key(token), context.now)
    if context.wants_part:
        return context.contest_page(access, "parts/run.html", 200, **values)
    code = code_of(context, run.program, run.files) if run else None
    opened = Opened(code, "parts/run.html", values, run.input if run else None)
    return problem_page(context, access, name, opened=opened)


def _values(run: AskedRun | None) -> dict[str, object]:
    if not run:
        return {"run": None, "again": 0}
    if not (outcome := run.outcome):
        return {"run": run, "outcome": None, "again": again_after(time.monotonic() - run.asked)}
    notes = line_notes(
        run.files,
        compile_log=outcome.compile_log,
        plain_words=outcome.plain_words,
        crashes=[outcome.result.message] if outcome.result.verdict is Verdict.RTE else [],
        breaches=outcome.breaches,
    )
    return {
        "run": run,
        "outcome": outcome,
        "printed": start_of(outcome.output, SHOWN_OUTPUT_BYTES).decode(errors="replace"),
        "is_cut": len(outcome.output) > SHOWN_OUTPUT_BYTES,
        "notes": notes,
        "again": 0,
    }
