"""Small tests, each with a valid input and the reference's answer."""

import random
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.authoring.hunt.patterns import (
    SIZES,
    Pattern,
    derived_patterns,
    draw_args,
    listed_patterns,
)
from grader.authoring.hunt.runner import JOB_S, Outcome, Runner, Task
from grader.languages.failures import describe_crash
from grader.model.errors import InputError
from grader.model.limits import MIB, with_allowance
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.problem.cases import SAMPLE, Case, case_like, nearest
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Stop
from grader.storage.yamlfile import Node
from grader.testdata.generation import Job
from grader.testdata.plan import PLAN, Plan
from grader.testdata.programs import as_tool, input_validators, read_solution, read_tool
from grader.testdata.workshop import VALID, validator_args

_MAX_INPUT_BYTES = MIB
_BYTES_FOR_SIZE_SQUARED = 100
_TINY_BYTES = 4096
_GENERATOR_S = 1.0
_FAIR_TRIAL = 10
_SAID_BYTES = 300


class SmallTest(Struct, frozen=True):
    pattern: Pattern
    args: tuple[str, ...]
    input: bytes
    answer: bytes = b""

    @property
    def call(self) -> str:
        return " ".join((self.pattern.generator.name, *self.args))


class Supply:
    """Workers may draw at the same time. No input is given twice."""

    def __init__(self, job: Job, plan: Plan) -> None:
        problem, languages = job.problem, job.languages
        self._problem = problem
        self._patterns = listed_patterns(problem.folder, plan)
        calls = [(p.generator, p.args) for p in self._patterns] or [
            (case.generator, case.generator_args) for case in plan.cases if case.generator
        ]
        if not calls:
            cause = msg("it uses no generator, so there is nothing to draw inputs from. Add one.")
            raise InputError(msg("{path}: {cause}", path=problem.folder / PLAN, cause=cause))
        words: dict[Path, list[str]] = {}
        for path, args in calls:
            words.setdefault(path, []).extend(arg for arg in args if isinstance(arg, str))
        self._generators = {
            path: Runner(job, read_tool(problem, path, languages, words[path]), _GENERATOR_S)
            for path in words
        }
        self._validators = [
            Runner(job, tool) for tool in input_validators(problem, languages).tools
        ]
        self._reference = None
        if not problem.interactive:
            source = read_solution(problem, plan.reference, languages)
            limits = with_allowance(problem.limits, problem.allowances.get(source.language.key))
            self._reference = Runner(job, as_tool(source), max(JOB_S, limits.time_s))
        self._listed = bool(self._patterns)
        if not self._patterns:
            self._patterns = job.pool.submit(lambda box: self._derive(box, plan)).result()
        self._seen: set[int] = set()
        self._least = dict.fromkeys(self._generators, 1)
        self._refused: dict[int, list[SmallTest]] = {}  # by the id of their pattern
        self._fruitful: set[int] = set()
        self._hung: SmallTest | None = None

    def draw(self, box: Sandbox, level: int, count: int, seed: str) -> list[SmallTest]:
        """At most `count`, shortest first."""
        rng = random.Random(seed)
        chosen = rng.choices(self._patterns, k=count)
        drawn = [
            SmallTest(pattern, draw_args(pattern, level, self._least[pattern.generator], rng), b"")
            for pattern in chosen
        ]
        longest = _MAX_INPUT_BYTES if self._listed else _BYTES_FOR_SIZE_SQUARED * SIZES[level] ** 2
        tests = []
        for path, generator in self._generators.items():
            own = [test for test in drawn if test.pattern.generator == path]
            outcomes = generator.many(box, [(test.args, b"") for test in own])
            for test, made in zip(own, outcomes, strict=False):
                if made.facts and made.facts.stopped in (Stop.CPU, Stop.WALL):
                    # As when it draws two different vertices of one.
                    self._hung, self._least[path] = (
                        test,
                        min(self._least[path] + 1, SIZES[level] + 1),
                    )
                if made.status != 0:
                    self._note_refused(test)
                elif hash(made.output) in self._seen:
                    self._fruitful.add(id(test.pattern))
                elif len(made.output) <= longest:
                    self._seen.add(hash(made.output))
                    tests.append(structs.replace(test, input=made.output))
        tests.sort(key=lambda test: len(test.input))
        for validator in self._validators:
            tasks = [_validation(validator, test, test.pattern.settings) for test in tests]
            verdicts = list(zip(tests, validator.many(box, tasks), strict=False))
            for test in (test for test, verdict in verdicts if verdict.status != VALID):
                self._note_refused(test)
            tests = [test for test, verdict in verdicts if verdict.status == VALID]
        self._fruitful.update(id(test.pattern) for test in tests)
        if not self._reference:
            return tests
        answers = self._reference.many(box, [_solving(test) for test in tests])
        solved = (
            structs.replace(test, answer=answer.output)
            if answer.status == 0
            else self.redone(box, test)
            for test, answer in zip(tests, answers, strict=False)
        )
        return [test for test in solved if test]

    def redone(self, box: Sandbox, test: SmallTest) -> SmallTest | None:
        """By ordinary runs, which a batch only imitates. None where it is no good after all."""
        if not self.is_valid(box, test, test.pattern.settings):
            return None
        if not self._reference:
            return test
        answer = self._reference.once(box, _solving(test))
        facts, slow = answer.facts, msg("it does not finish")
        if facts and facts.failed and (not facts.stopped or len(test.input) <= _TINY_BYTES):
            raise InputError(
                msg(
                    "{path} fails on the valid input from '{call}': {cause}. Correct it, or make "
                    "the validator refuse that input.",
                    path=self._reference.tool.source.path,
                    call=test.call,
                    cause=slow if facts.stopped else describe_crash(self._reference.program, facts),
                )
            )
        return structs.replace(test, answer=answer.output) if answer.status == 0 else None

    def is_valid(self, box: Sandbox, test: SmallTest, settings: Sequence[Node]) -> bool:
        return all(
            each.once(box, _validation(each, test, settings)).status == VALID
            for each in self._validators
        )

    def distrust_batches(self) -> None:
        for runner in filter(None, [*self._validators, self._reference]):
            runner.distrust_batches()

    def as_case(self, test: SmallTest, stem: Path) -> Case:
        """Named as a sample, since it has no score."""
        given, answer = stem.with_suffix(".in"), stem.with_suffix(".ans")
        given.write_bytes(test.input)
        answer.write_bytes(test.answer)
        like = case_like(test.pattern.settings, self._problem)
        return like(name=f"{SAMPLE}/{stem.name}", input=str(given), answer=str(answer))

    def why_none(self, box: Sandbox) -> Message:
        refused = next((tests[-1] for tests in self._refused.values()), None)
        return msg(
            "no small input was valid. List calls that make some under 'stress'.{example}",
            example=self._example(box, refused) if refused else NO_MESSAGE,
        )

    def doubts(self, box: Sandbox) -> list[Message]:
        """What kept the drawing from being as wide as the author thinks."""
        doubts = [
            msg(
                "one of the calls under 'stress' gave no valid input.{example}",
                example=self._example(box, tests[-1]),
            )
            for pattern, tests in self._refused.items()
            if self._listed and pattern not in self._fruitful and len(tests) == _FAIR_TRIAL
        ]
        if self._hung:
            cause = msg(
                "'{call}' does not finish. Make the generator refuse such arguments, or list calls "
                "under 'stress'.",
                call=self._hung.call,
            )
            doubts.append(cause)
        return [
            msg("{path}: {cause}", path=self._problem.folder / PLAN, cause=each) for each in doubts
        ]

    def _note_refused(self, test: SmallTest) -> None:
        self._refused.setdefault(id(test.pattern), []).append(test)
        del self._refused[id(test.pattern)][_FAIR_TRIAL:]

    def _example(self, box: Sandbox, test: SmallTest) -> Message:
        runs = [self._generators[test.pattern.generator].once(box, (test.args, b""))]
        if runs[0].status == 0:
            runs += [
                v.once(box, _validation(v, test, test.pattern.settings)) for v in self._validators
            ]
        said = _said(runs) or msg("no message")
        return msg(" For example, '{call}' gives: {said}", call=test.call, said=said)

    def _derive(self, box: Sandbox, plan: Plan) -> list[Pattern]:
        def measure(generator: Path, args: Sequence[str]) -> int | None:
            made = self._generators[generator].once(box, (args, b""))
            return len(made.output) if made.status == 0 else None

        return derived_patterns(plan, measure)


def _solving(test: SmallTest) -> Task:
    return nearest(test.pattern.settings, "args").texts(), test.input


def _validation(validator: Runner, test: SmallTest, settings: Sequence[Node]) -> Task:
    listed, args = nearest(settings, "input_validator_args"), nearest(settings, "args").texts()
    return validator_args(listed, validator.tool, args), test.input


def _said(runs: Sequence[Outcome]) -> str:
    errors = b"".join(run.facts.stderr for run in runs if run.facts)
    return errors[-_SAID_BYTES:].decode(errors="replace").strip()
