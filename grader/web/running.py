"""Starting the server's threads, and stopping them in order."""

import gc
import logging
import os
import secrets
import socket
import ssl
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Q
from django.utils import timezone

from grader.app.serving.admission import installed
from grader.app.serving.judges import ServerJudges
from grader.app.session import Session
from grader.model.messages import Message, msg
from grader.model.progress import OnlyWarnings
from grader.web.address import ServerAddress, link_for_others
from grader.web.announcing import announce
from grader.web.changes import ChangeNotifier
from grader.web.lti.syncing import GradeSync
from grader.web.models import Contest
from grader.web.pages import assets, environments
from grader.web.problems.registry import ProblemRegistry
from grader.web.server import make_server
from grader.web.services.rejudging import retry_judge_errors
from grader.web.site import Site
from grader.web.work.explaining import explain_next
from grader.web.work.judging import Dispatcher
from grader.web.work.loop import looping

_FOR_PROBLEMS_S = 3
_FOR_THE_LAST_RESULT_S = 5
# A page gives the interpreter up at each query, and waits this long for a busy thread each time.
_SWITCH_S = 0.0005


def run(
    session: Session,
    listener: socket.socket,
    address: ServerAddress,
    tls: ssl.SSLContext | None,
    cluster: str | None,
    keys: Path | None,
    tell: Callable[[Message], None],
) -> None:
    sys.setswitchinterval(_SWITCH_S)
    if not os.environ.get("GRADER_DEBUG"):  # Their logs are of 404s; our faults are warnings.
        for name in ("django", "waitress"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
    session = session.with_progress(progress := OnlyWarnings(session.progress))
    site, stopping = _site(session, address, every_language=bool(cluster)), threading.Event()
    judges = ServerJudges(session, cluster, keys)
    with site.changes.writing():
        retry_judge_errors()
        SessionStore.clear_expired()
    with ExitStack() as stack:
        judges.connect()
        stack.callback(judges.disconnect)
        site.registry.read_inherited()
        dispatch = Dispatcher(judges, site, stopping).step
        explain = partial(explain_next, judges, site, stopping)
        stack.callback(lambda: judging.join(_FOR_THE_LAST_RESULT_S))
        judging = stack.enter_context(looping(dispatch, site.changes, stopping, progress))
        stack.enter_context(looping(explain, site.changes, stopping, progress))
        stack.enter_context(looping(site.polls.release, ChangeNotifier(), stopping, progress))
        _read_open_problems(site.registry)
        sync = GradeSync(site, stopping).step
        stack.enter_context(looping(sync, site.changes, stopping, progress))
        server = make_server(site, listener, address, tls)
        pool = session.pool
        tell(msg("Isolation: {tier}. Jobs: {count}.", tier=pool.tier, count=pool.jobs))
        announce(site, address, tell)
        gc.freeze()  # Else each full collection would hold every thread while it walks our code.
        server.run()
    raise KeyboardInterrupt  # which is what ended waitress


def _site(session: Session, address: ServerAddress, *, every_language: bool) -> Site:
    changes, files, settings = ChangeNotifier(), assets(), session.settings
    return Site(
        session=session,
        settings=settings,
        languages=dict(settings.languages) if every_language else installed(settings.languages),
        changes=changes,
        registry=ProblemRegistry(session, changes.changed),
        pages=environments(files),
        assets=files,
        setup_token=secrets.token_urlsafe(24),
        link=link_for_others(address),
        progress=session.progress,
    )


def _read_open_problems(registry: ProblemRegistry) -> None:
    """Read the open contests' problems, so that the first pages after a crash have statements."""
    contests = Contest.objects.filter(Q(end=None) | Q(end__gt=timezone.now()))
    names = {name for names in contests.values_list("problems", flat=True) for name in names}
    registry.get_current([*names], _FOR_PROBLEMS_S)
