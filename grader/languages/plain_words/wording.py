"""Finding the plain words for a result."""

import re
from pathlib import PurePath

from grader.languages.plain_words import c_family, java, python
from grader.languages.plain_words.common import Rules
from grader.model.language import Language
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import Result, Verdict

_BY_ENDING = {".c": c_family, ".cpp": c_family, ".py": python, ".java": java}
_LINE_CHARACTERS = 300
_LINES_OF_AN_ERROR = 5
_ERROR = re.compile(r"^(?![ \t]).*(?:\berror: |\wError: |undefined reference to )")
_PLACES = (
    re.compile(r"^(?P<file>[^:]+):(?P<line>\d{1,9}):"),
    re.compile(r'^  File "(?P<file>.+)", line (?P<line>\d{1,9})'),
    re.compile(r"\((?P<file>[^()]+), line (?P<line>\d{1,9})\)$"),
)
_QUOTES = str.maketrans("\u2018\u2019", "''")


def plain_words_for(result: Result, language: Language, *, names_file: bool) -> Message:
    """Explain the first compile error, or a test's exception. Empty if it is not a common one.

    The words for an exception have no blanks, so they carry nothing of a secret test.
    """
    if not (rules := _BY_ENDING.get(PurePath(language.source).suffix)):
        return NO_MESSAGE
    if result.verdict is Verdict.CE:
        return _for_compile_log(result.compile_log, rules.COMPILE_ERRORS, names_file=names_file)
    crashed = (test for test in result.tests if test.verdict is Verdict.RTE)
    test = next(crashed, None)
    return _meaning(test.message.render("en"), rules.EXCEPTIONS) if test else NO_MESSAGE


def _for_compile_log(log: str, rules: Rules, *, names_file: bool) -> Message:
    # Later errors often follow from the first, and would mislead.
    lines = [line[:_LINE_CHARACTERS] for line in log.translate(_QUOTES).splitlines()]
    first = next((at for at, line in enumerate(lines) if _ERROR.match(line)), None)
    if first is None:
        return NO_MESSAGE
    details = (line for line in lines[first:][:_LINES_OF_AN_ERROR] if line.startswith("  symbol:"))
    said, code = "\n".join([lines[first], *details]), _marked_code(lines[first + 1 : first + 3])
    if not (meaning := _meaning(said, rules, code)):
        return NO_MESSAGE
    own = (pattern.search(lines[first]) for pattern in _PLACES)
    traceback = map(_PLACES[1].search, reversed(lines[:first]))
    if not (place := next(filter(None, (*own, *traceback)), None)):
        return meaning
    line = int(place["line"])
    if names_file:
        return msg("{file}, line {line}: {text}", file=place["file"], line=line, text=meaning)
    return msg("Line {line}: {text}", line=line, text=meaning)


def _marked_code(lines: list[str]) -> str:
    """Join the line of code that javac quotes with the caret under it, as in "int a^ b;"."""
    if len(lines) < 2 or lines[1].strip() != "^":
        return ""
    column = lines[1].index("^")
    return f"{lines[0][:column]}^{lines[0][column:]}"


def _meaning(said: str, rules: Rules, code: str = "") -> Message:
    for condition, meaning in rules:
        pattern, in_code = (condition, "") if isinstance(condition, str) else condition
        if (found := re.search(pattern, said)) and re.search(in_code, code):
            return Message(meaning.template, dict(found.groupdict()))
    return NO_MESSAGE
