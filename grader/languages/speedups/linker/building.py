"""A gcc command as two steps: gcc makes the objects, and we link them."""

from pathlib import Path, PurePosixPath

from msgspec import Struct, structs

from grader.languages.clean_stack import with_start
from grader.languages.compiler import Compilation, CompileError, run_compiler
from grader.languages.linking import STATIC
from grader.languages.speedups.linker.library import START_OBJECT, library_for, linked_onto
from grader.languages.store import note_library
from grader.model.limits import MIB
from grader.model.patterns import lazy_pattern
from grader.sandbox.box import Sandbox

# The flags that mean nothing to the linker. With any that is not listed, the link is the plain one.
_FOR_THE_COMPILER = lazy_pattern(
    r"-(?:std=.*|O[0-3sg]?|W(?![al],).*|[DUI].+|g[0-3]?|w|pipe|ansi|pedantic(?:-errors)?"
    r"|f(?:(?:un)?signed-char|stack-usage|trivial-auto-var-init=\w+|wrapv|permissive"
    r"|no-strict-aliasing|max-errors=\d+|diagnostics-.*))"
)
_WITH_A_VALUE = ("-I", "-include", "-idirafter", "-iquote", "-isystem", "-x")
_FOR_THE_LINKER = (STATIC, "-lm")
_STRIP = "-s"
_SOURCE = lazy_pattern(r"[^-@].*\.(?:c|cc|cpp|cxx)")
_MOST_OBJECT_BYTES = 4 * MIB


class _SplitCommand(Struct):
    compiling: list[str] = []
    linking: list[str] = []
    objects: list[str] = []
    output: str = ""


def compile_and_link(sandbox: Sandbox, cache: Path, job: Compilation) -> str | CompileError | None:
    """Build a program with start.c, or return None if gcc must do all of it."""
    if not (command := _split(job)):
        return None
    static = (job.words[0], STATIC, *(word for word in command.linking if word != STATIC))
    library = library_for(sandbox, cache, job.program, static)
    if not (library and library.folder):
        return None
    if STATIC not in command.linking:
        return run_compiler(sandbox, with_start(job, START_OBJECT, library.folder / START_OBJECT))
    words, keep = (job.words[0], *command.compiling, "-c"), (*job.keep, "*.o")
    log = run_compiler(sandbox, structs.replace(job, words=words, keep=keep))
    made = {path: path.read_bytes() for path in job.into.rglob("*.o")}
    for path in made:
        path.unlink()
    if isinstance(log, CompileError):
        return log
    if made.keys() != {job.into / name for name in command.objects}:
        return None
    objects = {name: made[job.into / name] for name in command.objects}
    return log if _link_objects(sandbox, job, command, library.folder, objects) else None


def _link_objects(
    sandbox: Sandbox,
    job: Compilation,
    command: _SplitCommand,
    library: Path,
    objects: dict[str, bytes],
) -> bool:
    is_small = sum(map(len, objects.values())) <= _MOST_OBJECT_BYTES
    if is_small and (executable := linked_onto(sandbox, library, [*objects.values()])):
        (target := job.into / command.output).unlink(missing_ok=True)
        target.write_bytes(executable)
        target.chmod(0o555)
        note_library(job.into, library)
        return True
    words = (job.words[0], *objects, "-o", command.output, _STRIP, *command.linking)
    plain = with_start(
        structs.replace(job, words=words, given=objects), START_OBJECT, library / START_OBJECT
    )
    # Whatever the linker says is said best by the plain way.
    return run_compiler(sandbox, plain) == ""


def _split(job: Compilation) -> _SplitCommand | None:
    command, words = _SplitCommand(), iter(job.words[1:])
    for word in words:
        if word == "-o":
            command.output = next(words, "")
        elif word in _WITH_A_VALUE:
            command.compiling += [word, next(words, "")]
        elif word in _FOR_THE_LINKER:
            command.linking += [word] if word not in command.linking else []
        elif _FOR_THE_COMPILER.fullmatch(word):
            command.compiling.append(word)
        elif _SOURCE.fullmatch(word):
            command.compiling.append(word)
            command.objects.append(f"{PurePosixPath(word).stem}.o")
        elif word != _STRIP:
            return None
    is_usual = _STRIP in job.words and command.output in job.keep and command.output.isalnum()
    has_clash = len({*command.objects, START_OBJECT}) <= len(command.objects)
    return command if is_usual and command.objects and not has_clash else None
