"""Checking a submission against the rules, and what a breach does to its result."""

import re
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.context import Context
from grader.judging.evaluation import withheld
from grader.judging.judge import Judge
from grader.judging.rules.breaches import breaches_of
from grader.judging.rules.surveying import survey_in
from grader.languages.sources import HEADERS, decode_source
from grader.languages.submission import Submission
from grader.model.errors import JudgeError, describe_failure
from grader.model.messages import joined, msg
from grader.model.results import Breach, Result, Verdict
from grader.problem.package import Problem
from grader.problem.rules import cannot_check, grammar_of
from grader.storage.text import path_text

_INCLUDED = re.compile(rb'#[ \t]*include[ \t]*"([^"\n]*\w)"')


def breaches_in(context: Context, problem: Problem, submission: Submission) -> list[Breach]:
    """List the rules that a submission breaks. Raises JudgeError if that cannot be told."""
    if not problem.rules:
        return []
    if not (grammar := grammar_of(submission.language)):
        raise JudgeError(cannot_check(submission.language))
    # A driver, or any other file of the problem's, may call the submission's functions.
    folder = problem.included.folder_for(submission.language)
    included = problem.included.files[folder].values() if folder is not None else ()
    entries = {
        word for data in included for word in re.findall(r"\w+", data.decode(errors="replace"))
    }
    survey = partial(survey_in, texts=_texts_of(submission), grammar=grammar, entries=entries)
    return breaches_of(problem.rules, context.pool.submit(survey, (0, -1)).result(), grammar)


def _texts_of(submission: Submission) -> dict[str, str]:
    """Return the text of each source file, the main one first."""
    if submission.is_project:
        return submission.texts
    language, files = submission.language, submission.files
    endings = (*language.extensions, Path(language.source).suffix)
    if grammar_of(language) in ("c", "cpp"):  # An #include may name a file of any ending.
        named = b" ".join(name for data in files.values() for name in _INCLUDED.findall(data))
        endings += (*HEADERS, *(Path(name).name for name in named.decode(errors="replace").split()))
    names = [submission.entry, *sorted(name for name in files if name.endswith(endings))]
    return {path_text(n): decode_source(files[n], Path(n), language).text for n in names}


def held_to_the_rules(judge: Judge, submission: Submission, result: Result) -> Result:
    """Make a result an RV if its source breaks a rule, or a JE if that cannot be told."""
    rules = judge.problem.rules
    if not rules or result.verdict in (Verdict.CE, Verdict.JE):
        return result
    try:
        breaches = breaches_in(judge.context, judge.problem, submission)
    except (JudgeError, OSError) as error:
        return withheld(judge, result, describe_failure(error))
    if not breaches:
        return result
    if rules.deduct is None:
        score, cost = 0.0, msg("A program that breaks a rule scores 0, whatever tests it passes.")
    else:
        score = round(max(result.score - rules.deduct, min(result.score, 0)), 6)
        cost = msg("Breaking the rules costs {points} points.", points=rules.deduct)
    # Each group loses its share, since a grade may be made of the best groups of several attempts.
    kept = score / result.score if result.score else 0
    groups = (
        structs.replace(group, verdict=Verdict.RV, score=round(group.score * kept, 6))
        for group in result.groups
    )
    return structs.replace(
        result,
        verdict=Verdict.RV,
        score=int(score) if score == int(score) else score,
        message=joined([*(each.message for each in breaches), cost]),
        breaches=tuple(breaches),
        groups=tuple(groups),
    )
