"""The Brazilian locale, for programs that ask for one.

Whether `setlocale(LC_ALL, "Portuguese")` makes a program print 1,5 or 1.5 depends on the machine,
and so do the answers that a teacher wrote. Such a program is right if it passes on a Brazilian
machine or on a plain one, so it can be run as on either."""

import contextlib
import glob
import re
from pathlib import Path

from msgspec import structs

from grader.languages.commands import Program
from grader.languages.compiler import Compilation, run_compiler
from grader.languages.sources import Source
from grader.languages.store import find_build, new_build, store_build
from grader.languages.toolchain import MissingToolchainError, find_toolchain
from grader.model.language import Language
from grader.model.patterns import lazy_pattern
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command
from grader.storage.files import digest

_NAME = "pt_BR"
# The C library drops what follows the _ or the dot in a name that it cannot find, so these also
# serve for pt_BR.UTF-8, pt_PT and Windows' Portuguese_Brazil.
_OTHER_NAMES = ("pt", "pt-BR", "pt-br", "ptb", "Portuguese", "portuguese", "PORTUGUESE")
_ASKED_BY_NAME = lazy_pattern(r"""["']pt_BR""")
# What makes a program depend on the locale, by its source's extension. That is a fact about the
# programming language, so it also holds for a teacher's own entry in config.yaml, such as `c99`.
_USES_LOCALE = {
    ".c": r"setlocale|newlocale",
    ".cpp": r"locale\b",
    ".py": r"setlocale",
    ".java": r"%[-+ ,(\d.]*f|Format\b|[nN]ext(?:Double|Float|BigDecimal)|getDefault",
    ".js": r"toLocale|localeCompare|Intl\.",
}
_DEFINITIONS = "/usr/share/i18n"
_LOCALEDEF = Language(
    key="localedef",
    name="localedef",
    source=_NAME,
    run=("localedef", "-i", _NAME, "-f", "UTF-8", f"./{_NAME}"),
    readable=(_DEFINITIONS, "{prefix}/share/i18n"),
)


def with_locale(sandbox: Sandbox, cache: Path, source: Source, program: Program) -> Program:
    """Give the Brazilian locale to a program whose source uses locales."""
    pattern = _USES_LOCALE.get(Path(source.language.source).suffix)
    if not pattern:
        return program
    beside = (text.decode(errors="replace") for _, text in source.beside)
    if not (texts := [text for text in (source.text, *beside) if re.search(pattern, text)]):
        return program
    return structs.replace(
        program,
        locale=_brazilian_locale(sandbox, cache),
        asks_for_locale=any(map(_ASKED_BY_NAME.search, texts)),
    )


def in_each_locale(program: Program, command: Command) -> list[Command]:
    """List the command in each locale that could matter to the program, the likeliest first."""
    if not (program.locale and (folder := program.locale.folder)):
        return [command]
    brazilian = structs.replace(
        command,
        environment=(*command.environment, ("LOCPATH", str(folder)), ("LANG", f"{_NAME}.UTF-8")),
        readable=(*command.readable, glob.escape(str(folder))),
    )
    return [brazilian, command] if program.asks_for_locale else [command, brazilian]


def _brazilian_locale(sandbox: Sandbox, cache: Path) -> Program | None:
    """Compile the locale once, from the system's definition. Return None if the system has none."""
    try:
        toolchain = find_toolchain(_LOCALEDEF)
    except MissingToolchainError:
        return None
    unbuilt = Program(language=_LOCALEDEF, toolchain=toolchain)
    key = digest(repr((_LOCALEDEF, _OTHER_NAMES)), toolchain.identity)
    if ready := find_build(cache, key, unbuilt):
        return ready
    with new_build(cache) as folder:
        job = Compilation(
            program=unbuilt,
            words=_LOCALEDEF.run,
            given={},
            keep=[f"{_NAME}/*"],
            into=folder,
            time_s=60,
            memory_mib=1024,
        )
        if not isinstance(run_compiler(sandbox, job), str):
            return None
        for name in _OTHER_NAMES:
            with contextlib.suppress(FileExistsError):  # Some disks ignore letter case.
                (folder / name).symlink_to(_NAME)
        return store_build(cache, key, unbuilt, folder)
