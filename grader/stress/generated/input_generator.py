"""One of a problem's generators, with its random choices recorded where it allows that."""

from collections.abc import Sequence

from msgspec import structs

from grader.context import Context
from grader.problem.package import Problem
from grader.programs.jury import JuryProgram
from grader.sandbox.box import Sandbox
from grader.stress.generated.generated_test import GeneratedTest
from grader.stress.runner import ProgramOutput, runner_for

_GENERATOR_S = 1.0
_LARGE_S = 10.0
_RECORDER = "generators/_recording.py"
_MOST_DRAWS = 5000  # They must fit in one argument.


class InputGenerator:
    """Runs one generator. generators/_recording.py describes how its draws are recorded."""

    def __init__(self, context: Context, problem: Problem, program: JuryProgram) -> None:
        self._runner = runner_for(context, problem, program, _GENERATOR_S)
        self._records: bool | None = None if _RECORDER in dict(program.source.beside) else False

    def run_plain(self, box: Sandbox, args: Sequence[str], *, large: bool = False) -> ProgramOutput:
        return self._runner.run_one(box, (args, b""), _LARGE_S if large else None)

    def records_draws(self, box: Sandbox, requests: Sequence[GeneratedTest]) -> bool:
        if self._records is None:
            self._records = self._probe(box, requests)
        return bool(self._records)

    def make(
        self, box: Sandbox, requests: Sequence[GeneratedTest]
    ) -> list[tuple[GeneratedTest, ProgramOutput]]:
        """Generate the input of each request, for as many as there is time for. One that is not
        plain replays its draws, or else has them skewed towards the ends of their ranges."""
        if not self.records_draws(box, requests):
            runs = self._runner.run_many(box, [(each.args, b"") for each in requests])
            pairs = zip(requests, runs, strict=False)
            return [
                (GeneratedTest(each.pattern, each.args, input=run.output), run)
                for each, run in pairs
            ]
        tasks = [((*each.args, _draws_argument(each)), b"") for each in requests]
        pairs = zip(requests, self._runner.run_many(box, tasks), strict=False)
        return [(_parse_output(each, run), run) for each, run in pairs]

    def _probe(self, box: Sandbox, requests: Sequence[GeneratedTest]) -> bool | None:
        """Find out if it records its draws, or None if it is too soon to tell. An import is no
        proof: it may use the library's shapes and still read its arguments itself."""
        if not requests:
            return None
        args = requests[0].args
        if (plain := self.run_plain(box, args)).status != 0:
            return self._probe(box, requests[1:10]) if plain.status is not None else None
        given, marked, _ = self.run_plain(box, (*args, "_draws=plain")).output.rpartition(b"\0")
        return bool(marked) and given == plain.output


def _draws_argument(request: GeneratedTest) -> str:
    if request.plain:
        return "_draws=plain"
    return "_draws=" + ("skew" if request.draws is None else ",".join(map(str, request.draws)))


def _parse_output(request: GeneratedTest, made: ProgramOutput) -> GeneratedTest:
    given, marked, record = made.output.rpartition(b"\0")
    words = [word for word in record.split(b",") if word]
    usable = marked and len(words) <= _MOST_DRAWS and all(map(bytes.isdigit, words))
    draws = tuple(map(int, words)) if usable else None
    return structs.replace(request, input=given if marked else made.output, draws=draws)
