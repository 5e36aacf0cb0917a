"""Python and JavaScript, whose runners load the student's file and then evaluate one snippet."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from grader.languages.commands import Program
from grader.languages.library import JAVASCRIPT_LOADER, PYTHON_LOADER, loader_file
from grader.languages.snippets.base import RUNTIME, Linked, SnippetLanguage
from grader.languages.sources import Source

_OWN_FILES = "grader_own_files"  # Lists the student's files, as against those of the teacher.


class Interpreted(SnippetLanguage):
    def __init__(self, runner_file: str, loader: str, missing_name: str) -> None:
        self._runner_file, self._loader, self.missing_name = runner_file, loader, missing_name

    def link(self, source: Source, snippets: Mapping[int, str], others: Sequence[str]) -> Linked:
        layout = source.layout
        theirs = layout.own_names.keys() - layout.provided if layout else ()
        own = sorted({source.language.source, *theirs})
        ours = {
            self._runner_file: (RUNTIME / self._runner_file).read_bytes(),
            self._loader: loader_file(self._loader),
            _OWN_FILES: "\n".join(own).encode(errors="surrogateescape"),
        }
        beside = (*(dict(source.beside) | ours).items(),)
        return Linked(
            source=structs.replace(source, beside=beside, runtime=source.runtime.union(ours))
        )

    def runner(self, program: Program, linked: Linked) -> Program:
        words = program.language.run
        at = max(n for n, word in enumerate(words) if word.startswith("{program}/"))
        run = (*words[:at], f"{{program}}/{self._runner_file}", *words[at:])
        return structs.replace(program, language=structs.replace(program.language, run=run))


PYTHON = Interpreted(
    "grader_snippet.py",
    PYTHON_LOADER,
    r"""^  File "<test>".*\n(?:    .*\n)*(?:NameError: (?:global )?name '(\w+)'"""
    r"|AttributeError: (?!'NoneType').* has no attribute '(\w+)'"
    r"|ImportError: cannot import name '(\w+)')",
)
JAVASCRIPT = Interpreted(
    "grader_snippet.cjs",
    JAVASCRIPT_LOADER,
    r"^(?:ReferenceError: ([\w$]+) is not defined|TypeError: .*?([\w$]+) is not a (?:function"
    r"|constructor))\n +at (?:.* \()?<test>:",
)
