"""Python and JavaScript, whose runners load the student's file and then evaluate one snippet."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from grader.languages.commands import Program
from grader.languages.snippets.base import RUNTIME, Linked, SnippetLanguage
from grader.languages.sources import Source


class Interpreted(SnippetLanguage):
    def __init__(self, runner_file: str, missing_name: str) -> None:
        self._runner_file, self.missing_name = runner_file, missing_name

    def link(self, source: Source, snippets: Mapping[int, str], others: Sequence[str]) -> Linked:
        runner = (self._runner_file, (RUNTIME / self._runner_file).read_bytes())
        return Linked(source=structs.replace(source, beside=(*source.beside, runner)))

    def runner(self, program: Program, linked: Linked) -> Program:
        words = program.language.run
        at = max(n for n, word in enumerate(words) if word.startswith("{program}/"))
        run = (*words[:at], f"{{program}}/{self._runner_file}", *words[at:])
        return structs.replace(program, language=structs.replace(program.language, run=run))


PYTHON = Interpreted(
    "grader_snippet.py",
    r"""^  File "<test>".*\n(?:    .*\n)*(?:NameError: (?:global )?name '(\w+)'"""
    r"|AttributeError: (?!'NoneType').* has no attribute '(\w+)'"
    r"|ImportError: cannot import name '(\w+)')",
)
JAVASCRIPT = Interpreted(
    "grader_snippet.cjs",
    r"^(?:ReferenceError: ([\w$]+) is not defined|TypeError: .*?([\w$]+) is not a (?:function"
    r"|constructor))\n +at (?:.* \()?<test>:",
)
