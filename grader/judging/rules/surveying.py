"""Surveying a source in the sandbox, since the parser is native code."""

from collections.abc import Collection, Mapping

from grader.judging.parser_runs import call_parser
from grader.model.errors import JudgeError, describe_failure
from grader.model.messages import Message, msg
from grader.sandbox.box import Sandbox
from reference.syntax.survey import Fact

_SURVEY = "reference.syntax.survey.survey_files"


def survey_in(
    box: Sandbox, texts: Mapping[str, str], grammar: str, entries: Collection[str]
) -> list[Fact]:
    """List what a program's files use and define. Raises JudgeError if that cannot be found out."""
    try:
        [facts] = call_parser(box, _SURVEY, grammar, [(texts, grammar, [*entries])], list[Fact])
    except JudgeError as error:
        facts = describe_failure(error)
    if isinstance(facts, Message):
        raise JudgeError(
            msg("the source could not be checked against the rules: {cause}", cause=facts)
        )
    return facts
