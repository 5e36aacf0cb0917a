"""What applying a rejudge's preview would do to the ranking."""

from collections.abc import Sequence

from grader.web.models import Change, Contest, Rejudge
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import counting_in
from grader.web.scores.competitors import Status, officially_in
from grader.web.scores.standings import Standing, standings
from grader.web.stored import decoded_result, result_fields


def moves_in(
    contest: Contest, preview: Rejudge, problems: Sequence[ProblemState]
) -> list[tuple[Standing, Standing]]:
    """List each row that would change in rank, total or penalty: as it is, and as it would be."""
    competitors, submissions = officially_in(contest), [*counting_in(contest)]
    before = standings(contest, competitors, submissions, problems, None)
    judged = Change.objects.filter(rejudge=preview).exclude(verdict_after="")
    results = dict(judged.values_list("submission", "result_after"))
    for each in (each for each in submissions if each.pk in results and not each.is_ruled):
        for name, value in result_fields(decoded_result(results[each.pk]), each.edition).items():
            setattr(each, name, value)
    after = {
        row.account: row for row in standings(contest, competitors, submissions, problems, None)
    }

    def figures(row: Standing) -> tuple[int, float, int]:
        return row.rank * (row.competitor.status is Status.RANKED), row.total, row.penalty

    return [
        (row, after[row.account]) for row in before if figures(row) != figures(after[row.account])
    ]
