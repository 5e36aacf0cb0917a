"""A shown result as plain data, in the reader's language: for the API, and for reports to other
tools. It is made from a `Shown`, so it cannot hold what was left out."""

import math

from msgspec import Struct

from grader.feedback import repairs
from grader.feedback.panes import panes_of
from grader.feedback.shown import Shown, ShownGroup, ShownTest
from grader.model.explanation import Explanation
from grader.model.messages import msg
from grader.model.results import Verdict


class TitledText(Struct, frozen=True):
    """A text of several lines, such as an input, with its heading."""

    title: str
    text: str


class PlainTest(Struct, frozen=True, kw_only=True):
    """One test's result. A secret test has no time, memory or texts."""

    name: str
    verdict: Verdict
    message: str
    cpu_s: float | None
    memory_kib: int | None
    texts: list[TitledText]


class PlainGroup(Struct, frozen=True, kw_only=True):
    """Tests that are scored together. `tests` has those that ran, of `size`."""

    title: str
    verdict: Verdict | None
    score: float | None
    max_score: float | None
    size: int
    tests: list[PlainTest]


class PlainResult(Struct, frozen=True, kw_only=True):
    """A result. A judge error has no score, and an unbounded score no maximum."""

    verdict: Verdict
    score: float | None
    max_score: float | None
    messages: list[str] = []
    compile_log: str = ""
    groups: list[PlainGroup] = []
    counterexample: list[TitledText] = []
    hints: list[str] = []


def plain_result(verdict: Verdict, score: float, most: float, shown: Shown | None) -> PlainResult:
    has_failed = verdict is Verdict.JE
    points, top = (None, None) if has_failed else (score, _bounded(most))
    if not shown:
        return PlainResult(verdict=verdict, score=points, max_score=top)
    said = [*shown.notes, shown.message, shown.plain_words]
    said += [msg("The judge failed. That is not your fault, and it is no zero.")] * has_failed
    return PlainResult(
        verdict=verdict,
        score=points,
        max_score=top,
        messages=[str(each) for each in said if each],
        compile_log=shown.compile_log,
        groups=[*map(_group, shown.groups)],
        counterexample=_counterexample(shown.explanation) if shown.explanation else [],
        hints=_hints(shown.explanation) if shown.explanation else [],
    )


def _bounded(most: float | None) -> float | None:
    return None if most is None or math.isinf(most) else most


def _group(group: ShownGroup) -> PlainGroup:
    return PlainGroup(
        title=str(group.title),
        verdict=group.verdict,
        score=group.score,
        max_score=_bounded(group.max_score),
        size=group.size,
        tests=[*map(_test, group.tests)],
    )


def _test(test: ShownTest) -> PlainTest:
    rows = panes_of(test.sample, test.verdict) if test.sample else []
    texts = [
        TitledText(str(pane.title), pane.content.text + "[…]" * pane.content.cut)
        for row in rows
        for pane in row
    ]
    if test.stderr.strip():
        texts.append(TitledText(str(msg("The end of its error output:")), test.stderr))
    return PlainTest(
        name=test.title or test.name or str(test.number),
        verdict=test.verdict,
        message="\n".join(filter(None, (str(test.message), test.team_message))),
        cpu_s=test.cpu_s,
        memory_kib=test.memory_kib,
        texts=texts,
    )


def _counterexample(explanation: Explanation) -> list[TitledText]:
    if not (found := explanation.counterexample):
        return []
    texts = [(msg("A small input on which it fails:"), found.input)]
    if found.transcript is not None:
        texts += [(msg("Transcript (< the judge, > the submission):"), found.transcript)]
    elif found.expected or found.output:
        texts += [(msg("Expected output:"), found.expected), (msg("Its output:"), found.output)]
    return [TitledText(str(title), text) for title, text in texts]


def _hints(explanation: Explanation) -> list[str]:
    hints = [str(each.text) for each in explanation.advice]
    if repair := explanation.repair:
        diff = (f"{e.number or '':>4} {e.sign} {e.text}" for hunk in repair.diff for e in hunk)
        hints.append("\n".join([str(repairs.heading(repair)), *diff]))
    return hints
