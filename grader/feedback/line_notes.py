"""Errors and hints, each at its line of the source. They are made from what a reader is shown, so
they name no line that a secret test chose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct, structs

from grader.feedback.shown import Shown
from grader.model.explanation import Explanation
from grader.model.messages import Message, msg
from grader.model.results import Breach, Verdict

_MOST_NOTES = 20
_LOG_LINES = 2000
_CHARACTERS = 500
_PLACES = tuple(
    re.compile(pattern)
    for pattern in (
        r'  File "(?P<file>.+)", line (?P<line>\d{1,9})(?P<text>)',  # Python
        r" +--> (?P<file>.+):(?P<line>\d{1,9}):\d+(?P<above>)(?P<text>)",  # Rust
        r"(?P<file>[^:(]+)\((?P<line>\d{1,9})(?:,\d+)?\):? (?P<text>.*)",  # Pascal, C#
        r"(?P<file>[^\s:][^:]*):(?P<line>\d{1,9})(?:$|(?::\d+)?: (?P<text>.*))",
        r".*Error: (?P<text>.*) \((?P<file>[^()]+), line (?P<line>\d{1,9})\)$",
    )
)
_ERROR_BELOW = re.compile(r"\w+Error: ")
_ASIDE = re.compile(r"(?i)note:|hint:|fatal: there were|\s")
_WARNING = re.compile(r"(?i)warning\b")


class LineNote(Struct, frozen=True):
    file: str
    line: int
    kind: Literal["error", "hint"]
    text: str  # In the reader's language.


def notes_of(shown: Shown, breaches: Sequence[Breach], files: Sequence[str]) -> list[LineNote]:
    """List the notes of a result. `files` are the program's, the entry first."""
    tests = (test for group in shown.groups for test in group.tests)
    crashes = [test.message for test in tests if test.verdict is Verdict.RTE]
    return line_notes(
        files,
        compile_log=shown.compile_log,
        plain_words=shown.plain_words,
        crashes=crashes,
        breaches=breaches if shown.verdict is Verdict.RV else (),
        explanation=shown.explanation,
    )


def line_notes(
    files: Sequence[str],
    *,
    compile_log: str,
    plain_words: Message,
    crashes: Iterable[Message],
    breaches: Iterable[Breach],
    explanation: Explanation | None = None,
) -> list[LineNote]:
    """List the notes that lie in `files`, errors first, and at most one of a kind on a line."""
    found = [*_in_log(compile_log)]
    if isinstance(line := plain_words.arguments.get("line"), int):
        file, words = str(plain_words.arguments.get("file", "")), plain_words.arguments["text"]
        found.append(LineNote(file, line, "hint", str(words)))
    found += [note for message in crashes for note in _in_crash(message)]
    found += [LineNote(b.file, b.line, "error", str(b.message)) for b in breaches if b.line]
    found += _in_explanation(explanation) if explanation else []
    notes: dict[tuple[str, int, str], LineNote] = {}
    for note in sorted(found, key=lambda each: (each.kind, bool(_WARNING.match(each.text)))):
        if name := _own_file(note.file, files):
            placed = structs.replace(note, file=name, text=note.text[:_CHARACTERS])
            notes.setdefault((name, note.line, note.kind), placed)
    return [*notes.values()][:_MOST_NOTES]


def _own_file(named: str, files: Sequence[str]) -> str:
    """Find a file among the student's. A header of the system, or a driver, is none of them."""
    if not named:
        return files[0] if files else ""
    return named if (named := named.removeprefix("./")) in files else ""


def _in_log(log: str) -> Iterator[LineNote]:
    lines = [line[:_CHARACTERS] for line in log.splitlines()[:_LOG_LINES]]
    for at, line in enumerate(lines):
        if not (place := next(filter(None, (each.match(line) for each in _PLACES)), None)):
            continue
        if "above" in place.groupdict():
            text = lines[at - 1] if at else ""
        else:
            text = place["text"] or next(filter(_ERROR_BELOW.match, lines[at:][:8]), "")
        if text and not _ASIDE.match(text):
            kind: Literal["error", "hint"] = "hint" if _WARNING.match(text) else "error"
            yield LineNote(place["file"], int(place["line"]), kind, text)


def _in_crash(message: Message) -> Iterator[LineNote]:
    blanks = message.arguments
    if "exception" in blanks and str(blanks.get("line")).isdecimal():
        file, line = str(blanks.get("file", "")), int(str(blanks["line"])[:9])
        yield LineNote(file, line, "error", str(blanks["exception"]))
    parts = [each for each in blanks.values() if isinstance(each, Message)]
    for said, place in pairwise(parts):  # A unit test's exception, and then where it came from.
        if isinstance(at := place.arguments.get("line"), int) and "name" in place.arguments:
            yield LineNote(str(place.arguments["name"]), at, "error", str(said))
    for part in parts:
        yield from _in_crash(part)


def _in_explanation(explanation: Explanation) -> Iterator[LineNote]:
    for advice in explanation.advice:
        if advice.line:
            yield LineNote(advice.file, advice.line, "hint", str(advice.text))
    if repair := explanation.repair:
        text = msg("A change here, or just beside it, is part of what makes it pass every test.")
        if len(repair.lines) == 1:
            text = msg("A change here, or just beside it, makes it pass every test.")
        yield from (LineNote(repair.file, line, "hint", str(text)) for line in repair.lines)
