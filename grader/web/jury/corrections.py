"""The kinds of correction that a jury can make. Each is a value that can be read and written, so
that one log records and undoes them all."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from django.db.models import F

from grader.feedback.verdict_names import VERDICT_NAMES
from grader.model.messages import Message, msg
from grader.model.results import UNBOUNDED, Verdict
from grader.web.errors import HttpError
from grader.web.models import (
    Account,
    Change,
    Contest,
    Details,
    JuryAct,
    Participation,
    Rejudge,
    RejudgeState,
    SubmissionRecord,
)
from grader.web.stored import decoded_result, replace_result, set_ruling


class JuryCorrection(ABC):
    kind: ClassVar[str]

    @abstractmethod
    def read(self, contest: Contest, target: str) -> Any:
        """Return the target's present value, as JSON holds it."""

    @abstractmethod
    def write(self, contest: Contest, target: str, value: Any) -> None:
        """Set it, in the caller's transaction. Raises HttpError if that cannot be done."""

    @abstractmethod
    def describe(self, act: JuryAct) -> Message: ...


class Voiding(JuryCorrection):
    kind = "void"

    def read(self, contest: Contest, target: str) -> bool:
        return SubmissionRecord.objects.filter(pk=int(target), is_void=True).exists()

    def write(self, contest: Contest, target: str, value: bool) -> None:
        SubmissionRecord.objects.filter(pk=int(target)).update(is_void=value)

    def describe(self, act: JuryAct) -> Message:
        if act.after:
            return msg("Voided submission {name}", name=act.subject)
        return msg("Let submission {name} count again", name=act.subject)


class VerdictRuling(JuryCorrection):
    """Its value is a verdict, a score and any maximum, or None for the judge's own."""

    kind = "verdict"

    def read(self, contest: Contest, target: str) -> list[Any] | None:
        found = SubmissionRecord.objects.filter(pk=int(target), is_ruled=True).first()
        if not found:
            return None
        return [
            found.verdict,
            found.score,
            None if found.max_score == UNBOUNDED else found.max_score,
        ]

    def write(self, contest: Contest, target: str, value: list[Any] | None) -> None:
        most = UNBOUNDED if not value or value[2] is None else value[2]
        set_ruling(int(target), (Verdict(value[0]), value[1], most) if value else None)

    def describe(self, act: JuryAct) -> Message:
        if not act.after:
            return msg("Gave submission {name} the judge's verdict again", name=act.subject)
        return msg(
            "Set submission {name} to {verdict}, with {points} points",
            name=act.subject,
            verdict=VERDICT_NAMES[Verdict(act.after[0])],
            points=float(act.after[1]),
        )


class _ParticipationFlag(JuryCorrection):
    field: ClassVar[str]

    def read(self, contest: Contest, target: str) -> bool:
        own = Participation.objects.filter(contest=contest, account=int(target))
        return own.filter(**{self.field: True}).exists()

    def write(self, contest: Contest, target: str, value: bool) -> None:
        if not Account.objects.filter(pk=int(target)).exists():
            raise gone()
        Participation.objects.update_or_create(
            {self.field: value}, contest=contest, account_id=int(target)
        )


class Disqualifying(_ParticipationFlag):
    kind, field = "disqualify", "is_disqualified"

    def describe(self, act: JuryAct) -> Message:
        if act.after:
            return msg("Disqualified {name}", name=act.subject)
        return msg("Reinstated {name}", name=act.subject)


class MakingAGuest(_ParticipationFlag):
    kind, field = "guest", "is_guest"

    def describe(self, act: JuryAct) -> Message:
        if act.after:
            return msg("Made {name} a guest", name=act.subject)
        return msg("Let {name} be ranked", name=act.subject)


class Withdrawing(JuryCorrection):
    kind = "withdraw"

    def read(self, contest: Contest, target: str) -> bool:
        return target in Contest.objects.get(pk=contest.pk).withdrawn

    def write(self, contest: Contest, target: str, value: bool) -> None:
        contest.refresh_from_db(fields=["problems", "withdrawn"])
        contest.withdrawn = [
            *(each for each in contest.withdrawn if each != target),
            *[target] * value,
        ]
        if not contest.scored_problems:
            raise HttpError(409, msg("The last problem cannot be withdrawn."))
        contest.save(update_fields=["withdrawn"])

    def describe(self, act: JuryAct) -> Message:
        if act.after:
            return msg("Withdrew problem {name}", name=act.subject)
        return msg("Brought problem {name} back", name=act.subject)


class Rejudging(JuryCorrection):
    """Its value is whether the rejudge's results are in force."""

    kind = "rejudge"

    def read(self, contest: Contest, target: str) -> bool:
        return Rejudge.objects.filter(pk=int(target), state=RejudgeState.APPLIED).exists()

    def write(self, contest: Contest, target: str, value: bool) -> None:
        changes = Change.objects.filter(rejudge=int(target)).select_related("submission")
        if value:
            for each in changes:
                self._apply(each)
        else:
            self._refuse_if_overtaken(contest, target)
            for each in changes:
                self._restore(each)
        state = RejudgeState.APPLIED if value else RejudgeState.UNDONE
        Rejudge.objects.filter(pk=int(target)).update(state=state)

    def _apply(self, change: Change) -> None:
        submission = change.submission
        change.result_before = Details.objects.only("result").get(pk=submission.pk).result
        change.edition_before, change.kept_before = submission.edition, submission.kept_for
        replace_result(submission.pk, decoded_result(change.result_after), change.edition_after)
        change.result_after = b""
        change.save()

    def _restore(self, change: Change) -> None:
        """Put the earlier result back. The jury has chosen it, so the problem's change does not
        outdate it, unless its maximum score has changed too."""
        now, before = change.submission, decoded_result(change.result_before)
        most = decoded_result(Details.objects.only("result").get(pk=now.pk).result).max_score
        replace_result(now.pk, before, change.edition_before)
        is_kept = change.verdict_after and before.max_score == most
        # Undoing a later rejudge has left `kept_for` as the newest edition.
        kept_for = (now.kept_for or now.edition) if is_kept else change.kept_before
        SubmissionRecord.objects.filter(pk=now.pk).update(kept_for=kept_for)
        unjudged = Change.objects.filter(pk=change.pk, verdict_after="")
        unjudged.update(verdict_after=F("verdict_before"), score_after=F("score_before"))

    def _refuse_if_overtaken(self, contest: Contest, target: str) -> None:
        acts = JuryAct.objects.filter(contest=contest, kind=self.kind, undone=None)
        later = acts.filter(pk__gt=acts.get(target=target).pk).values_list("target", flat=True)
        own = Change.objects.filter(rejudge=int(target)).values("submission")
        if Change.objects.filter(rejudge__in=[*map(int, later)], submission__in=own).exists():
            raise overtaken()

    def describe(self, act: JuryAct) -> Message:
        return msg("Rejudged submissions: {count}", count=act.subject)


def gone() -> HttpError:
    return HttpError(409, msg("What that act was about no longer exists."))


def overtaken() -> HttpError:
    return HttpError(409, msg("The jury has changed that again since. Undo the later act first."))


VOID, VERDICT, DISQUALIFY = Voiding(), VerdictRuling(), Disqualifying()
GUEST, WITHDRAW, REJUDGE = MakingAGuest(), Withdrawing(), Rejudging()
CORRECTIONS: dict[str, JuryCorrection] = {
    each.kind: each for each in (VOID, VERDICT, DISQUALIFY, GUEST, WITHDRAW, REJUDGE)
}


def reasons_for(contest: Contest, correction: JuryCorrection) -> dict[str, str]:
    """Return the reason of the last act in force, by its target."""
    acts = JuryAct.objects.filter(contest=contest, kind=correction.kind, undone=None)
    return dict(acts.order_by("pk").values_list("target", "reason"))
