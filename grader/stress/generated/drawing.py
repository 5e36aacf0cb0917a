"""Drawing tests from generators, each with a valid input and the reference's answer."""

import random
from collections.abc import Collection, Container, Sequence
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.context import Context
from grader.model.limits import MIB
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import Verdict
from grader.problem.package import Problem
from grader.programs.jury import read_jury_program
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Stop
from grader.stress.generated.generated_test import GeneratedTest, edited
from grader.stress.generated.input_generator import InputGenerator
from grader.stress.generated.oracle import Oracle
from grader.stress.generated.patterns import (
    SIZES,
    Pattern,
    derived_patterns,
    draw_args,
    draw_large_args,
    listed_patterns,
)
from grader.stress.small_test import MOST_EDITED_BYTES
from grader.stress.tester import FailingTest, SolutionTester
from grader.testdata.plan import PLAN, Plan
from reference.shrinking import vary_input

_MAX_INPUT_BYTES = MIB
_BYTES_FOR_SIZE_SQUARED = 100
_REFUSALS_TO_WARN = 10
_LARGE_VARIANTS = 16
_STDERR_BYTES = 300


class Generators:
    """Draws tests from a problem's generators. Several threads and searches may share one."""

    def __init__(self, context: Context, problem: Problem, plan: Plan) -> None:
        self._pool, self._problem, self._plan = context.pool, problem, plan
        self._patterns = listed_patterns(problem.folder, plan)
        calls = [(p.generator, p.args) for p in self._patterns] + [
            (case.generator, case.generator_args) for case in plan.cases if case.generator
        ]
        words: dict[Path, list[str]] = {}
        for path, args in calls:
            words.setdefault(path, []).extend(arg for arg in args if isinstance(arg, str))
        self.generators = {
            path: InputGenerator(
                context, problem, read_jury_program(problem, path, context.languages, words[path])
            )
            for path in words
        }
        self.oracle = Oracle(context, problem, plan)
        self._listed = bool(self._patterns)
        self._derived: list[Pattern] | None = None
        if not self._patterns:
            self._patterns = context.pool.submit(self._derived_patterns).result()
        self.least = dict.fromkeys(self.generators, 1)  # the lowest argument that does not hang it
        self._refused: dict[int, list[GeneratedTest]] = {}  # by the id of their pattern
        self._gave_valid: set[int] = set()  # the ids of the patterns that gave a valid input
        self._hung: GeneratedTest | None = None

    def draw(
        self,
        box: Sandbox,
        level: int,
        count: int,
        rng: random.Random,
        seen: set[int],
        constants: Sequence[int] = (),
        secret: Container[bytes] = (),
    ) -> list[GeneratedTest]:
        """Draw up to `count` tests of a size level, in no order.

        Inputs whose hashes are in `seen` are left out, and the new hashes are added to it. Some
        values are the `constants` of the solution under test. No test is a variant of an input
        that is in `secret`.
        """
        made = self._generate(box, level, count // 2, rng)
        distinct = {test.input: test for test in made if test.input not in secret}
        valid, refused = self.oracle.validators.split(box, [*distinct.values()])
        for test in refused:
            self._note_refused(test)
        self._gave_valid.update(id(test.pattern) for test in valid)
        bases = [test for test in valid if len(test.input) <= MOST_EDITED_BYTES // 4]
        varied = self._variants(box, bases, count, rng, constants)
        fresh = {test.input: test for test in (*varied, *valid) if hash(test.input) not in seen}
        chosen = rng.sample([*fresh.values()], min(count, len(fresh)))
        tests = self.oracle.with_answers(box, chosen)
        seen.update(hash(test.input) for test in tests)
        return tests

    def draw_levels(self, levels: Sequence[int], count: int) -> list[GeneratedTest]:
        """Draw up to `count` tests of each level, with fixed seeds. Not for the pool's threads."""
        draw = partial(self.draw, count=count)
        rounds = [
            self._pool.submit(partial(draw, level=n, rng=random.Random(n), seen=set()))
            for n in levels
        ]
        return [test for each in rounds for test in each.result()]

    def _variants(
        self,
        box: Sandbox,
        bases: Sequence[GeneratedTest],
        count: int,
        rng: random.Random,
        constants: Sequence[int],
    ) -> list[GeneratedTest]:
        """Make `count` random edits of the `bases`, and return the valid ones, without answers."""
        if not bases or not self.oracle.may_edit(box, bases[0]):
            return []
        bounds = self.oracle.limits
        both = sorted({*bounds, *(n for n in constants if not bounds or n <= bounds[-1])})
        varied = {}
        for base in rng.choices(bases, k=count):
            limits = rng.choice((bounds, both))
            given = vary_input(base.input, rng, limits, signed=self.oracle.signed)
            varied[given] = edited(base, given)
        return self.oracle.validators.split(box, [*varied.values()])[0]

    def draw_large(self, box: Sandbox, rng: random.Random, seen: set[int]) -> list[GeneratedTest]:
        """Draw one test as large as the plan's own, or none. If it is short, add variants of it."""
        pattern = rng.choice(self._derived_patterns(box) or self._patterns)
        args = draw_large_args(pattern, self.oracle.limits, rng)
        made = self.generators[pattern.generator].run_plain(box, args, large=True)
        if made.status != 0 or hash(made.output) in seen:
            return []
        seen.add(hash(made.output))
        valid, _ = self.oracle.validators.split(
            box, [GeneratedTest(pattern, args, input=made.output)]
        )
        if len(made.output) <= MOST_EDITED_BYTES:
            valid += self._variants(box, valid, _LARGE_VARIANTS, rng, ())
        return self.oracle.with_answers(box, valid)

    def _generate(
        self, box: Sandbox, level: int, count: int, rng: random.Random
    ) -> list[GeneratedTest]:
        requests = [
            GeneratedTest(each, draw_args(each, level, self.least[each.generator], rng))
            for each in rng.choices(self._patterns, k=count)
        ]
        requests[1::2] = [structs.replace(request, plain=False) for request in requests[1::2]]
        longest = _MAX_INPUT_BYTES if self._listed else _BYTES_FOR_SIZE_SQUARED * SIZES[level] ** 2
        tests = []
        for path, generator in self.generators.items():
            own = [each for each in requests if each.pattern.generator == path]
            for test, made in generator.make(box, own):
                if made.run_result and made.run_result.stopped in (Stop.CPU, Stop.WALL):
                    # As when it must draw two different vertices, and there is only one.
                    self._hung = test
                    self.least[path] = min(self.least[path] + 1, SIZES[level] + 1)
                if made.status != 0:
                    self._note_refused(test)
                elif len(test.input) <= (longest if test.plain else MOST_EDITED_BYTES):
                    tests.append(test)
        return tests

    def confirm(
        self,
        box: Sandbox,
        tester: SolutionTester,
        suspect: GeneratedTest,
        verdicts: Collection[Verdict],
    ) -> FailingTest | None:
        """Check a failure by running validator, reference and solution again, as judging does."""
        if (test := self.oracle.recheck(box, suspect)) != suspect:
            self.oracle.disable_batches()
        return tester.failure_on(box, test, verdicts) if test else None

    def why_none(self) -> Message:
        """Say why no test was drawn. Not for the pool's threads."""
        refused = next((tests[-1] for tests in self._refused.values()), None)
        cause = msg(
            "no small input was valid. List calls that make some under 'stress'.{example}",
            example=self._example(refused) if refused else NO_MESSAGE,
        )
        return msg("{path}: {cause}", path=self._problem.folder / PLAN, cause=cause)

    def warnings(self) -> list[Message]:
        """Say what made the tests less varied than the author meant. Not for the pool's threads."""
        warnings = [
            msg(
                "one of the calls under 'stress' gave no valid input.{example}",
                example=self._example(tests[-1]),
            )
            for pattern, tests in self._refused.items()
            if self._listed and pattern not in self._gave_valid and len(tests) == _REFUSALS_TO_WARN
        ]
        if self._hung:
            cause = msg(
                "'{call}' does not finish. Make the generator refuse such arguments, or list calls "
                "under 'stress'.",
                call=self._hung.call,
            )
            warnings.append(cause)
        path = self._problem.folder / PLAN
        return [msg("{path}: {cause}", path=path, cause=each) for each in warnings]

    def _note_refused(self, test: GeneratedTest) -> None:
        self._refused.setdefault(id(test.pattern), []).append(test)
        del self._refused[id(test.pattern)][_REFUSALS_TO_WARN:]

    def _example(self, test: GeneratedTest) -> Message:
        """Quote what the generator and the validators say about a refused test."""

        def stderr(box: Sandbox) -> bytes:
            runs = [self.generators[test.pattern.generator].run_plain(box, test.args)]
            if runs[0].status == 0:
                runs += self.oracle.validators.runs(box, test.input, test.like(self._problem))
            return b"".join(run.run_result.stderr for run in runs if run.run_result)

        said = self._pool.submit(stderr).result()[-_STDERR_BYTES:].decode(errors="replace").strip()
        return msg(
            " For example, '{call}' gives: {said}", call=test.call, said=said or msg("no message")
        )

    def _derived_patterns(self, box: Sandbox) -> list[Pattern]:
        def measure(generator: Path, args: Sequence[str]) -> int | None:
            made = self.generators[generator].run_plain(box, args)
            return len(made.output) if made.status == 0 else None

        if self._derived is None:
            self._derived = self._with_seeds(box, derived_patterns(self._plan, measure))
        return self._derived

    def _with_seeds(self, box: Sandbox, patterns: list[Pattern]) -> list[Pattern]:
        """Give a seed to each generator that uses the library, even where the plan gives none.
        Without one, its inputs would be few, and would repeat the values of the tests."""
        rng = random.Random(0)
        for path, generator in self.generators.items():
            bare = [each for each in patterns if each.generator == path and not each.seeded]
            requests = [
                GeneratedTest(each, draw_args(each, len(SIZES) // 2, 1, rng)) for each in bare
            ]
            if requests and generator.records_draws(box, requests):
                patterns = [
                    structs.replace(p, seeded=p.seeded or p.generator == path) for p in patterns
                ]
        return patterns
