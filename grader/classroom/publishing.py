"""Filling the output folder. Only the files that would come out differently are made again."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.classroom import outputs
from grader.classroom.admitting import SourceTexts
from grader.classroom.handed_in import SubmittedFile
from grader.classroom.output_folder import FileRecord, OutputFolder
from grader.classroom.pages.content import PageContent, PageKeys, content_of, keys_of
from grader.classroom.pages.tidying import remove_other_pages
from grader.classroom.preparing import Preparation
from grader.classroom.similar import GivenText, matches_among
from grader.context import Context
from grader.grading.attempts import Attempt, Origin
from grader.grading.gradebook import Gradebook, Mark, Row
from grader.grading.policy import Policy
from grader.model.messages import Message
from grader.model.progress import Progress
from grader.storage.memos import Memo, value_key

_LAST_RUN = b"last run"


class _Run(Struct, frozen=True):
    """What a run left in a folder."""

    key: bytes | None  # Of all that went into it. None if the same values might give other files.
    files: dict[str, FileRecord]
    matches: int


class _WatchedProgress(Progress):
    def __init__(self, progress: Progress) -> None:
        self._progress, self.has_warned = progress, False

    def step(self, what: Message, done: int = 0, total: int | None = None) -> None:
        self._progress.step(what, done, total)

    def warn(self, warning: Message) -> None:
        self.has_warned = True
        self._progress.warn(warning)


class Publisher:
    """Writes the sheets, the pages and the rest, for one run."""

    def __init__(
        self,
        context: Context,
        out: Path,
        sources: Sequence[SubmittedFile],
        given: Mapping[str, GivenText],
    ) -> None:
        self._progress = _WatchedProgress(context.progress)
        self._context, self._out, self._given = context.with_progress(self._progress), out, given
        self._name = os.path.realpath(out)  # Of what is remembered in the cache.
        self.texts = SourceTexts()
        self.preparation = Preparation(context, self._name, sources, self.texts, given)

    def publish(self, book: Gradebook, policy: Policy, *, shares_repairs: bool) -> int:
        """Bring the folder up to date, and return how many pairs of sources are alike."""
        content = content_of(_as_shown(book), shares_repairs=shares_repairs)
        keys = keys_of(content)
        whole = value_key(
            keys.common, [*keys.of_students.values()], book.skipped, policy, self._given
        )
        memo = Memo(self._context.cache, f"outputs {self._name}", _Run)
        last = memo.get(_LAST_RUN) or _Run(None, {}, 0)
        folder = OutputFolder(self._out, last.files)
        self.preparation.finish()
        if last.key == whole and folder.keeps_all():
            remove_other_pages(self._out, last.files)
            return last.matches
        matches = self._write(content, keys, policy, folder)
        if not self.texts.have_changed:  # Else a page may show other text than its key says.
            key = None if self._progress.has_warned else whole
            memo.put(_LAST_RUN, _Run(key, folder.records(), matches))
            memo.save()
        return matches

    def _write(
        self, content: PageContent, keys: PageKeys, policy: Policy, folder: OutputFolder
    ) -> int:
        # Loading these takes as long as all the rest of a run that needs none of them.
        from grader.classroom.bundle import BUNDLE, write_bundle
        from grader.classroom.pages.writing import write_changed_pages
        from grader.grading.sheets.writing import write_sheets

        book = content.book
        outputs.write_results(book, self._out)
        write_bundle(book, policy, self._out)
        sheets = write_sheets(book, self._out, None, self._progress)
        for name in (outputs.RESULTS, BUNDLE, *(each.name for each in sheets)):
            folder.note(name)
        matches = matches_among(self._context, book, self._given, self._name)
        write_changed_pages(
            content, keys, matches, folder, self._progress, self.preparation.listings
        )
        return len(matches)


def _as_shown(book: Gradebook) -> Gradebook:
    """Drop what differs in every run, and would change every key: where the files were unpacked,
    and the latest that an undated one can have come, which is now. Grading has used both."""
    whole = {(a.student, a.origin.path, a.key): a for *_, m in book.cells() for a in m.attempts}

    def texts_of(attempt: Attempt) -> Mapping[str, str]:
        return book.texts_of(whole[attempt.student, attempt.origin.path, attempt.key])

    def shown(attempt: Attempt) -> Attempt:
        fields = {name: getattr(attempt.origin, name) for name in Origin.__struct_fields__}
        return structs.replace(attempt, origin=structs.replace(Origin(**fields), not_after=None))

    def marks(row: Row) -> tuple[Mark, ...]:
        return (*(structs.replace(m, attempts=(*map(shown, m.attempts),)) for m in row.marks),)

    rows = (structs.replace(row, marks=marks(row)) for row in book.rows)
    return structs.replace(book, rows=(*rows,), texts_of=texts_of)
