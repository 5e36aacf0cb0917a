"""Who may see what, and when. Views get contests and submissions only through here."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec import Struct

from grader.model.results import Verdict
from grader.web.contest_times import (
    freeze_of,
    is_virtual,
    last_end_of,
    length_of,
    planned_freeze_of,
)
from grader.web.course_access import CourseAccess, courses_of, students_in
from grader.web.errors import not_found
from grader.web.models import (
    Account,
    Contest,
    ContestKind,
    Course,
    ExtraTime,
    Group,
    Mode,
    Participation,
    ReviewRecord,
    Role,
    SubmissionRecord,
    TotalOverride,
)
from grader.web.prepared import prepared


class Phase(StrEnum):
    BEFORE = "before"
    OPEN = "open"
    LATE = "late"
    ENDED = "ended"


class ContestAccess(Struct, frozen=True):
    """What an account may do in a contest, at one moment."""

    account: Account
    contest: Contest
    role: Role
    now: datetime
    extra_time: timedelta = timedelta()
    extra_attempts: int = 0
    participation: Participation | None = None

    @property
    def course_access(self) -> CourseAccess:
        return CourseAccess(self.account, self.contest.course, self.role, self.now)

    @property
    def is_staff(self) -> bool:
        """Whether it sees everybody's work, and the secret tests. In a preview nobody does."""
        return self.role >= Role.ASSISTANT and self.contest.kind != ContestKind.PREVIEW

    @property
    def is_teacher(self) -> bool:
        return self.is_staff and self.role is Role.TEACHER

    @property
    def is_virtual(self) -> bool:
        part = self.participation
        return bool(part and is_virtual(self.contest, part, self.extra_time))

    @property
    def started(self) -> datetime | None:
        """When it started its own clock, in a window or virtually."""
        part, contest = self.participation, self.contest
        if not part or not part.started or self.is_staff:
            return None
        is_window = contest.window_minutes and not part.is_virtual and part.started >= contest.start
        return part.started if is_window or self.is_virtual else None

    @property
    def end(self) -> datetime | None:
        """Its own deadline."""
        contest, started = self.contest, self.started
        if not contest.end:
            return None
        length = length_of(contest)
        if started and self.is_virtual:
            return started + length
        return min(started + length if started else contest.end, contest.end) + self.extra_time

    @property
    def late_end(self) -> datetime | None:
        """The end of its own late period, if the contest has one."""
        return self.contest.late_end and self.contest.late_end + self.extra_time

    @property
    def may_start(self) -> bool:
        """Whether it has yet to open its own window, and can."""
        is_waiting = self.contest.window_minutes and not self.started and not self.is_staff
        return bool(is_waiting and self.end and self.contest.start <= self.now < self.end)

    @property
    def is_over(self) -> bool:
        """Whether everybody's official time has ended."""
        if not self.contest.end or self.now < self.contest.end:
            return False
        return self.now >= (last_end_of(self.contest) or self.now)

    @property
    def may_go_virtual(self) -> bool:
        """Whether it can play the contest now, which takes never having submitted to it."""
        if self.is_staff or self.is_virtual or not self.contest.allows_virtual or not self.is_over:
            return False
        own = SubmissionRecord.objects.filter(contest=self.contest, account=self.account)
        return self.contest.is_timed and not own.exists()

    @property
    def mode(self) -> Mode:
        """How a submission that it made now would take part."""
        if self.is_staff or self.phase is not Phase.ENDED:
            return Mode.VIRTUAL if self.is_virtual and not self.is_staff else Mode.OFFICIAL
        return Mode.UPSOLVING

    @property
    def phase(self) -> Phase:
        if self.now < self.contest.start or self.may_start:
            return Phase.BEFORE
        if not self.end or self.now < self.end:
            return Phase.OPEN
        return Phase.LATE if self.late_end and self.now < self.late_end else Phase.ENDED

    @property
    def problems(self) -> list[str]:
        """The workspace's problems that it may see. Before the start, a student sees not even
        their names."""
        hidden = self.phase is Phase.BEFORE and not self.is_staff
        return [] if hidden or self.contest.kind == ContestKind.IMPORTED else self.contest.problems

    @property
    def may_submit(self) -> bool:
        if self.is_staff or self.phase in (Phase.OPEN, Phase.LATE):
            return True
        return self.contest.allows_upsolving and self.is_over

    @property
    def may_ask(self) -> bool:
        is_running = self.phase is Phase.OPEN and not self.is_virtual
        return self.contest.is_timed and is_running and not self.is_staff

    def attempts_left(self, problem: str) -> int | None:
        """Count the submissions that it may still make, or give None if there is no limit. A try on
        the samples, a compile error, a judge error and a void run use none up."""
        if self.is_staff or not self.contest.most_attempts or self.mode is Mode.UPSOLVING:
            return None
        own = SubmissionRecord.objects.filter(
            contest=self.contest, account=self.account, problem=problem, trial=False
        ).filter(mode=self.mode, is_void=False)
        used = own.exclude(verdict__in=(Verdict.CE.value, Verdict.JE.value), waiting=None).count()
        return max(0, self.contest.most_attempts + self.extra_attempts - used)

    @property
    def sees_scoreboard(self) -> bool:
        shown = self.contest.shows_scoreboard and self.phase is not Phase.BEFORE
        return (self.is_staff or shown) and self.contest.kind != ContestKind.IMPORTED

    @property
    def sees_own_marks(self) -> bool:
        return self.contest.marks_released and self.phase is not Phase.BEFORE

    @property
    def sees_explanations(self) -> bool:
        return self.is_staff or (self.contest.explains and self.mode is not Mode.VIRTUAL)

    @property
    def sees_editorials(self) -> bool:
        """Even once the jury opens them, nobody reads them while any official time runs."""
        is_done = not self.contest.end or (self.is_over and self.phase is Phase.ENDED)
        return self.is_staff or (self.contest.shows_editorials and is_done)

    @property
    def results_hidden_from(self) -> datetime | None:
        """When the scoreboard stops showing results to it. A student always sees the results of
        their own submissions. One whose extra time is still running sees the freeze even after it
        is lifted."""
        if self.is_staff:
            return None
        end = self.contest.end
        in_extra_time = end and end <= self.now < end + self.extra_time
        return planned_freeze_of(self.contest) if in_extra_time else freeze_of(self.contest)


def public_contest(number: int) -> Contest:
    found = Contest.objects.filter(pk=number, is_public=True, is_hidden=False)
    if not (contest := found.select_related("course").first()):
        raise not_found()
    return contest


def lists_in(course: Course) -> QuerySet[Contest]:
    """Select a course's lists and contests, the oldest first."""
    found = Contest.objects.filter(course=course).exclude(kind=ContestKind.PREVIEW)
    return found.select_related("course", "group").order_by("start", "pk")


def accesses_in(member: CourseAccess) -> list[ContestAccess]:
    """List the lists and contests that a course's member may see, the newest first."""
    return _accesses(member, lists_in(member.course).reverse())


def access_to(number: int, account: Account, now: datetime) -> ContestAccess:
    for contest in _contest_numbered(number):
        for member in courses_of(account, now):
            may_open = member.is_teacher or contest.kind != ContestKind.PREVIEW
            if member.course.pk == contest.course_id and may_open:
                for access in _accesses(member, [contest]):
                    return access
    raise not_found()


@prepared
def _contest_numbered(number: int) -> QuerySet[Contest]:
    return Contest.objects.filter(pk=number).select_related("course", "group")


@prepared
def _classes_of(account: int) -> QuerySet[Group, int]:
    return Group.objects.filter(members=account).values_list("pk", flat=True)


@prepared
def _extensions_of(account: int) -> QuerySet[ExtraTime]:
    return ExtraTime.objects.filter(account=account)


@prepared
def _participations_of(account: int) -> QuerySet[Participation]:
    return Participation.objects.filter(account=account)


def _accesses(member: CourseAccess, contests: Iterable[Contest]) -> list[ContestAccess]:
    account = member.account
    if not member.is_staff:
        shown = [each for each in contests if not each.is_hidden]
        own = _classes_of(account.pk) if any(each.group_id for each in shown) else []
        contests = [each for each in shown if each.group_id is None or each.group_id in own]
    extensions = {each.contest_id: each for each in _extensions_of(account.pk)}
    parts = {each.contest_id: each for each in _participations_of(account.pk)}
    accesses = []
    for each in contests:
        given = extensions.get(each.pk) or ExtraTime(minutes=0)
        extra = timedelta(minutes=given.minutes)
        accesses.append(
            ContestAccess(
                account, each, member.role, member.now, extra, given.attempts, parts.get(each.pk)
            )
        )
    return accesses


def submissions_for(access: ContestAccess) -> QuerySet[SubmissionRecord]:
    return _submissions(access.contest.pk, access.account.pk, _limited_to(access))


def submission_for(access: ContestAccess, number: int) -> SubmissionRecord:
    contest, account = access.contest.pk, access.account.pk
    for found in _submission_numbered(contest, account, number, problems=_limited_to(access)):
        return found
    raise not_found()


def _limited_to(access: ContestAccess) -> tuple[str, ...] | None:
    """Return the problems on which it sees its own submissions, or None if it sees all."""
    if access.contest.kind == ContestKind.IMPORTED:  # The marking pages show them.
        return ()
    return None if access.is_staff else tuple(access.problems)


def _submissions(
    contest: int, account: int, problems: Sequence[str] | None
) -> QuerySet[SubmissionRecord]:
    found = SubmissionRecord.objects.filter(contest=contest)
    return found if problems is None else found.filter(account=account, problem__in=problems)


@prepared
def _submission_numbered(
    contest: int, account: int, number: int, *, problems: tuple[str, ...] | None
) -> QuerySet[SubmissionRecord]:
    found = _submissions(contest, account, problems).filter(pk=number)
    return found.select_related("details", "account")


def students_of(contest: Contest) -> QuerySet[Account]:
    """Select the course's students who may take part, and those who did."""
    may = Q(is_active=True)
    if contest.group_id:
        may &= Q(pk__in=Account.objects.filter(groups=contest.group_id))
    return students_in(contest.course_id).filter(may | took_part(contest=contest))


def took_part(**lists: object) -> Q:
    """Match the accounts that submitted to these lists, or were given points on them by hand.
    `lists` is a lookup on `contest`."""
    whose = {"account": OuterRef("pk"), **lists}
    return Q(
        Exists(SubmissionRecord.objects.filter(**whose, trial=False))
        | Exists(ReviewRecord.objects.filter(**whose).exclude(points=None, adjustment=0))
        | Exists(TotalOverride.objects.filter(**whose).exclude(share=None))
    )
