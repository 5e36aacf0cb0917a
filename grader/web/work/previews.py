"""Judging for the previews of rejudges, with the places that the queue leaves free."""

import threading
from concurrent.futures import Future

from django.db.models import QuerySet

from grader.app.serving.judges import CoreClaim, ServerJudges
from grader.app.serving.loading import LoadedProblem
from grader.model.results import Judgement
from grader.web.models import Change, RejudgeState
from grader.web.prepared import prepared
from grader.web.site import Site
from grader.web.stored import program_in, store_preview

_DUE_IN_S = 600  # Later than any submission in the queue.


def _waiting() -> QuerySet[Change]:
    return Change.objects.filter(rejudge__state=RejudgeState.PREVIEW, verdict_after="")


@prepared
def _problems_waiting() -> QuerySet[Change, str]:
    return _waiting().values_list("submission__problem", flat=True).distinct()


class PreviewDispatcher:
    def __init__(self, judges: ServerJudges, site: Site, stopping: threading.Event) -> None:
        self._judges, self._site, self._stopping = judges, site, stopping
        self._running: dict[int, tuple[LoadedProblem, Future[Judgement]]] = {}  # By `Change`.

    def step(self, room: int) -> None:
        """Store what is done, and start as many as bring those running up to `room`. Raises
        JudgeError if the cluster is lost; what it had is then started again."""
        for key, (loaded, future) in list(self._running.items()):
            if future.done() and not self._stopping.is_set():
                del self._running[key]
                if loaded.is_current(for_judging=True):
                    result = future.result().result
                    with self._site.changes.writing():
                        store_preview(key, result, loaded.snapshot.content_key)
        if (room := room - len(self._running)) > 0:
            self._start(room)

    def _start(self, room: int) -> None:
        registry = self._site.registry
        if not (ready := [name for name in _problems_waiting() if registry.get(name).ready]):
            return
        found = _waiting().filter(submission__problem__in=ready).exclude(pk__in=self._running)
        for change in found.select_related("submission__details").order_by("pk")[:room]:
            if loaded := registry.get(change.submission.problem).loaded:
                claim = CoreClaim(_DUE_IN_S)
                future = self._judges.submit(loaded, program_in(change.submission), claim)
                future.add_done_callback(lambda _: self._site.changes.changed())
                self._running[change.pk] = loaded, future
