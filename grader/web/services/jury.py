"""Making and undoing the jury's corrections, and its other decisions."""

from typing import Any

from grader.web.access import ContestAccess
from grader.web.errors import not_found
from grader.web.jury.corrections import CORRECTIONS, JuryCorrection, gone, overtaken
from grader.web.models import Account, Balloon, Contest, JuryAct
from grader.web.site import Site


def correct(
    access: ContestAccess,
    correction: JuryCorrection,
    target: object,
    subject: object,
    value: Any,
    reason: str = "",
) -> None:
    """Make and log a correction, in the caller's transaction, unless it changes nothing."""
    if (before := correction.read(access.contest, str(target))) != value:
        correction.write(access.contest, str(target), value)
        log_act(access, correction, target, subject, (before, value), reason)


def log_act(
    access: ContestAccess,
    correction: JuryCorrection,
    target: object,
    subject: object,
    values: tuple[Any, Any],
    reason: str = "",
) -> None:
    JuryAct.objects.create(
        contest=access.contest,
        kind=correction.kind,
        target=str(target),
        subject=str(subject),
        before=values[0],
        after=values[1],
        reason=reason,
        author=str(access.account),
        made=access.now,
    )


def undo(site: Site, access: ContestAccess, number: int) -> None:
    with site.changes.writing():
        if not (act := JuryAct.objects.filter(contest=access.contest, pk=number).first()):
            raise not_found()
        if act.undone:
            return
        same = JuryAct.objects.filter(contest=access.contest, kind=act.kind, target=act.target)
        if same.filter(pk__gt=act.pk, undone=None).exists():
            raise overtaken()
        correction = CORRECTIONS[act.kind]
        if correction.read(access.contest, act.target) != act.after:
            raise gone()
        correction.write(access.contest, act.target, act.before)
        act.undone, act.undone_by = access.now, str(access.account)
        act.save(update_fields=["undone", "undone_by"])


def set_delivered(
    site: Site, access: ContestAccess, account: Account, problem: str, is_delivered: bool
) -> None:
    whose = {"contest": access.contest, "account": account, "problem": problem}
    with site.changes.writing():
        if is_delivered:
            Balloon.objects.get_or_create({"delivered": access.now}, **whose)
        else:
            Balloon.objects.filter(**whose).delete()


def save_settings(contest: Contest, settings: dict[str, Any]) -> None:
    """Change some of a contest's fields, in the transaction in which their form was checked."""
    Contest.objects.filter(pk=contest.pk).update(**settings)
