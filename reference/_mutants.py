"""Programs that differ from a solution by one small mistake."""

from bisect import bisect_right
from dataclasses import dataclass, field

from reference._mutants_edits import MutantEdit, Span, line_starts


@dataclass(frozen=True)
class Mutant:
    """A program in which `before` became `after` at a line and column, both counted from 1."""

    line: int
    column: int
    kind: str  # comparison, bound, constant, min_max or narrowing
    before: str
    after: str
    _original: str = field(repr=False)
    _spans: tuple[Span, ...] = field(repr=False)  # Every replacement in `_original`.

    @property
    def text(self) -> str:
        """Return the whole program. It is made on request, since there may be thousands."""
        parts, done = [], 0
        for start, end, new in sorted(self._spans, key=lambda span: span[:2]):
            parts += [self._original[done:start], new]
            done = end
        return "".join(parts) + self._original[done:]


def mutants(text: str, language: str) -> list[Mutant]:
    """Return a program's mutants, in the order of the source.

    `language` is python, c or cpp. Raises ValueError for another, and for Python that does not
    parse.
    """
    text = text.removeprefix("\ufeff")
    starts = line_starts(text)
    found: dict[Span, Mutant] = {}
    for edit in sorted(_edits(text, language), key=lambda edit: edit.start):
        span, line = (edit.start, edit.end, edit.after), bisect_right(starts, edit.start)
        if (before := text[edit.start : edit.end]) != edit.after and span not in found:
            column = edit.start - starts[line - 1] + 1
            spans = (span, *edit.also)
            found[span] = Mutant(line, column, edit.kind, before, edit.after, text, spans)
    return list(found.values())


def _edits(text: str, language: str) -> list[MutantEdit]:
    # Imported late: every use of this library would pay for compiling their patterns.
    if language == "python":
        from reference._mutants_python import python_edits

        return python_edits(text)
    if language in ("c", "cpp"):
        from reference._mutants_c import c_edits

        return c_edits(text, language)
    raise ValueError(f"the language must be python, c or cpp, not {language!r}")
