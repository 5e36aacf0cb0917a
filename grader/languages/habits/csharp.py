"""Beginners' habits in C#: Console.ReadKey() as a pause, which throws where there is no console."""

import re

from grader.languages.c_text import edited
from grader.languages.habits.adaptation import Adaptation
from grader.languages.jvm import code_only
from grader.languages.sources import Source

_PAUSE = re.compile(
    r"(?:\A|(?<=[;{}):])|\belse\b)\s*+((?:(?:System\.)?Console\.)ReadKey\((?:true|false)?\)[ \t]*;)"
)
# config.yaml's command reads this file. Only such a build, like an IDE's, knows a crash's line.
_DEBUG_BUILD = {"grader-habits.rsp": b"-optimize- -debug:embedded\n"}


def adapt(source: Source) -> Adaptation:
    edits = [(*found.span(1), "{ }") for found in _PAUSE.finditer(code_only(source.text))]
    return Adaptation(
        text=edited(source.text, edits) if edits else None, compile_files=_DEBUG_BUILD
    )
