"""Work for the pages that needs no verdict, done while the sandboxes judge."""

import importlib
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from grader.classroom.admitting import SourceTexts
from grader.classroom.handed_in import SubmittedFile
from grader.classroom.similar import GivenText, prepare_comparison
from grader.context import Context
from grader.languages.sources import language_of
from grader.model.language import ANSWERS
from grader.model.messages import reader_language
from grader.model.progress import Progress

if TYPE_CHECKING:
    from grader.feedback.listing import ListingCache

# The threads that drive the sandboxes need Python's lock often and briefly, and by default would
# wait 5 ms for it each time.
_SWITCH_S = 0.0002
_MODULES = "grader.grading.sheets.workbook", "grader.classroom.pages.writing"


class Preparation:
    """A thread that only fills caches: if it fails or guesses wrong, the work is done later."""

    def __init__(
        self,
        context: Context,
        name: str,
        sources: Sequence[SubmittedFile],
        texts: SourceTexts,
        given: Mapping[str, GivenText],
    ) -> None:
        self._context, self._name = context.with_progress(Progress()), name
        self._sources, self._texts, self._given = sources, texts, given
        self._thread: threading.Thread | None = None
        self.listings: ListingCache | None = None

    def start(self, new: Sequence[SubmittedFile]) -> None:
        """Start, unless it has been. `new` are the sources that are about to be judged."""
        if not self._thread:
            self._thread = threading.Thread(target=self._run, args=[new], daemon=True)
            self._thread.start()

    def finish(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self, new: Sequence[SubmittedFile]) -> None:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_S)
        with suppress(Exception):  # Whoever does the same work later will tell of it.
            self._prepare_comparisons({each.problem for each in new})
            self._prepare_pages(new)
        sys.setswitchinterval(usual)

    def _prepare_comparisons(self, problems: set[str | None]) -> None:
        for problem in filter(problems.__contains__, self._given):
            own = (each for each in self._sources if each.problem == problem)
            programs = [(each, key) for each in own if (key := self._language(each))]
            prepare_comparison(
                self._context,
                f"{problem} {self._name}",
                programs,
                self._texts.of_file,
                self._given[problem],
            )

    def _prepare_pages(self, new: Sequence[SubmittedFile]) -> None:
        from grader.classroom.pages.rendering import load_templates
        from grader.feedback.listing import ListingCache

        for module in _MODULES:
            importlib.import_module(module)
        load_templates(reader_language())
        self.listings = ListingCache()
        for each in new:
            if self.listings.has_room:
                self.listings.of(self._texts.of_file(each), self._language(each))

    def _language(self, source: SubmittedFile) -> str:
        """Guess the language that a source will be judged in."""
        known = language_of(Path(source.name), self._context.languages)
        key = source.language or (known.key if known else "")
        return "" if key == ANSWERS.key else key
