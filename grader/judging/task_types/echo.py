"""Batch problems in which Python's input() prints the line that it reads, as a terminal would."""

from msgspec import structs

from grader.judging.task_types.base import RunRequest
from grader.judging.task_types.batch import Batch
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.package import TaskTraits
from grader.sandbox.box import Sandbox

# It runs the program from its own file, so that line numbers stay the student's.
_STARTER = """\
import builtins, os, runpy, sys
def input(prompt="", read=builtins.input):
    line = read(prompt)
    print(line)
    return line
builtins.input = input
del sys.argv[0]
if not getattr(sys.flags, "safe_path", False):
    sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
"""


class Echo(Batch):
    traits = TaskTraits(name="echo", label=msg("a problem whose input is echoed"))

    def start(self, box: Sandbox, request: RunRequest) -> None:
        argv = echoing(request.executable.program.language, request.command.argv)
        command = structs.replace(request.command, argv=argv)
        super().start(box, structs.replace(request, command=command))


def echoing(language: Language, words: tuple[str, ...]) -> tuple[str, ...]:
    """Change a command that runs a program, so that Python's input() echoes."""
    if not language.is_python:
        return words
    at = next(n for n, word in enumerate(words) if word.startswith("{program}/"))
    return (*words[:at], "-c", _STARTER, *words[at:])


TASK_TYPE = Echo()
