"""Who is stuck on which problem of a list, and on what."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from grader.feedback.mistakes import Mistake, Mistakes
from grader.feedback.verdict_names import VERDICT_NAMES
from grader.grading.gradebook import Column
from grader.grading.sheets.filling import some_of
from grader.model.messages import Message, msg
from grader.model.results import Result, Verdict
from grader.web.limits import STUCK_AFTER
from grader.web.models import Account, SubmissionRecord
from grader.web.scores.attempts import RULED
from grader.web.scores.rules import ListRules
from grader.web.scores.standings import is_full
from grader.web.scores.summaries import summaries_of
from grader.web.stored import result_in

_CODE = ("details__source", "details__uploaded", "details__files", "details__texts")


class Struggle(Struct, frozen=True):
    """A student who has tried a problem, and not solved it."""

    account: Account
    tries: int
    last: SubmissionRecord


class ProblemProgress(Struct, frozen=True):
    column: Column
    solved: int
    trying: dict[str, Struggle]  # By the student's key, those with the most tries first.
    not_started: list[Account]
    mistakes: list[Mistake]

    @property
    def stuck(self) -> list[Struggle]:
        return [each for each in self.trying.values() if each.tries >= STUCK_AFTER]


def progress_in(rules: ListRules, among: Collection[int] | None) -> list[ProblemProgress]:
    """Sum up each problem, for all the list's students or `among` some."""
    rows = {
        key: row
        for key, row in summaries_of(rules).items()
        if key not in rules.excused and (among is None or key in among)
    }
    found = []
    for at, column in enumerate(rules.columns):
        cells = {rules.accounts[key]: row.cells[at] for key, row in rows.items()}
        tried = {account: cell for account, cell in cells.items() if cell.tries}
        best = SubmissionRecord.objects.filter(pk__in=[cell.marked for cell in tried.values()])
        # A late solution has lost points, and is still a solution.
        full = {
            key
            for key, verdict, score in best.values_list("pk", "verdict", "score")
            if verdict == Verdict.AC and is_full(score, column.max_score)
        }
        unsolved = {
            account: cell
            for account, cell in tried.items()
            if cell.marked not in full
            and not is_full(cell.grade.tests_points or 0, column.max_score)
        }
        last = SubmissionRecord.objects.select_related("details").defer(*_CODE)
        records = last.in_bulk([cell.last for cell in unsolved.values()])
        struggles = [Struggle(a, cell.tries, records[cell.last]) for a, cell in unsolved.items()]
        struggles.sort(key=lambda each: -each.tries)
        found.append(
            ProblemProgress(
                column,
                len(tried) - len(unsolved),
                {each.account.username: each for each in struggles},
                [account for account in cells if account not in tried],
                _mistakes(struggles),
            )
        )
    return found


def _mistakes(struggles: Sequence[Struggle]) -> list[Mistake]:
    """Group the last submissions by their explanations or, failing that, by how they fail."""
    explained, others = Mistakes(), dict[object, Mistake]()
    for each in struggles:
        result, key = result_in(each.last.details), each.account.username
        if each.last.is_ruled:
            others.setdefault("ruled", Mistake(RULED, [])).students.append(key)
            continue
        if not result or result.verdict is Verdict.JE:
            continue
        if result.explanation and result.explanation.advice:
            explained.note(key, result.explanation)
            continue
        kind, label = _kind_of(result, each.last.failure)
        mistake = others.setdefault(kind, Mistake(label, []))
        mistake.students.append(key)
        if result.explanation and not mistake.example:
            mistake.example = result.explanation.counterexample
    found = [*explained.commonest_first(), *others.values()]
    return sorted(found, key=lambda each: -len(each.students))


def _kind_of(result: Result, failure: str) -> tuple[object, Message]:
    if result.plain_words:
        return _shape(result.plain_words), result.plain_words
    if result.breaches:
        return _shape(result.breaches[0].message), result.breaches[0].message
    failed = [t.title or t.name for t in result.tests if t.verdict is not Verdict.AC]
    if not failed:
        return result.verdict, VERDICT_NAMES[result.verdict]
    verdict, names = VERDICT_NAMES[result.verdict], some_of(failed)
    return failure or (*failed,), msg("{verdict} on: {names}", verdict=verdict, names=names)


def _shape(message: Message) -> tuple[object, ...]:
    """Return a message's wording, without the names and numbers in it."""
    inner = (each for each in message.arguments.values() if isinstance(each, Message))
    return message.template, *map(_shape, inner)
