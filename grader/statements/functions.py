"""What a function exercise's sheet adds: the function's first line, in each language."""

from collections.abc import Mapping

from msgspec import structs

from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.functions.dialects import dialect_of
from grader.problem.functions.signature import spec_in
from grader.problem.package import Problem, allows
from grader.problem.rules import grammar_of
from grader.statements.document import Element, Sample, Text
from grader.statements.samples import visible


def with_declarations(
    text: Text, problem: Problem, language: str, languages: Mapping[str, Language]
) -> Text:
    """Put them before the examples."""
    spec = spec_in(problem.task_files)
    names: dict[str, str] = {}  # By declaration, which Python and PyPy share.
    for each in sorted(
        languages.values(), key=lambda each: (each.key != grammar_of(each), each.key)
    ):
        if allows(problem, each):
            names.setdefault(dialect_of(each).declaration(spec), each.name)
    lead = msg("Write this function. It is called directly, and what it prints is ignored.")
    width = max(map(len, names.values()), default=0)
    lines = "\n".join(f"{name:{width}}  {declaration}" for declaration, name in names.items())
    added = (Element("p", (lead.render(language),)), Element("pre", (visible(lines),)))
    body = text.body
    at = next((at for at, each in enumerate(body) if isinstance(each, Sample)), len(body))
    return structs.replace(text, body=(*body[:at], *added, *body[at:]))
