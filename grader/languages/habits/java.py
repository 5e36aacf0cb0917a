"""Beginners' habits in Java: a Scanner's read as a pause, which throws at the end of the input."""

import re
from collections.abc import Iterator

from grader.languages.c_text import edited
from grader.languages.habits.adaptation import Adaptation, editing
from grader.languages.jvm import code_only
from grader.languages.sources import Source

_READ = (
    r"(?:[\w.]+|\(?new\s+[\w.]*Scanner\s*\(\s*System\.in\s*\)\)?)\s*\.\s*next(?:Line)?\s*\(\s*\)"
)
_STATEMENT = re.compile(rf"(?<![\w.])(?!\.)(?:String\s+(?P<name>\w+)\s*=\s*)?{_READ}\s*;")
# What may stand before a statement, once all that is in brackets is taken out.
_HEADERS = re.compile(
    r"(?>(?:\s*+(?:(?:if|for|while)\s*\(\)|else\b|do\b|(?:case\b[^:>]*|default\s*)(?::|->)))*)\s*"
)
_MOST_READS = 200  # Each may cost a search of the whole source.
_PIECE = re.compile(r"[^{};]*[{};]")
# The header of a for loop is cut at its semicolons, which leaves a bracket with no partner.
_LOOP = re.compile(r"\b(?:for|while|do)\b|\{[^(){]*\)\s*\{")
_EXPECTS_THE_END = re.compile(r"\bcatch\s*\([^)]{0,200}\bNoSuchElementException\b")
_CATCHES_ALL = re.compile(r"\bcatch\s*\([^)]{0,200}\b(?:(?:Runtime)?Exception|Throwable)\b")
# A pause is forgiven once for each chain of calls. If it comes again, its loop must end.
_FORGIVING = (
    "{{ try {{ {read} }} catch (java.util.NoSuchElementException grader$end) {{ "
    'java.lang.String grader$key = "grader.pause.{place}." + '
    "java.util.Arrays.hashCode(grader$end.getStackTrace()); "
    "int grader$count = java.lang.Integer.getInteger(grader$key, 0); "
    'java.lang.System.setProperty(grader$key, "" + ++grader$count); '
    'if (grader$count > java.lang.Integer.getInteger("grader.pauses", 1)) throw grader$end; }} }}'
)
# For a run in which the loop may be a test's own.
REPEATED_PAUSES = "-Dgrader.pauses=1000"


def adapt(source: Source) -> Adaptation:
    # A handler in one file may catch what a read in another throws.
    whole = "\n".join(map(code_only, [source.text, *source.other_texts.values()]))
    if not 0 < len(re.findall(r"\.\s*next(?:Line)?\b", whole)) <= _MOST_READS:
        return Adaptation()
    expects_the_end, catches_all = (
        bool(_EXPECTS_THE_END.search(whole)),
        bool(_CATCHES_ALL.search(whole)),
    )
    return editing(source, lambda text: edited(text, _pauses(text, expects_the_end, catches_all)))


def _pauses(text: str, expects_the_end: bool, catches_all: bool) -> Iterator[tuple[int, int, str]]:
    """Yield an edit for each read whose line is thrown away, unless the program may count on its
    exception."""
    code = code_only(text)
    blocks: list[str] = []  # What stands before each open brace.
    for piece in _PIECE.finditer(code, 0, code.rfind("}") + 1):
        if piece[0].endswith("{"):
            blocks.append(piece[0])
        elif piece[0].endswith("}"):
            del blocks[-1:]
        elif (read := _STATEMENT.search(piece[0])) and not _is_used(read["name"], code):
            headers = _with_empty_brackets(piece[0][: read.start()])
            if not _HEADERS.fullmatch(headers) or _is_value_of_switch(headers, blocks):
                continue
            around = " ".join([*blocks, headers])
            may_be_caught = re.search(r"\btry\b", around) or not re.search(r"\bmain\b", around)
            if not (may_be_caught and (expects_the_end or (catches_all and _LOOP.search(around)))):
                start, end = piece.start() + read.start(), piece.end()
                yield (
                    start,
                    end,
                    _FORGIVING.format(read=text[start:end], place=f"{len(text)}.{start}"),
                )


def _is_value_of_switch(headers: str, blocks: list[str]) -> bool:
    """Whether the read follows an arrow in a switch that is an expression, not a statement."""
    return "->" in headers and not re.match(r"\s*switch\b", "".join(blocks[-1:]))


def _with_empty_brackets(code: str) -> str:
    """Take out what is in brackets. One that closes with no partner ends a for loop's header."""
    kept: list[str] = []
    depth = 0
    for character in code:
        if character == ")" and not depth:
            kept = ["for ()"]
            continue
        if character == ")":
            depth -= 1
        if not depth:
            kept.append(character)
        if character == "(":
            depth += 1
    return "".join(kept)


def _is_used(name: str | None, code: str) -> bool:
    return name is not None and len(re.findall(rf"\b{name}\b", code)) > 1
