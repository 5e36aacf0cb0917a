"""The program whose variants are screened."""

from collections.abc import Sequence

from msgspec import Struct, structs

from grader.judging.judge import Judge
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.problem.cases import TestCase


class Subject(Struct, frozen=True, kw_only=True):
    """A submission, the file of it that changes, and the cases to try."""

    judge: Judge
    submission: Submission
    file: str  # Its key in the submission's `files`.
    cases: Sequence[TestCase]

    @property
    def text(self) -> str:
        submission = self.submission
        is_entry = self.file == submission.entry
        return submission.texts[next(iter(submission.texts)) if is_entry else self.file]

    def with_text(self, text: str) -> Submission:
        files = self.submission.files | {self.file: text.encode(errors="surrogateescape")}
        return structs.replace(self.submission, files=files)

    def source_with(self, text: str) -> Source:
        """Return what the compiler would be given for a variant."""
        return self.judge.task_type.assemble(self.judge.problem, self.with_text(text))
