"""Questions to the jury, and its answers."""

from django.http import HttpResponse

from grader.web.access import ContestAccess
from grader.web.errors import HttpError, not_found
from grader.web.forms.base import bound
from grader.web.forms.jury import AnswerForm, QuestionForm
from grader.web.jury.questions import clarifications_for, waiting_for
from grader.web.request_context import RequestContext, go_to
from grader.web.services import participating as service


def listing(context: RequestContext, access: ContestAccess) -> HttpResponse:
    titles, status = context.titles(access), 0
    if (form := bound(QuestionForm, context.request, titles=titles)).is_valid():
        problem, text = form.cleaned_data["problem"], form.cleaned_data["text"]
        try:
            service.ask(
                context.site, access, form.receipt(context.account.pk, problem, text), problem, text
            )
            return go_to("clarifications", access.contest.pk)
        except HttpError as error:
            form.refuse(error.message)
            status = error.status
    shown = [*clarifications_for(access).select_related("account")]
    waiting = {*waiting_for(access)}
    shown.sort(key=lambda each: each.answered or each.asked, reverse=True)
    if access.is_staff:  # The longest wait comes first.
        shown.sort(key=lambda each: (bool(each.answered), 0 if each.answered else each.pk))
    service.note_read(context.site, access, shown)
    return context.contest_page(
        context.access(access.contest.pk),
        "jury/questions_part.html" if context.wants_part else "jury/questions.html",
        status or form.status,
        form=form,
        titles=titles,
        questions=shown,
        new=waiting,
        again=context.news_again(access),
    )


def answer(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    with context.transaction():
        if not (question := clarifications_for(access).filter(pk=number).first()):
            raise not_found()
        if (form := bound(AnswerForm, context.request, question=question)).is_valid():
            values = form.cleaned_data
            service.answer(access, question, values["text"], is_public=values["is_public"])
            return go_to("clarifications", access.contest.pk)
    return context.contest_page(
        access,
        "jury/answer.html",
        form.status,
        form=form,
        question=question,
        titles=context.titles(access),
    )
