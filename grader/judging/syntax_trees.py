"""Syntax trees of students' sources, which are parsed only in the sandbox."""

from collections.abc import Sequence

from grader.context import Context
from grader.judging.parser_runs import call_parser
from grader.sandbox.box import Sandbox
from reference.syntax import SyntaxNode
from reference.syntax.flat import FlatNode, tree_of

MAX_CHARACTERS = 256 * 1024
TEXT_S = 3
_PARSE = "reference.syntax.flat.parse_flat"


def parse_in_sandbox(
    box: Sandbox, context: Context, texts: Sequence[str], grammar: str, *, comments: bool = False
) -> list[SyntaxNode | None]:
    """Parse many texts in one run, as `reference.syntax.parse` does.

    A text gives None if it is too long, crashes the parser or takes it more than TEXT_S. One with
    a syntax error has a tree. Raises JudgeError if the parser cannot start.
    """
    distinct = [text for text in dict.fromkeys(texts) if len(text) <= MAX_CHARACTERS]
    calls = [(text, grammar, comments) for text in distinct]
    answers = call_parser(box, _PARSE, grammar, calls, list[FlatNode], TEXT_S)
    flats = dict(zip(distinct, answers, strict=True))
    return [tree_of(t, flat) if isinstance(flat := flats.get(t), list) else None for t in texts]
