"""Reading a list's submissions quickly. Those of one result and lateness share an `Outcome`."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from django.db.models import Q, QuerySet
from msgspec import Struct, structs

from grader.grading.attempts import Attempt, Origin
from grader.grading.choosing import adds_up, layout_of
from grader.grading.grades import terms_of
from grader.grading.policy import AttemptRule
from grader.model.messages import Message
from grader.model.results import Verdict
from grader.web.models import SubmissionRecord
from grader.web.scores.attempts import doubt_about
from grader.web.scores.rules import ListRules, counting_for
from grader.web.stored import groups_of

_RESULT = (
    "problem",
    "verdict",
    "score",
    "max_score",
    "groups",
    "failed_sample",
    "is_ruled",
    "waiting",
    "edition",
    "kept_for",
)


class Outcome(Struct, eq=False):
    attempt: Attempt  # It has no student, key or time.
    rank: tuple[float, bool, float]  # The best attempt has the highest.
    parts: list[tuple[object, float]]  # Each subtask in which it scores, with those points.


Sent = list[tuple[int, Outcome]]  # Submissions' keys and outcomes, in the order of receipt.


def outcomes_in(rules: ListRules) -> dict[str, dict[int, Sent]]:
    """Read what each student sent, by problem and account."""
    states, late = {each.name: each for each in rules.problems}, _late_shares(rules)
    sent = {name: defaultdict[int, Sent](list) for name in states}
    known: dict[tuple[object, ...], Outcome] = {}

    @cache
    def on_time(*result: object) -> Attempt:
        record = SubmissionRecord(**dict(zip(_RESULT, result, strict=True)))
        return _attempt(record, doubt_about(record, states[record.problem]))

    for row in sorted(_submissions(rules).values_list("pk", "account", *_RESULT)):
        result = (*row[2:], late[row[0]]) if row[0] in late else row[2:]
        if not (outcome := known.get(result)):
            outcome = known[result] = _outcome(on_time(*row[2:]), late.get(row[0]))
        sent[row[2]][row[1]].append((row[0], outcome))
    return {name: dict(each) for name, each in sent.items()}


def _submissions(rules: ListRules) -> QuerySet[SubmissionRecord]:
    return counting_for(rules).filter(problem__in=[each.name for each in rules.columns])


def _attempt(record: SubmissionRecord, doubt: Message) -> Attempt:
    return Attempt(
        student="",
        problem=record.problem,
        origin=Origin(path="", name=""),
        key="",
        language="",
        verdict=Verdict.JE if doubt else Verdict(record.verdict),
        score=0 if doubt else record.score,
        groups=() if doubt else groups_of(record),
        worker="",
        failed_sample=record.failed_sample and not doubt,
        doubt=doubt,
    )


def _outcome(on_time: Attempt, kept: float | None) -> Outcome:
    attempt = structs.replace(on_time, origin=structs.replace(on_time.origin, kept=kept))
    share, layout = 1 if kept is None else kept, hash(layout_of(attempt))
    parts = [((layout, g.name), g.score * share) for g in attempt.groups if g.score * share > 0]
    rank = attempt.score * share, attempt.verdict is not Verdict.CE, share
    # One that is no sum of its subtasks stops all mixing, so it must stay.
    return Outcome(attempt, rank, [*parts] if adds_up(attempt) else [("no sum", 1)])


def _late_shares(rules: ListRules) -> dict[int, float]:
    """Return the share that lateness leaves of each late submission, by its key."""
    policy, found = rules.policy, _submissions(rules)
    own = policy.exceptions.values()
    deadlines = [each for each in (policy.late.deadline, *(e.deadline for e in own)) if each]
    may_be_late = Q(kept_share__isnull=False)
    if any(each.days_late for each in own):
        may_be_late = Q()
    elif deadlines:
        may_be_late |= Q(received__gt=min(each.astimezone() for each in deadlines))
    terms = {
        key: terms_of(student, rules.exceptions_of(student), policy.late)
        for key, student in rules.students.items()
        if deadlines or policy.exceptions
    }
    shares = {}
    rows = found.filter(may_be_late).values_list("pk", "account", "received", "kept_share")
    for key, account, received, kept in rows:
        if kept is not None:
            shares[key] = kept
        elif account in terms:
            share = terms[account].share(Origin(path="", name="", time=received))
            if share.late:
                shares[key] = share.most
    return shares


def deciding(sent: Sent, rule: AttemptRule) -> Sent:
    """Keep the submissions that can decide a grade: the last or, by the other rules, the best,
    the first to reach the best points in each subtask, and any whose result is not known."""
    if rule is AttemptRule.LAST or len(sent) < 2:
        return sent[-1:]
    best, top, kept = 0, (-math.inf, False, 0.0), []
    firsts: dict[object, tuple[float, int]] = {}
    for at, (_, outcome) in enumerate(sent):
        if outcome.attempt.verdict is Verdict.JE:
            kept.append(at)
            continue
        if outcome.rank >= top:
            best, top = at, outcome.rank
        for part, points in outcome.parts:
            if part not in firsts or points > firsts[part][0]:
                firsts[part] = points, at
    if rule is AttemptRule.BEST_OF_EACH_SUBTASK and len(firsts) > 1:
        kept += [at for _, at in firsts.values()]
    return [sent[at] for at in sorted({best, *kept})] if kept else [sent[best]]


def attempts_like(outcomes: Sequence[Outcome]) -> list[Attempt]:
    """Make attempts with these outcomes, numbered from 1."""
    return [
        structs.replace(
            each.attempt,
            number=number,
            origin=structs.replace(each.attempt.origin, later_attempts=len(outcomes) - number),
        )
        for number, each in enumerate(outcomes, 1)
    ]
