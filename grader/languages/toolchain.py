"""Finding the real compiler or interpreter behind a command's name."""

import contextlib
import glob
import itertools
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.patterns import lazy_pattern
from grader.sandbox.view import PREFIX_PARTS

_LOCATE_TIMEOUT_S = 30
_WRAPPERS = ("ccache", "distcc", "sccache", "icecc")
_MANAGERS = ("rustup", "mise", "volta-shim", "snap")
_PATH_IN_WORD = lazy_pattern(r"(?:^(?:-\w+)?|[=:,])(/[^:,]+)")
_DETAIL_CHARACTERS = 400
_MAX_STAMPS = 2000
_PATH_IN_OUTPUT = lazy_pattern(r"^(?:\s*java\.home = )?(/.*)$", re.MULTILINE)


class Toolchain(Struct, frozen=True, kw_only=True):
    """A language's compiler and runtime, as installed on this machine."""

    tools: dict[str, str]  # Each command's path, by its name.
    prefix: str  # Where the first is installed, such as /usr.
    readable: tuple[str, ...]  # Glob patterns for what the sandbox must show.
    identity: str  # Changes when they are upgraded.
    is_plain: bool = False  # Every speed-up of building and starting programs is turned off.


class MissingToolchainError(InputError):
    pass


def _how_to_install(language: Language) -> Message:
    how = msg(" On Debian or Ubuntu, install it with: {command}", command=language.install)
    return how if language.install else NO_MESSAGE


def describe_broken(language: Language, cause: Message, detail: str) -> Message:
    return msg(
        "{language} does not work on this machine, even for the example in config.yaml: "
        "{cause}.{how}\n{detail}",
        language=language.name,
        cause=cause,
        how=_how_to_install(language),
        detail=detail.strip()[:_DETAIL_CHARACTERS],
    )


def is_installed(language: Language) -> bool:
    try:
        find_toolchain(language)
    except MissingToolchainError:
        return False
    return True


def find_toolchain(language: Language) -> Toolchain:
    commands = (language.compile, language.compile_fallback, language.run)
    names = [command[0] for command in commands if command and not command[0].startswith("{")]
    tools: dict[str, str] = {}
    for name in dict.fromkeys(names):
        # A runtime beside the compiler is of the same version, which PATH does not promise.
        beside = (Path(os.path.realpath(tool)).parent / name for tool in tools.values())
        found = next((str(path) for path in beside if "/" not in name and path.is_file()), None)
        if not (found := found or _find_tool(name, language)):
            raise MissingToolchainError(
                msg(
                    "{language} needs '{tool}', which was not found.{how}",
                    language=language.name,
                    tool=name,
                    how=_how_to_install(language),
                )
            )
        tools[name] = found
    real = [Path(os.path.realpath(tool)) for tool in tools.values()]
    prefixes = [str(path.parents[1] if path.parent.name == "bin" else path.parent) for path in real]
    # A shell only starts the real compiler.
    prefix = next((p for name, p in zip(tools, prefixes, strict=True) if name != "sh"), "/usr")
    readable = [
        *(glob.escape(tool) for tool in tools.values()),
        *(f"{glob.escape(each)}/{part}" for each in prefixes for part in PREFIX_PARTS),
        *(pattern.replace("{prefix}", glob.escape(prefix)) for pattern in language.readable),
    ]
    is_plain = bool(os.environ.get("GRADER_PLAIN"))
    stamps = _stamps([*real, *_headers_and_libraries(language, prefixes)])
    return Toolchain(
        tools=tools,
        prefix=prefix,
        readable=tuple(dict.fromkeys(readable)),
        identity=f"{stamps} plain" if is_plain else stamps,
        is_plain=is_plain,
    )


def _headers_and_libraries(language: Language, prefixes: list[str]) -> Iterator[Path]:
    """Yield the paths that change with a header or library: the toolchain's folders, which an
    upgrade dates, and each of a course's own files that the command names, as those are edited."""
    for prefix in dict.fromkeys(prefixes if language.compile else ()):
        yield from (Path(prefix, "include"), *sorted(Path(prefix).glob("include/c++/*")))
    for word in language.compile[1:]:
        for named in _PATH_IN_WORD.findall(word):
            if not named.startswith(("/dev/", "/proc/")):
                yield Path(named)
                yield from sorted(itertools.islice(Path(named).rglob("*"), _MAX_STAMPS))


def _stamps(paths: Iterable[Path]) -> str:
    stamps = []
    for path in paths:
        with contextlib.suppress(OSError):
            stamps.append((str(path), (stat := path.stat()).st_size, stat.st_mtime_ns))
    return repr(stamps)


def _find_tool(name: str, language: Language) -> str | None:
    for folder in os.get_exec_path():
        # A relative entry would take a compiler from among the students' files.
        path = shutil.which(os.path.expanduser(name), path=folder) if folder[:1] == "/" else None
        if path is None or os.path.basename(os.path.realpath(path)) in _WRAPPERS:
            continue
        if language.locate and _is_shim(Path(path)):
            if located := _ask_shim(path, language.locate):
                return located
        elif Path(path).parent.with_name("pyvenv.cfg").exists():
            return os.path.realpath(path)
        else:
            # The last link stays, since a compiler may act on the name that it is called by.
            return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    if name == "python3":
        return os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    return None


def _is_shim(path: Path) -> bool:
    """Tell whether a tool cannot run alone: a version manager's or a virtual environment's."""
    real, rustup = Path(os.path.realpath(path)), path.with_name("rustup")
    if real.name in _MANAGERS or real.parent.with_name("pyvenv.cfg").exists():
        return True
    if path.name == "rustc" and rustup.exists() and rustup.stat().st_size == real.stat().st_size:
        return True
    with real.open("rb") as stream:
        return stream.read(2) == b"#!"


def _ask_shim(shim: str, locate: tuple[str, ...]) -> str | None:
    """Find the real tool with `locate`, which prints its path or prefix. That runs outside the
    sandbox, and away from any folder where a student's file could choose the version."""
    asked = Path(shim).with_name(locate[0])
    try:
        done = subprocess.run(
            [asked if asked.exists() else shim, *locate[1:]],
            cwd="/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_LOCATE_TIMEOUT_S,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    for answer in _PATH_IN_OUTPUT.findall(os.fsdecode(done.stdout + done.stderr)):
        tool = Path(answer, "bin", Path(shim).name) if os.path.isdir(answer) else Path(answer)
        if tool.is_file():
            return os.path.realpath(tool)
    return None
