"""What the work of one command shares, as the layers below `app` see it."""

import copy
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from grader.languages.toolchain import Toolchain, find_toolchain
from grader.model.language import Language
from grader.model.progress import Progress
from grader.sandbox.pool import Pool
from grader.workspace.settings import Settings


class Context:
    """The settings, the cache, the pool of sandboxes and the progress reports.

    The one that commands make is a `grader.app.session.Session`, which also opens problems.
    """

    def __init__(
        self, settings: Settings, cache: Path, progress: Progress, start_pool: Callable[[], Pool]
    ) -> None:
        self.settings, self.cache, self.progress = settings, cache, progress
        self.languages = settings.languages
        self._start_pool, self._lock = start_pool, threading.Lock()
        self._started: list[Pool] = []  # A list, so that copies share the one pool.
        self._toolchains: dict[Language, Toolchain] = {}

    @property
    def pool(self) -> Pool:
        """The sandboxes, which start when they are first needed."""
        with self._lock:
            if not self._started:
                self._started.append(self._start_pool())
            return self._started[0]

    def stop_pool(self) -> None:
        """End whatever is running. Work that is submitted afterwards is cancelled."""
        for pool in self._started:
            pool.close()

    def toolchain(self, language: Language) -> Toolchain:
        """Find a language's compiler or interpreter, once. Raises MissingToolchainError."""
        if language not in self._toolchains:
            self._toolchains[language] = find_toolchain(language)
        return self._toolchains[language]

    def in_spare_time(self) -> Self:
        """Return a copy whose work gives way to all other work in the sandboxes."""
        other = copy.copy(self)
        other._started = [self.pool.behind_the_rest()]
        return other

    def with_progress(self, progress: Progress) -> Self:
        """Return a copy that reports to `progress`, and shares everything else."""
        other = copy.copy(self)
        other.progress = progress
        return other
