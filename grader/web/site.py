"""What a running server's requests share."""

import threading

from jinja2 import Environment
from msgspec import Struct, field

from grader.app.session import Session
from grader.model.language import Language
from grader.model.progress import Progress
from grader.web.api.rate import RequestRate
from grader.web.changes import ChangeNotifier
from grader.web.held_files import HeldFiles
from grader.web.held_polls import HeldPolls
from grader.web.lti.state import LtiState
from grader.web.own_runs import RunQueue
from grader.web.problems.registry import ProblemRegistry
from grader.web.scores.boards import BoardCache
from grader.web.slips import RecentSlips
from grader.web.throttle import Throttle
from grader.workspace.settings import Settings

# Keys of a request's WSGI environment.
SITE = "grader.site"
RECEIVED = "grader.received"
TOO_LARGE = "grader.too_large"


class Site(Struct, frozen=True, kw_only=True):
    """The state of a running server."""

    session: Session
    settings: Settings
    languages: dict[str, Language]  # Those on offer.
    changes: ChangeNotifier
    registry: ProblemRegistry
    pages: dict[str, Environment]  # By the reader's language.
    assets: dict[str, bytes]  # By file name.
    setup_token: str  # It serves only while there is no instructor.
    link: str  # The address for students, where it may differ from the instructor's.
    progress: Progress
    boards: BoardCache = field(default_factory=BoardCache)
    runs: RunQueue = field(default_factory=RunQueue)
    polls: HeldPolls = field(default_factory=HeldPolls)
    throttle: Throttle = field(default_factory=Throttle)
    reporting: threading.Lock = field(default_factory=threading.Lock)  # One zip is made at a time.
    api_rate: RequestRate = field(default_factory=RequestRate)
    lti: LtiState = field(default_factory=LtiState)
    held: HeldFiles = field(default_factory=HeldFiles)
    slips: RecentSlips = field(default_factory=RecentSlips)
