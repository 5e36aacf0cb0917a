"""All that is learnt of a problem's inputs: the grammar, the values and the invariants."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import gcd

from grader.stress.shapes.stdin.bounds import BoundFinder
from grader.stress.shapes.stdin.documents import InputText, read_text
from grader.stress.shapes.stdin.domains import learn_domain
from grader.stress.shapes.stdin.evidence import ListEvidence
from grader.stress.shapes.stdin.grammar import (
    POSITION,
    Alternatives,
    FieldRow,
    FieldTerm,
    InputField,
    Lists,
    Part,
    Repetition,
    fields_of,
    flat,
    repetitions,
)
from grader.stress.shapes.stdin.invariants import Bound, Invariant
from grader.stress.shapes.stdin.keywords import KeywordDomain
from grader.stress.shapes.stdin.numbers import Domain, NumberDomain
from grader.stress.shapes.stdin.parsing import InputParser, InputWriter
from grader.stress.shapes.stdin.ranges import least_length, widen
from grader.stress.shapes.stdin.relations import list_invariants
from grader.stress.shapes.stdin.words import WordDomain

_MOST_IN_SCOPE = 8
_MOST_OPERATIONS = 8


class UnfitGrammarError(Exception):
    """The tests do not all follow a grammar, or do not show all its fields."""


class InputModel:
    """Learns the values and invariants of tests that follow a grammar."""

    def __init__(self, root: Repetition, texts: Sequence[InputText], final_newline: bool) -> None:
        self.root = root
        self.fields = {repetition: fields_of(repetition) for repetition in repetitions(root)}
        self.domains: dict[InputField, Domain] = {}
        self.invariants: dict[Repetition, list[Invariant]] = {}
        self.lengths: dict[Repetition, range] = {}  # Of the lists that no field counts.
        # The fields that an input's size depends on.
        self.counts = {
            field
            for repetition in self.fields
            if isinstance(repetition.end, FieldTerm)
            for field in repetition.end.fields
        } - {POSITION}
        self._spacing = texts[0].spacing
        parsers = [InputParser(text) for text in texts]
        if not all(parser.parse(root) for parser in parsers):
            raise UnfitGrammarError
        self.tests = [parser.lists for parser in parsers]
        self._lists = {
            r: [f for lists in self.tests for f in lists.get(r, ())] for r in self.fields
        }
        self._learn_domains()
        if self._may_start_with_operation() or not all(map(self._convert, self.tests)):
            raise UnfitGrammarError
        self._learn_lengths()
        soft = list(widen(root, self.domains, self.counts, len(texts)))
        self._learn_invariants(root, [], [])
        self.invariants[root] += soft
        spellings = {field: domain.spell for field, domain in self.domains.items()}
        self._writer = InputWriter(spellings, _usual_gaps(parsers, texts), final_newline)

    def parse(self, given: bytes, most_bytes: int | None = None) -> Lists | None:
        """Return an input's tokens, if it follows the grammar."""
        parser = InputParser(read_text(given, self._spacing, most_bytes))
        return parser.lists if parser.parse(self.root) else None

    def read(self, given: bytes) -> Lists | None:
        """Return an input's values, if it follows the grammar and each is in its domain."""
        lists = self.parse(given)
        return lists if lists is not None and self._convert(lists) else None

    def write(self, row: FieldRow) -> bytes:
        return self._writer.write(self.root, row)

    def admits(self, given: bytes, soft: Sequence[tuple[Repetition, Invariant]] = ()) -> bool:
        """Tell whether an input keeps the firm invariants, and these soft ones too."""
        if (lists := self.read(given)) is None:
            return False
        for repetition, found in lists.items():
            lengths = self.lengths.get(repetition)
            if lengths is not None and any(len(rows) not in lengths for _, rows, _ in found):
                return False
            for invariant in self.invariants[repetition]:
                if invariant.firm and not all(map(invariant.holds, found)):
                    return False
        return all(all(map(invariant.holds, lists.get(r, ()))) for r, invariant in soft)

    def soft_invariants(self) -> list[tuple[Repetition, Invariant]]:
        return [(r, one) for r, found in self.invariants.items() for one in found if not one.firm]

    def _convert(self, lists: Lists) -> bool:
        for repetition, found in lists.items():
            for field in self.fields[repetition]:
                read = self.domains[field].read
                for _, rows, _ in found:
                    for row in rows:
                        if field in row:
                            row[field] = value = read(row[field])
                            if value is None:
                                return False
        return True

    def _learn_domains(self) -> None:
        for repetition, fields in self.fields.items():
            keys = {part.key for part in repetition.body if isinstance(part, Alternatives)}
            for field in fields:
                by_test = [
                    [token for found in lists.get(repetition, ()) for token in found.column(field)]
                    for lists in self.tests
                ]
                if not any(by_test):
                    raise UnfitGrammarError
                if field in keys:
                    self.domains[field] = KeywordDomain(by_test, are_commands=True)
                elif field in self.counts:
                    self.domains[field] = NumberDomain([t for test in by_test for t in test])
                else:
                    self.domains[field] = learn_domain(by_test, field.is_text)

    def _may_start_with_operation(self) -> bool:
        """Tell whether tests such as `soma 1 2` and `div 9 3` may each have their own keyword.

        Another word would then mislead, and a test's own word may not be shown."""
        first, *others = self.root.body[:3]
        if not isinstance(first, InputField) or not isinstance(self.domains[first], WordDomain):
            return False
        words = {found.rows[0][first] for found in self._lists[self.root]}
        kinds = [self.domains[part] for part in others if isinstance(part, InputField)]
        return (
            [type(kind) for kind in kinds] == [NumberDomain] * 2
            and len(words) <= _MOST_OPERATIONS
            and all(len(word) > 1 and word.isalpha() and not word.istitle() for word in words)
        )

    def _learn_lengths(self) -> None:
        for repetition, found in self._lists.items():
            if not found:
                raise UnfitGrammarError
            most = max(len(rows) for _, rows, _ in found)
            least = min((len(rows) for _, rows, whole in found if whole), default=most)
            end = repetition.end
            if not isinstance(end, FieldTerm):
                least = least_length(self.root, repetition, range(least, most + 1), len(self.tests))
                lengths = {len(rows) for _, rows, whole in found if whole}
                step = gcd(*lengths, least) if len(lengths) >= 5 else 1
                self.lengths[repetition] = range(least, most + 1, step)
            elif end.formula == "same" and isinstance(
                domain := self.domains.get(end.fields[0]), NumberDomain
            ):
                seen = range(int(domain.low), int(domain.high) + 1)
                domain.low = least_length(self.root, repetition, seen, len(self.tests))

    def _learn_invariants(
        self, repetition: Repetition, scope: list[InputField], earlier: list[Repetition]
    ) -> None:
        self.invariants[repetition] = []
        bounds = list(self._learn_bounds(repetition, repetition.body, scope, earlier))
        lists = self._lists[repetition]
        evidence = ListEvidence(
            repetition, lists, self.domains, scope, earlier, bounds, len(self.tests)
        )
        self.invariants[repetition] = [*bounds, *list_invariants(evidence)]

    def _learn_bounds(
        self,
        repetition: Repetition,
        parts: Sequence[Part],
        scope: list[InputField],
        earlier: list[Repetition],
    ) -> Iterator[Bound]:
        for part in parts:
            if isinstance(part, Alternatives):
                for branch in part.branches.values():
                    yield from self._learn_bounds(repetition, branch, scope, earlier)
            elif isinstance(part, Repetition):
                self._learn_invariants(part, scope, earlier)
                earlier = [*earlier, part]
            elif isinstance(part, InputField):
                finder = BoundFinder(
                    part, self._lists[repetition], self.domains, self.counts, len(self.tests)
                )
                for bound in finder.bounds(scope):
                    self._note_size(repetition, bound)
                    yield bound
                if isinstance(self.domains[part], NumberDomain):
                    scope = [
                        *scope[: _MOST_IN_SCOPE // 2],
                        *scope[_MOST_IN_SCOPE // 2 :][-3:],
                        part,
                    ]

    def _note_size(self, repetition: Repetition, bound: Bound) -> None:
        """Take a field as a count if it gives a word's length or the number of vertices."""
        if not (bound.firm and bound.is_upper and bound.term.formula == "same"):
            return
        limit = bound.term.fields[0]
        own, theirs = self.domains[bound.field], self.domains.get(limit)
        if not isinstance(theirs, NumberDomain) or theirs.decimals:
            return
        if bound.of_length:
            self.counts.add(limit)
        elif isinstance(own, NumberDomain) and limit not in flat(repetition.body):
            lists = [found for found in self._lists[repetition] if found.column(bound.field)]
            tops = [
                (bound.term.of(f.outer), max(f.column(bound.field)), len(f.rows)) for f in lists
            ]
            top, reached, rows = max(tops)
            is_tight = 3 * sum(top == reached for top, reached, _ in tops) >= len(tops)
            if is_tight and not own.decimals and 2 * reached >= min(top, rows):
                self.counts.add(limit)
                if not all(found.whole for found in lists):  # The rest may hold larger values.
                    own.high = max(own.high, top)


def _usual_gaps(parsers: Sequence[InputParser], texts: Sequence[InputText]) -> dict[Part, str]:
    gaps: dict[Part, Counter[str]] = defaultdict(Counter)
    for parser, text in zip(parsers, texts, strict=True):
        for line, part in parser.closers.items():
            if 0 <= line < len(text.lines) - 1:
                gaps[part][text.gaps[line]] += 1
    return {part: counts.most_common(1)[0][0] for part, counts in gaps.items()}
