"""Mutant schemata: one program that holds many variants, of which a number chooses one as it runs.

Only the statement or the condition that differs is repeated, so a variant adds little to a build.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto

from msgspec import Struct

from grader.repairing.screening.dialects import BraceDialect
from grader.repairing.screening.statements import (
    ParsedStatement,
    StatementKind,
    function_bodies,
    is_balanced,
    statements_in,
)

_NOT_REPEATABLE = re.compile(r"^[ \t]*#|\bgoto\b", re.MULTILINE)
# A condition that declares a name, or one from which Java tells that a loop has no end.
_NOT_A_PLAIN_CONDITION = re.compile(
    r"\A\s*(?:true\s*)?\Z|\A\s*[\w:<>]+[\s*&]+\w+\s*=(?!=)|;|\binstanceof\b"
)
_WITHOUT_A_VALUE = re.compile(r"[\w\]>,]\s*(?<![\w$])([\w$]+)\s*(?=[,;])")
_FLOW_WORDS = ("else", "return", "break", "continue", "throw", "if", "while", "for")
_FLOW = re.compile(rf"\b(?:{'|'.join(_FLOW_WORDS)})\b|([\w$]+)\s*=(?!=)")
_VOTERS, _FEWEST_VOTERS = 60, 8
_IF_ELSE = ("if ({}) {{", "} else {", "}")
_TERNARY = ("({} ? ", " : ", ")")


class SiteKind(Enum):
    CONDITION = auto()
    STATEMENT = auto()
    TAIL = auto()  # From a statement to the end of its block, so it may declare names.


class EditSite(Struct, frozen=True):
    """A part of the text that a variant may replace."""

    kind: SiteKind
    start: int
    end: int
    outer: tuple[int, int]  # With the spaces and comments around it.


class SiteVariant(Struct, frozen=True):
    site: EditSite
    text: str


class MergedText(Struct, frozen=True):
    """A text that holds many candidates, which are known by their keys."""

    text: str
    numbers: Mapping[int, int]  # What chooses each.
    owners: Mapping[int, int]  # The candidate that each line belongs to, if it is not shared.


def common_base(texts: Sequence[str], original: str) -> str:
    """Find the text from which most of these differ least. In a search for a second change they all
    hold the first, and each would otherwise repeat all that lies between the two."""
    sample = [text.split("\n") for text in texts[:: len(texts) // _VOTERS + 1]]
    count = Counter(map(len, sample)).most_common(1)[0][0] if sample else 0
    voters, own = [lines for lines in sample if len(lines) == count], original.split("\n")
    if len(voters) < _FEWEST_VOTERS:
        return original
    base = []
    for place, column in enumerate(zip(*voters, strict=True)):
        [(line, votes)] = Counter(column).most_common(1)
        if 2 * votes <= len(voters):
            if count != len(own):
                return original
            line = own[place]
        base.append(line)
    return "\n".join(base)


class Schemata:
    """Merges the variants of one text."""

    def __init__(self, text: str, dialect: BraceDialect) -> None:
        self._text, self._dialect = text, dialect
        self._code = dialect.code_only(text)
        self._bodies = function_bodies(self._code)
        statements = [each for body in self._bodies for each in body.walk()]
        sites = (site for each in statements for site in self._sites_in(each))
        self._sites = sorted(sites, key=lambda site: site.end - site.start)
        declarations = (each for each in statements if each.kind is StatementKind.DECLARATION)
        self._unset = [
            found
            for each in declarations
            if dialect.checks_assignment
            for found in _WITHOUT_A_VALUE.finditer(self._code, each.start, each.end)
        ]

    def variant_of(self, candidate: str) -> SiteVariant | None:
        """Find the smallest site whose replacement gives this text, if there is one."""
        text, growth = self._text, len(candidate) - len(self._text)
        places = range(1, min(len(text), len(candidate)) + 1)
        same_start = bisect_left(places, True, key=lambda n: text[:n] != candidate[:n])
        same_end = bisect_left(places, True, key=lambda n: text[-n:] != candidate[-n:])
        for site in self._sites:
            start, end = site.outer
            if start <= same_start and len(text) - end <= same_end and start <= end + growth:
                new = candidate[start : end + growth]
                if self._may_replace(site, new):
                    return SiteVariant(site, new.strip())
        return None

    def merged(self, variants: Mapping[int, SiteVariant]) -> MergedText:
        by_site: dict[EditSite, list[int]] = defaultdict(list)
        for key, variant in variants.items():
            by_site[variant.site].append(key)
        keys = (key for group in by_site.values() for key in group)
        numbers = {key: number for number, key in enumerate(keys, 1)}
        # Each is a place, a rank among those at that place, and what goes there: code, or a key.
        insertions: list[tuple[int, tuple[int, ...], Sequence[str | int]]] = [
            (body.start + 1, (0,), [self._dialect.declaration]) for body in self._bodies
        ]
        for site, group in by_site.items():
            before, after = self._around(site, group, numbers[group[0]])
            insertions.append((site.start, (2, -site.end, -site.kind.value), before))
            insertions.append((site.end, (1, -site.start), [after]))
        pieces: list[str] = []
        owners: dict[int, int] = {}
        done, line = 0, 1
        for place, _, parts in sorted(insertions, key=lambda each: each[:2]):
            for part in (self._text[done:place], *parts):
                piece = part if isinstance(part, str) else self._spelt(variants[part])
                first, line = line, line + piece.count("\n")
                if isinstance(part, int):
                    owners |= dict.fromkeys(range(first + 1, line), part)
                pieces.append(piece)
            done = place
        return MergedText("".join(pieces) + self._text[done:], numbers, owners)

    def _sites_in(self, statement: ParsedStatement) -> Iterator[EditSite]:
        if (span := statement.condition) and self._is_plain_condition(self._code[slice(*span)]):
            yield EditSite(SiteKind.CONDITION, *span, span)
        if statement.kind is not StatementKind.BLOCK:
            return
        children = statement.children
        ends = [statement.start + 1, *(each.end for each in children)]
        starts = [*(each.start for each in children), statement.end - 1]
        labels = [n for n, each in enumerate(children) if each.kind is StatementKind.LABEL]
        for n, child in enumerate(children):
            sites = []
            if child.kind not in (StatementKind.LABEL, StatementKind.DECLARATION):
                outer = (ends[n], starts[n + 1])
                sites.append(EditSite(SiteKind.STATEMENT, child.start, child.end, outer))
            if n > max(labels, default=-1):
                sites.append(EditSite(SiteKind.TAIL, child.start, ends[-1], (ends[n], starts[-1])))
            yield from (s for s in sites if not _NOT_REPEATABLE.search(self._text, *s.outer))

    @staticmethod
    def _is_plain_condition(code: str) -> bool:
        return not _NOT_A_PLAIN_CONDITION.search(code) and is_balanced(code)

    def _may_replace(self, site: EditSite, new: str) -> bool:
        code = self._dialect.code_only(f"{new}\n;")
        if _NOT_REPEATABLE.search(new) or not code.endswith(";"):  # A comment was left open.
            return False
        code = code[:-1]
        if not self._keeps_assignments(site, code):
            return False
        if site.kind is SiteKind.CONDITION:
            return self._is_plain_condition(code)
        if (statements := statements_in(code)) is None:
            return False
        kinds = {each.kind for each in statements}
        may_declare = site.kind is SiteKind.TAIL
        return StatementKind.LABEL not in kinds and (
            may_declare or StatementKind.DECLARATION not in kinds
        )

    def _keeps_assignments(self, site: EditSite, code: str) -> bool:
        """Tell whether what the site assigns is surely still assigned. If not, the compiler would
        blame a line that all variants share."""
        if not (unset := {found[1] for found in self._unset if found.start() < site.start}):
            return True
        old, new = (
            Counter(found[1] or found[0] for found in _FLOW.finditer(each))
            for each in (self._code[site.start : site.end], code)
        )
        return unset.isdisjoint(old) or all(old[w] == new[w] for w in (*unset, *_FLOW_WORDS))

    def _around(
        self, site: EditSite, keys: Sequence[int], first: int
    ) -> tuple[list[str | int], str]:
        """Return what goes before and after a site's own text."""
        number = self._dialect.variant
        is_chosen = f"{number} >= {first} && {number} < {first + len(keys)}"
        is_condition = site.kind is SiteKind.CONDITION
        opening, middle, closing = _TERNARY if is_condition else _IF_ELSE

        def choice(low: int, high: int) -> list[str | int]:
            if high - low == 1:
                return [keys[low]]
            half = (low + high) // 2
            test = opening.format(f"{number} < {first + half}")
            return [test, *choice(low, half), middle, *choice(half, high), closing]

        before, after = self._dialect.truth.split("{}") if is_condition else ("", "")
        return [opening.format(is_chosen), *choice(0, len(keys)), middle, before], after + closing

    def _spelt(self, variant: SiteVariant) -> str:
        """Put a variant on lines of its own."""
        if variant.site.kind is SiteKind.CONDITION:
            return "\n" + self._dialect.truth.format(f"{variant.text}\n") + "\n"
        return f"\n{variant.text}\n"
