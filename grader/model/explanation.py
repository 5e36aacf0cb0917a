"""Why a submission fails. Its author may see all that `Explanation.for_student` keeps."""

from enum import StrEnum
from typing import Any

from msgspec import Struct, structs

from grader.model.messages import NO_MESSAGE, Message, msg

BUDGET_S = 10.0


class Counterexample(Struct, frozen=True, kw_only=True):
    """A small input on which the submission fails."""

    input: str
    expected: str
    output: str
    verdict: str
    message: Message = NO_MESSAGE  # What is wrong with the run.
    transcript: str | None = None  # For an interactive problem, in place of the two outputs.
    note: Message = NO_MESSAGE  # Where the input comes from, unless from a generator.

    def as_dict(self) -> dict[str, Any]:
        return structs.asdict(self) | {"message": str(self.message), "note": str(self.note)}


class AdviceKind(StrEnum):
    AUTHOR = "author"
    EXTRA_TEXT = "extra_text"
    DECIMAL_COMMA = "decimal_comma"
    NO_OUTPUT = "no_output"
    PAST_THE_END = "past_the_end"
    SANITIZER = "sanitizer"
    UNINITIALISED = "uninitialised"
    COMPUTING = "computing"
    WAITING = "waiting"
    GROWTH = "growth"
    SLOW_LOOP = "slow_loop"
    ENDLESS = "endless"


class Advice(Struct, frozen=True, kw_only=True):
    """One likely mistake in a submission, and what to tell its author."""

    kind: AdviceKind
    label: Message  # Names the mistake in a few words, and is the same for all who make it.
    text: Message  # Speaks to the student.
    line: int | None = None  # In the source.
    from_secret_test: bool = False  # A run on a secret test chose `line`.
    file: str = ""  # That of `line`, where the program has several.

    def for_student(self) -> "Advice":
        """Hide a line that a secret test chose: by where it crashes, a program could spell out its
        input."""
        if not self.from_secret_test:
            return self
        text = msg("On a secret test, this was found: {label}.", label=self.label)
        return Advice(kind=self.kind, label=self.label, text=text)

    def as_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind.value,
            "label": str(self.label),
            "text": str(self.text),
            "line": self.line,
        } | ({"file": self.file} if self.file else {})


class DiffLine(Struct, frozen=True, array_like=True):
    sign: str  # "-" if it goes, "+" if it comes, and else a space.
    number: int | None  # In the student's file.
    text: str


class Repair(Struct, frozen=True, kw_only=True):
    """The smallest change that was found to make a program right. It has been judged."""

    source: str  # The whole mended file. Empty in what a student may not see.
    lines: tuple[int, ...]  # Of the student's file: those changed or removed, or next to new ones.
    file: str = ""  # Which file, where the program has several.
    key: str = ""  # Equal for the same change in different programs, whatever their names.
    is_borrowed: bool = False  # It holds code of the reference, or of a classmate.
    diff: tuple[tuple[DiffLine, ...], ...] = ()  # By place. Empty in what a student may not see.

    def for_student(self, *, is_shared: bool) -> "Repair":
        """Keep only the lines, unless the teacher shares repairs and this one borrows no code."""
        diff = self.diff if is_shared and not self.is_borrowed else ()
        return Repair(source="", lines=self.lines, file=self.file, diff=diff)

    def as_dict(self) -> dict[str, Any]:
        return {"source": self.source, "lines": [*self.lines]} | (
            {"file": self.file} if self.file else {}
        )


class Explanation(Struct, frozen=True, kw_only=True):
    """All that was found out about one failing submission."""

    counterexample: Counterexample | None = None
    why_none: Message = NO_MESSAGE  # Why there is no counterexample, if one was looked for.
    advice: tuple[Advice, ...] = ()
    # Equal for submissions that fail the same tests with the same outputs. Empty if unknown.
    signature: str = ""
    repair: Repair | None = None
    why_no_repair: Message = NO_MESSAGE  # If one was looked for.

    def for_student(self, *, shares_repair: bool = False) -> "Explanation":
        return structs.replace(
            self,
            advice=tuple(each.for_student() for each in self.advice),
            repair=self.repair and self.repair.for_student(is_shared=shares_repair),
            why_no_repair=NO_MESSAGE,
        )

    def as_dict(self) -> dict[str, Any]:
        """Return the keys that `--explain` and `--repair` add to the JSON."""
        return {
            "counterexample": self.counterexample.as_dict() if self.counterexample else None,
            "why_no_counterexample": str(self.why_none) or None,
            "hint": "\n".join(str(each.text) for each in self.advice) or None,
            "advice": [each.as_dict() for each in self.advice],
            "repair": self.repair.as_dict() if self.repair else None,
            "why_no_repair": str(self.why_no_repair) or None,
        }


NOT_EXPLAINED = Explanation(why_none=msg("It could not be explained."))
