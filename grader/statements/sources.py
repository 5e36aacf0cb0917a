"""Which statements and editorials a problem has, and which one a reader gets."""

import re
from pathlib import Path

from msgspec import Struct

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.model.progress import Progress
from grader.problem.package import Problem, inside

_NAME = lazy_pattern(r"(problem|solution)(?:\.([a-z]{2,3}(?:[-_][a-z]{2})?))?\.(md|tex|pdf)", re.I)
_STATEMENT_FOLDERS = ("statement", "problem_statement")  # The second is the legacy format's.


class StatementSource(Struct, frozen=True, kw_only=True):
    """The file of a statement or an editorial, in one language."""

    path: Path
    language: str
    format: str  # md, tex or pdf
    editorial: bool = False
    image_folders: tuple[Path, ...] = ()  # Searched in this order.


def normal_code(code: str) -> str:
    language, _, country = code.partition(".")[0].replace("_", "-").partition("-")
    return f"{language.lower()}-{country.upper()}".removesuffix("-")


def nearest_language(wanted: str, known: list[str]) -> str | None:
    """Find the known language code nearest to `wanted`: pt finds pt-BR, and pt-BR finds pt."""
    code = normal_code(wanted)
    related = [k for k in known if normal_code(k).partition("-")[0] == code.partition("-")[0]]
    return min(related, key=lambda k: (normal_code(k) != code, len(k), k), default=None)


def find_sources(problem: Problem, *, editorial: bool) -> list[StatementSource]:
    statements = [problem.folder / name for name in _STATEMENT_FOLDERS]
    return [
        StatementSource(
            path=path,
            language=normal_code(found[2] or "en"),
            format=found[3].lower(),
            editorial=editorial,
            image_folders=(folder, *statements) if editorial else (folder,),
        )
        for folder in ([problem.folder / "solution"] if editorial else statements)
        for path in sorted(inside(problem.folder, folder).glob("*"))
        if (found := _NAME.fullmatch(path.name)) and (found[1].lower() == "solution") == editorial
    ]


def choose_source(
    problem: Problem, wanted: str, progress: Progress, *, editorial: bool
) -> StatementSource:
    sources = find_sources(problem, editorial=editorial)
    usable = {source.language: source for source in sources[::-1] if source.format == "md"}
    if code := nearest_language(wanted, list(usable)):
        return usable[code]
    if usable:
        other = usable[nearest_language("en", list(usable)) or min(usable)]
        # A course is given in one language, and an exercise's is only guessed from its words.
        if not problem.exercise:
            progress.warn(
                msg(
                    "{folder} has no Markdown text in '{language}', so {name} is used.",
                    folder=other.path.parent,
                    language=wanted,
                    name=other.path.name,
                )
            )
        return other
    if sources:
        raise InputError(
            msg(
                "{path} is {format}, which this version of grader cannot render. Write {name} "
                "in Markdown.",
                path=sources[0].path,
                format="LaTeX" if sources[0].format == "tex" else "PDF",
                name=sources[0].path.with_suffix(".md").name,
            )
        )
    name = "solution/solution" if editorial else "statement/problem"
    raise InputError(
        msg(
            "{path} does not exist. Write it in Markdown.",
            path=problem.folder / f"{name}.{normal_code(wanted)}.md",
        )
    )
