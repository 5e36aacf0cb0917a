"""Revealing a frozen scoreboard a step at a time, from the bottom."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct

from grader.web.models import Contest
from grader.web.problems.states import ProblemState
from grader.web.scores.competitors import Competitor
from grader.web.scores.standings import (
    Standing,
    Submissions,
    by_account,
    hiding,
    place_of,
    ranked,
    standing_of,
)


class RevealStep(Struct, frozen=True):
    rows: list[Standing]
    focus: int | None  # The place of the row that is being resolved. None at the start and the end.
    next_problem: int | None  # The cell of that row which the next step opens.
    is_last: bool


def reveal_at(
    step: int,
    contest: Contest,
    competitors: Iterable[Competitor],
    submissions: Submissions,
    problems: Sequence[ProblemState],
    frozen_since: datetime | None,
) -> RevealStep:
    """Work out the scoreboard after so many steps.

    A step opens the first frozen cell of the row in focus, or else moves the focus up. If that row
    rises, the one that falls into its place has the focus."""
    real, shown = by_account(submissions), dict(by_account(hiding(submissions, frozen_since)))
    opened: set[tuple[int, int]] = set()

    def row_of(competitor: Competitor) -> Standing:
        return standing_of(contest, competitor, shown.get(competitor.account.pk, []), problems)

    def frozen_cell(row: Standing) -> int | None:
        cells = enumerate(row.cells)
        return next((n for n, c in cells if c.pending and (row.account.pk, n) not in opened), None)

    rows = sorted(map(row_of, competitors), key=place_of)
    places, focus = {each.account.pk: place_of(each) for each in rows}, len(rows)
    for _ in range(step):
        if focus < 0:
            break
        if focus == len(rows) or (at := frozen_cell(rows[focus])) is None:
            focus -= 1
            continue
        key, name = rows[focus].account.pk, problems[at].name
        opened.add((key, at))
        pairs = zip(shown[key], real[key], strict=True)
        shown[key] = [true if true.problem == name else each for each, true in pairs]
        rows[focus] = row_of(rows[focus].competitor)
        places[key] = place_of(rows[focus])
        rows.sort(key=lambda each: places[each.account.pk])
    if not 0 <= focus < len(rows):
        return RevealStep(ranked(rows), None, None, focus < 0)
    return RevealStep(ranked(rows), focus, frozen_cell(rows[focus]), False)
