"""A contest's grades in full. The page's table and every download are views of the same value."""

from msgspec import structs

from grader.grading.attempts import Attempt
from grader.grading.gradebook import Gradebook
from grader.grading.grades import make_gradebook
from grader.model.limits import Limits, with_allowance
from grader.model.results import Result, Verdict
from grader.web.models import Details
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import RULED, attempts_of, doubt_about
from grader.web.scores.rules import ListRules, counting_for
from grader.web.stored import result_in, texts_in


def gradebook_of(rules: ListRules, default_limits: Limits) -> Gradebook:
    contest, states = rules.contest, {each.name: each for each in rules.problems}
    submissions = sorted(counting_for(rules), key=lambda each: each.pk)
    ruled = {each.pk for each in submissions if each.is_ruled}
    attempts = attempts_of(
        submissions, rules.accounts, lambda each: doubt_about(each, states[each.problem])
    )

    def result_of(attempt: Attempt) -> Result:
        if int(attempt.key) in ruled and not attempt.doubt:
            return _ruled_result(attempt, states[attempt.problem], default_limits)
        result = result_in(Details.objects.get(pk=int(attempt.key)))
        # A stored JE has no score to mislead, and tells the instructor its cause.
        if not result or (attempt.doubt and result.verdict is not Verdict.JE):
            return _no_result(attempt, states[attempt.problem], default_limits)
        explanation = result.explanation if contest.explains else None
        return structs.replace(result, path=attempt.origin.path, explanation=explanation)

    def texts_of(attempt: Attempt) -> dict[str, str]:
        details = Details.objects.only("source", "texts").get(pk=int(attempt.key))
        return texts_in(details, attempt.origin.name)

    return make_gradebook(
        rules.students.values(),
        attempts,
        rules.columns,
        rules.policy,
        result_of=result_of,
        texts_of=texts_of,
        doubts=rules.doubts,
    )


def _ruled_result(attempt: Attempt, problem: ProblemState, default_limits: Limits) -> Result:
    """Return the jury's verdict with no tests, since the judge's no longer stand."""
    return structs.replace(
        _no_result(attempt, problem, default_limits),
        verdict=attempt.verdict,
        score=attempt.score,
        notes=(RULED,),
    )


def _no_result(attempt: Attempt, problem: ProblemState, default_limits: Limits) -> Result:
    loaded = problem.entry.loaded
    limits = loaded.snapshot.problem.limits if loaded else default_limits
    return Result(
        problem=problem.name,
        source=attempt.origin.name,
        path=attempt.origin.path,
        language=attempt.language,
        verdict=Verdict.JE,
        score=0,
        max_score=problem.column.max_score,
        isolation="",
        limits=with_allowance(limits, None),
        allowance=None,
        compile_log="",
        message=attempt.doubt,
        assumptions=(),
        groups=(),
        tests=(),
    )
