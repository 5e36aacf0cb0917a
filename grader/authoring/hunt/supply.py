"""Small tests, each with a valid input and the reference's answer."""

import random
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.authoring.hunt.patterns import Pattern, derived_patterns, draw_args, listed_patterns
from grader.authoring.hunt.runner import Outcome, Runner, Task
from grader.languages.failures import describe_crash
from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.problem.cases import SAMPLE, Case, case_like, nearest
from grader.sandbox.box import Sandbox
from grader.storage.yamlfile import Node
from grader.testdata.generation import Job
from grader.testdata.plan import PLAN, Plan
from grader.testdata.programs import as_tool, input_validators, read_solution, read_tool
from grader.testdata.workshop import VALID, validator_args

_MAX_INPUT_BYTES = MIB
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
            path: Runner(job, read_tool(problem, path, languages, words[path])) for path in words
        }
        self._validators = [Runner(job, tool) for tool in input_validators(problem, languages)]
        self._reference = None
        if not problem.interactive:
            self._reference = Runner(
                job, as_tool(read_solution(problem, plan.reference, languages))
            )
        if not self._patterns:
            self._patterns = job.pool.submit(lambda box: self._derive(box, plan)).result()
        self._seen: set[int] = set()
        self._refused: SmallTest | None = None

    def draw(self, box: Sandbox, level: int, count: int, seed: str) -> list[SmallTest]:
        """At most `count`, shortest first."""
        rng = random.Random(seed)
        chosen = rng.choices(self._patterns, k=count)
        drawn = [SmallTest(pattern, draw_args(pattern, level, rng), b"") for pattern in chosen]
        tests = []
        for path, generator in self._generators.items():
            own = [test for test in drawn if test.pattern.generator == path]
            outcomes = generator.many(box, [(test.args, b"") for test in own])
            for test, made in zip(own, outcomes, strict=False):
                if made.status != 0 or len(made.output) > _MAX_INPUT_BYTES:
                    self._refused = test
                elif hash(made.output) not in self._seen:
                    self._seen.add(hash(made.output))
                    tests.append(structs.replace(test, input=made.output))
        tests.sort(key=lambda test: len(test.input))
        for validator in self._validators:
            tasks = [_validation(validator, test, test.pattern.settings) for test in tests]
            verdicts = list(zip(tests, validator.many(box, tasks), strict=False))
            self._refused = next((t for t, v in verdicts if v.status != VALID), self._refused)
            tests = [test for test, verdict in verdicts if verdict.status == VALID]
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
        if answer.facts and answer.facts.failed and not answer.facts.stopped:
            raise InputError(
                msg(
                    "{path} fails on the valid input from '{call}': {cause}. Correct it, or make "
                    "the validator refuse that input.",
                    path=self._reference.tool.source.path,
                    call=test.call,
                    cause=describe_crash(self._reference.program, answer.facts),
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
        example = NO_MESSAGE
        if test := self._refused:
            runs = [self._generators[test.pattern.generator].once(box, (test.args, b""))]
            if test.input:
                runs += [
                    v.once(box, _validation(v, test, test.pattern.settings))
                    for v in self._validators
                ]
            example = msg(" For example, '{call}' gives: {said}", call=test.call, said=_said(runs))
        return msg(
            "no small input was valid. List calls that make some under 'stress'.{example}",
            example=example,
        )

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
