"""The search for a counterexample that a student may see."""

from msgspec import structs

from grader.authoring.hunt.small_test import MOST_EDITED_BYTES
from grader.authoring.hunt.stress import Terms, hunt
from grader.authoring.hunt.subject import Failure
from grader.explaining.behaviour import FAILURES
from grader.explaining.materials import Materials
from grader.judging.trial import Trial
from grader.languages.sources import Source
from grader.model.errors import InputError
from grader.model.explanation import Counterexample
from grader.model.messages import Message, msg
from grader.model.results import Result, Verdict
from reference.shrinking import numbers_in

_SEARCHING = 0.7  # of the time; the rest is kept for shrinking a late find
_CANNOT_SEARCH = msg("No input was looked for, since new tests cannot be made for this problem.")


def search(
    materials: Materials, source: Source, trial: Trial, seconds: float, lanes: int | None
) -> Failure | Message:
    """Or why there is none. It starts from the generators alone: what is shrunk from a secret test
    could give that test away."""
    if not (supply := materials.supply()):
        return _CANNOT_SEARCH
    terms = Terms(
        verdicts=FAILURES,
        known=materials.fingerprints(),
        most_bytes=MOST_EDITED_BYTES,
        constants=numbers_in(source.text),
        shrink_s=seconds * (1 - _SEARCHING),
        lanes=lanes,
    )
    try:
        outcome = hunt(materials.job, supply, trial, seconds * _SEARCHING, 0, terms)
    except InputError as error:
        materials.warn(error)
        return _CANNOT_SEARCH
    return outcome.failure or msg(
        "No small failing input was found among {count} tried. The mistake may need a large or "
        "rare one.",
        count=outcome.tests,
    )


def hurried(trial: Trial, result: Result) -> Trial:
    """For small inputs. One on which it runs for ever must not use up the budget."""
    ended = [test.cpu_s for test in result.tests if test.verdict is not Verdict.TLE]
    time_s = min(trial.limits.time_s, 5 * min(ended, default=0.1) + 0.1)
    return structs.replace(trial, limits=structs.replace(trial.limits, time_s=time_s), overtime=1)


def as_counterexample(failure: Failure) -> Counterexample:
    return Counterexample(
        input=_text(failure.test.input),
        expected=_text(failure.test.answer),
        output=_text(failure.output),
        verdict=failure.result.verdict.value,
        message=failure.result.message,
        transcript=failure.result.transcript,
    )


def _text(data: bytes) -> str:
    return data[:MOST_EDITED_BYTES].decode(errors="replace")
