"""Running a Python program's tests as forks of one interpreter. launcher/zygote.c does the forking.

Other runtimes have started threads by the time that they open the program, and cannot be forked.
"""

from pathlib import Path

from msgspec import structs

from grader.languages.commands import Program
from grader.languages.sources import Source
from grader.model.patterns import lazy_pattern
from grader.sandbox.command import Command

_FOLDER = "grader-start"
_HOOK = f"{_FOLDER}/usercustomize.py"
# What could notice runtime/quick_exit.py, or mislead it.
_SEES_THE_EXIT = lazy_pattern(
    r"__(?:del|file|dict|main)__(?![\"'])|\b(?:gc|weakref|ctypes|cffi|globals|vars|locals|modules)\b"
)


def files_for_forks(source: Source) -> dict[str, bytes]:
    """Return what is to be stored with a source's built files, for its forks to end quickly."""
    if not source.language.is_python or _SEES_THE_EXIT.search(source.all_text):
        return {}
    return {_HOOK: (Path(__file__).parent / "runtime/quick_exit.py").read_bytes()}


def as_fork(program: Program, command: Command) -> Command:
    """Have a command's runs forked, if they can be, from the moment at which it is about to open
    the last of the program's files that it names."""
    own = [word for word in command.argv[1:] if word.startswith("{program}/")]
    if not (own and program.folder and program.language.is_python) or program.toolchain.is_plain:
        return command
    environment = dict(command.environment)
    if (program.folder / _HOOK).exists():
        folders = (f"{{program}}/{_FOLDER}", environment.get("PYTHONPATH"))
        environment["PYTHONPATH"] = ":".join(filter(None, folders))
    return structs.replace(command, fork_at=own[-1], environment=tuple(environment.items()))
