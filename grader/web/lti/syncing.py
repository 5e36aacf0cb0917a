"""The background work that keeps each LMS's grades equal to ours."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from django.db.models import Max
from django.utils import timezone
from msgspec import Struct, field

from grader.web.lti.extra import what_is_missing
from grader.web.lti.grades import grades_for_lms
from grader.web.lti.outbox import graded_links, queue_changes, why_closed
from grader.web.models import LtiLink, LtiScore, SubmissionRecord
from grader.web.site import Site

if TYPE_CHECKING:
    from grader.web.lti.sending import ScoreSender

_BETWEEN_ROUNDS_S = 0.5
_SWEEP_S = 60
_REST, _SWEEP_REST = 10, 50  # times as long as the work took, to leave the processor to pages


class _ListWatch(Struct):
    """When to compare one list's grades. The times are of `time.monotonic`."""

    accounts: set[int] = field(default_factory=set)  # Whose grades may have changed.
    is_changed: bool = True  # Anybody's may have.
    next_whole: float = 0  # No sooner, even if it is changed.
    next_sweep: float = 0
    open_links: list[int] = field(default_factory=list)  # Those whose outbox may be sent.


class GradeSync:
    """A submission has its student's grade compared, and an act of the staff has its course's. A
    sweep finds the rest, such as a deadline that passes or a problem edited on disk."""

    def __init__(self, site: Site, stopping: threading.Event) -> None:
        self._site, self._stopping = site, stopping
        self._watches = defaultdict[int, _ListWatch](_ListWatch)
        self._last_submission: int | None = None
        self._is_installed = not what_is_missing()

    def step(self) -> None:
        while self._is_installed and not self._stopping.is_set() and self._round():
            pass
        self._stopping.wait(_BETWEEN_ROUNDS_S)

    def _round(self) -> bool:
        """Compare what may have changed, and send some. Return whether more may be due."""
        # In this order, so that no change is cleared before the links that it made are read.
        self._note_changes()
        by_list = defaultdict[int, list[LtiLink]](list)
        for link in graded_links():
            by_list[link.contest_id or 0].append(link)
        for key in self._watches.keys() - by_list.keys():
            del self._watches[key]
        for key, links in by_list.items():
            self._compare(self._watches[key], links, len(by_list))
        # A grade that was queued before a change may be one that students must no longer see.
        current = [
            key for each in self._watches.values() if not each.is_changed for key in each.open_links
        ]
        due = LtiScore.objects.filter(due__lte=timezone.now(), link__in=current)
        return due.exists() and self._sender.send_some(current)

    @cached_property
    def _sender(self) -> "ScoreSender":
        from grader.web.lti.sending import ScoreSender

        return ScoreSender(self._site)

    def _note_changes(self) -> None:
        if courses := self._site.lti.take_changes():
            changed = LtiLink.objects.filter(context__course__in=courses, contest__isnull=False)
            for key in changed.values_list("contest", flat=True):
                self._watches[key].is_changed = True
        if self._last_submission is None:
            self._last_submission = SubmissionRecord.objects.aggregate(last=Max("pk"))["last"] or 0
        new = SubmissionRecord.objects.filter(pk__gt=self._last_submission).order_by("pk")
        for key, contest, account, trial in new.values_list("pk", "contest", "account", "trial"):
            self._last_submission = key
            if not trial and contest in self._watches:
                self._watches[contest].accounts.add(account)

    def _compare(self, watch: _ListWatch, links: Sequence[LtiLink], lists: int) -> None:
        start, now, contest = time.monotonic(), timezone.now(), links[0].contest
        assert contest
        is_whole = start >= (watch.next_whole if watch.is_changed else watch.next_sweep)
        if not is_whole and (watch.is_changed or not watch.accounts):
            return
        only = None if is_whole else watch.accounts
        grades = grades_for_lms(self._site, contest, now, only)
        links = [] if grades.pause else [each for each in links if not why_closed(each)]
        for link in links:
            queue_changes(self._site, link, grades, now, only)
        watch.open_links, watch.is_changed = [each.pk for each in links], grades.is_being_read
        watch.accounts = {key for key, each in grades.by_account.items() if each.is_passing}
        took = (end := time.monotonic()) - start
        if is_whole:
            watch.next_whole = end + _REST * took
            watch.next_sweep = end + max(_SWEEP_S, _SWEEP_REST * took * lists)
