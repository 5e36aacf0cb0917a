"""What the harnesses of compiled languages share: many candidates go into one build, and those that
the compiler blames are dropped from it."""

import time
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from msgspec import Struct, structs

from grader.languages.habits.adapting import adaptations_for
from grader.languages.sources import Source
from grader.repairing.screening.dialects import BraceDialect
from grader.repairing.screening.harness import Harness, Loaded, Runnable
from grader.repairing.screening.probes import with_probes
from grader.repairing.screening.schemata import MergedText, Schemata, SiteVariant, common_base
from grader.repairing.screening.statements import is_balanced
from grader.repairing.screening.worker import RawRun, Trial
from grader.sandbox.box import Sandbox

MergedProgram = Callable[[int, Trial], RawRun]  # Runs the variant with that number.
# By key, a variant, or the whole text where there is none.
Members = Mapping[int, SiteVariant | str]
_EACH_CHARACTERS = 40  # What a candidate costs beside its text.


class Rejection(Struct, frozen=True):
    """A failed build."""

    lines: frozenset[int] = frozenset()  # Those of the changed file that the compiler blames.


class MergingHarness(Harness):
    dialect: BraceDialect
    most_characters: int  # That the candidates may add to one build.
    most_costly_characters = 0  # The same, for whole copies and their like.
    _latest: Mapping[str, Runnable] = {}  # What the last build holds, by text.
    _base: str | None = None  # The text of `_schemata`.
    _schemata: Schemata

    @abstractmethod
    def _build(
        self, box: Sandbox, text: str, deadline: float, *, is_kept: bool = False
    ) -> MergedProgram | Rejection:
        """Build a text as the changed file. Unless it `is_kept`, the next build replaces it."""

    def _takes_copies(self) -> bool:
        """Tell whether `_merged` takes whole texts too."""
        return False

    def _merged(self, members: Members) -> MergedText:
        return self._schemata.merged(
            {k: v for k, v in members.items() if isinstance(v, SiteVariant)}
        )

    def original(self, box: Sandbox) -> Runnable | None:
        probed = with_probes(self._subject.text, self.dialect)
        for text in (probed.text, self._subject.text):
            built = self._build(box, text, float("inf"), is_kept=True)
            if not isinstance(built, Rejection):
                lines = probed.lines if text is probed.text else {}
                self._original: Runnable = partial(_with_lines, built, lines)
                return self._original
        return None

    def load(self, box: Sandbox, texts: Sequence[str], deadline: float) -> Loaded:
        if (base := common_base(texts, self._subject.text)) != self._base:
            self._base, self._schemata = base, Schemata(base, self.dialect)
        cheap: deque[tuple[int, SiteVariant | str]] = deque()
        costly: deque[tuple[int, SiteVariant | str]] = deque()
        alone = []
        for key, text in enumerate(texts):
            if text in self._latest or text == self._subject.text:
                yield key, self._latest.get(text, self._original)
            elif variant := self._schemata.variant_of(text):
                (costly if self._is_costly(variant) else cheap).append((key, variant))
            elif self._breaks_brackets(text):
                yield key, None
            elif self._takes_copies():
                costly.append((key, text))
            else:
                alone.append(key)
        while (cheap or costly) and time.monotonic() < deadline:
            batch = _taken(cheap, self.most_characters) | _taken(
                costly, self.most_costly_characters
            )
            yield from self._load_batch(box, texts, dict(sorted(batch.items())), deadline)
        for key in alone:
            yield from self._load_alone(box, key, texts[key], deadline)

    def _is_costly(self, variant: SiteVariant) -> bool:
        """Tell whether it may take as long to compile as a whole copy."""
        return False

    def _breaks_brackets(self, text: str) -> bool:
        """Such a text would have the compiler blame those that follow it."""
        code_only = self.dialect.code_only
        return not is_balanced(code_only(text)) and is_balanced(code_only(self._subject.text))

    def _source_with(self, text: str) -> Source:
        source = self._subject.source_with(text)
        return adaptations_for(source)[0].applied_to(source) if source.allows_habits else source

    def _load_batch(
        self, box: Sandbox, texts: Sequence[str], members: Members, deadline: float
    ) -> Iterator[tuple[int, Runnable | None]]:
        while len(members) > 1 and time.monotonic() < deadline:
            merged = self._merged(members)
            self._latest = {}
            built = self._build(box, merged.text, deadline)
            if not isinstance(built, Rejection):
                self._latest = {texts[k]: partial(built, merged.numbers[k]) for k in members}
                yield from ((key, self._latest[texts[key]]) for key in members)
                return
            if not (blamed := {merged.owners[n] for n in built.lines if n in merged.owners}):
                for half in _halves(members):
                    yield from self._load_batch(box, texts, half, deadline)
                return
            yield from ((key, None) for key in blamed)
            members = {key: each for key, each in members.items() if key not in blamed}
        for key in members:
            yield from self._load_alone(box, key, texts[key], deadline)

    def _load_alone(
        self, box: Sandbox, key: int, text: str, deadline: float
    ) -> Iterator[tuple[int, Runnable | None]]:
        if time.monotonic() < deadline:
            self._latest = {}
            built = self._build(box, text, deadline)
            if not isinstance(built, Rejection):
                self._latest = {text: partial(built, 0)}
                yield key, self._latest[text]
            elif time.monotonic() < deadline:
                yield key, None


def _taken(
    queue: deque[tuple[int, SiteVariant | str]], characters: int
) -> dict[int, SiteVariant | str]:
    """Take from the front about so much text, and at least one."""
    taken = {}
    while queue and characters >= 0:
        key, member = queue.popleft()
        taken[key] = member
        characters -= len(member if isinstance(member, str) else member.text) + _EACH_CHARACTERS
    return taken


def _halves(members: Members) -> list[Members]:
    """Split them where that is likeliest to leave one part sound."""
    copies = {key: each for key, each in members.items() if isinstance(each, str)}
    if 0 < len(copies) < len(members):
        return [{key: each for key, each in members.items() if key not in copies}, copies]
    items = [*members.items()]
    return [dict(items[: len(items) // 2]), dict(items[len(items) // 2 :])]


def _with_lines(
    program: MergedProgram, lines: Mapping[int, frozenset[int]], trial: Trial
) -> RawRun:
    """Run a program with probes, and turn those that it reached into lines."""
    run = program(0, trial)
    if run.reached is None or not lines:
        return structs.replace(run, reached=None)
    reached = frozenset(line for probe in run.reached for line in lines.get(probe, ()))
    return structs.replace(run, reached=reached)


def name_of_changed(files: Mapping[str, bytes], main: str) -> str:
    """Find the saved name of the file that holds the variants."""
    marks = (b"grader_variant", b"GraderScreen.variant")
    return next((name for name, data in files.items() if any(m in data for m in marks)), main)
