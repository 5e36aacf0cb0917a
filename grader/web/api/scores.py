"""Scoreboards and grades."""

from grader.grading.finishing import max_total
from grader.model.messages import msg
from grader.remote.schema import ApiGrade, ApiPage, ApiScoreCell, ApiScoreRow, ApiTermGrade
from grader.web.api.calls import ApiCall, account_of, require_staff
from grader.web.errors import HttpError, not_found
from grader.web.labels import labels_of
from grader.web.models import ContestKind
from grader.web.namesakes import Namesakes
from grader.web.problems.states import scored_states_of
from grader.web.scores.afterwards import replayed
from grader.web.scores.attempts import counting_in
from grader.web.scores.competitors import Status, officially_in, virtual_competitor
from grader.web.scores.standings import Standing, standings
from grader.web.scores.summaries import summaries_of
from grader.web.scores.terms import grade_on_list, term_of
from grader.web.services.grades import PAGE_WAIT_S
from grader.web.views.marking import list_rules


def get_scoreboard(call: ApiCall, contest: int) -> ApiPage[ApiScoreRow]:
    """Give the scoreboard as its page shows it to you, with any freeze."""
    if not (access := call.access(contest)).sees_scoreboard:
        raise not_found()
    own, hidden_from = access.contest, access.results_hidden_from
    problems, is_icpc = scored_states_of(own, call.site.registry), own.kind == ContestKind.ICPC
    if virtual := virtual_competitor(access):
        rows, _ = replayed(own, virtual, problems, call.now, hidden_from)
    else:
        rows = standings(own, officially_in(own), counting_in(own), problems, hidden_from)
    labels, name_of = labels_of(own), Namesakes(own.course).public_label

    def shown(row: Standing) -> ApiScoreRow:
        cells = [
            ApiScoreCell(
                letter=labels[problem.name].letter,
                tries=cell.tries,
                pending=cell.pending,
                is_solved=cell.solved,
                is_first=cell.is_first,
                minute=cell.minute if is_icpc and cell.solved else None,
                points=None if is_icpc else cell.points,
            )
            for problem, cell in zip(problems, row.cells, strict=True)
        ]
        return ApiScoreRow(
            rank=row.rank if row.competitor.status is Status.RANKED else None,
            account_id=row.account.pk,
            name=name_of(row.account),
            institution=row.competitor.institution,
            status=row.competitor.status.value,
            total=row.total,
            penalty=row.penalty,
            cells=cells,
        )

    return call.page_of(rows, shown)


def list_grades(call: ApiCall, contest: int) -> ApiPage[ApiGrade]:
    """List the students' grades on a list. A student gets their own, once it is released."""
    access = call.access(contest)
    if not access.is_staff and not access.sees_own_marks:
        raise HttpError(403, msg("The marks have not been released yet."))
    rules = list_rules(call, access, None if access.is_staff else call.account.pk)
    rows = summaries_of(rules)

    def shown(key: int) -> ApiGrade:
        grade = grade_on_list(rules, key, rows[key], call.now)
        cells = zip(rules.columns, rows[key].cells, strict=True)
        has_none = grade.is_excused or (grade.is_open and grade.points is None)
        return ApiGrade(
            account=account_of(rules.accounts[key]),
            total=grade.points,
            max_total=max_total(rules.columns, rules.policy),
            why=str(grade.why) if access.is_staff else "",
            is_late=grade.is_late,
            is_missing=grade.is_missing,
            is_excused=grade.is_excused,
            problems={c.name: None if has_none else cell.grade.points for c, cell in cells},
        )

    return call.page_of([*rows], shown)


def list_term_grades(call: ApiCall, course: int) -> ApiPage[ApiTermGrade]:
    """List the students' grades for the term. It is for the staff."""
    require_staff(access := call.course(course))
    term = term_of(access.course, call.site.registry, call.now, PAGE_WAIT_S)

    def shown(at: int) -> ApiTermGrade:
        row = term.book.rows[at]
        grades = zip(term.contests, row.grades, strict=True)
        return ApiTermGrade(
            account=account_of(term.accounts[at]),
            total=row.total,
            max_total=access.course.scale,
            lists={str(each.pk): grade.points for each, grade in grades if grade},
        )

    return call.page_of(range(len(term.accounts)), shown)
