"""Running a program's tests as forks of one started runtime. launcher/zygote.h has the method."""

from pathlib import Path

from msgspec import structs

from grader.languages.commands import Program
from grader.languages.sources import Source
from grader.model.patterns import lazy_pattern
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command

_FOLDER = "grader-start"  # Among the built files.
_HOOK, _QUICK_EXIT = "usercustomize.py", "grader_quick_exit.py"
_MOST_CPU_S, _MOST_OF_THE_LIMIT = 0.25, 0.25
_RUNTIME = Path(__file__).parent / "runtime"
_AGENT, _PARTS = f"{_FOLDER}/agent.jar", f"{_FOLDER}/parts"
# What could notice runtime/grader_quick_exit.py, or mislead it.
_SEES_THE_EXIT = lazy_pattern(
    r"__(?:del|file|dict|main)__(?![\"'])|\b(?:gc|weakref|ctypes|cffi|globals|vars|locals|modules)\b"
    r"|\b(?:settrace|setprofile|monitoring|addaudithook)\b"
)


def files_for_forks(
    sandbox: Sandbox, cache: Path, source: Source, unbuilt: Program, folder: Path
) -> dict[str, bytes]:
    """Return what is to be stored with the built files in `folder`, for its forks."""
    if unbuilt.toolchain.is_plain:
        return {}
    if source.language.is_python:
        names = [_HOOK] if _SEES_THE_EXIT.search(source.all_text) else [_HOOK, _QUICK_EXIT]
        return {f"{_FOLDER}/{name}": (_RUNTIME / name).read_bytes() for name in names}
    if source.language.compile[:1] == ("javac",):
        from grader.languages.speedups import java

        parts = java.parts_to_load(source, folder)
        if parts and (jar := java.own_jar(sandbox, cache, unbuilt)):
            return {_AGENT: java.path_of(jar).read_bytes(), _PARTS: ",".join(parts).encode()}
    return {}


def as_fork(program: Program, command: Command) -> Command:
    """Have a command's runs forked, if its runtime is one that can be.

    A fork gets only a little time. A run that needs more gains little, and is made again as a new
    start, so that no fork's time ever decides a verdict.
    """
    if not program.folder or program.toolchain.is_plain:
        return command
    short = structs.replace(command, cpu_s=min(_MOST_CPU_S, command.cpu_s * _MOST_OF_THE_LIMIT))
    if program.language.is_python:
        forked = _python_fork(program.folder, short)
    else:
        forked = _java_fork(program.folder, short) if program.language.run[0] == "java" else short
    return forked if forked.fork_at else command


def _python_fork(folder: Path, command: Command) -> Command:
    """Fork as it is about to open the last of the program's files that the command names."""
    if not (own := [word for word in command.argv[1:] if word.startswith("{program}/")]):
        return command
    environment = dict(command.environment)
    # With such a flag the hook is not loaded, and would be left to the processes that it starts.
    if (folder / _FOLDER / _HOOK).exists() and {"-s", "-S", "-I", "-E"}.isdisjoint(command.argv):
        paths = (f"{{program}}/{_FOLDER}", environment.get("PYTHONPATH"))
        environment["PYTHONPATH"] = ":".join(filter(None, paths))
    return structs.replace(command, fork_at=own[-1], environment=tuple(environment.items()))


def _java_fork(folder: Path, command: Command) -> Command:
    """Fork as it is about to open the main class."""
    java, *words = command.argv
    after = words[words.index("-cp") + 1 :] if "-cp" in words else []
    if len(after) < 2 or after[0].partition(":")[0] != "{program}":
        return command
    if (folder / _PARTS).exists():
        words.insert(0, f"-javaagent:{{program}}/{_AGENT}={(folder / _PARTS).read_text()}")
    main = after[1].replace(".", "/")
    return structs.replace(command, argv=(java, *words), fork_at=f"{{program}}/{main}.class")
