"""The programs that init.yml names: generators, checkers and interactors."""

import re
from pathlib import Path

from grader.exchange.dmoj.config import existing
from grader.exchange.importing.draft import within
from grader.exchange.importing.programs import ForeignProgram, foreign_program
from grader.exchange.importing.typed_yaml import TypedNode
from grader.model.messages import msg

_LANGUAGES = {"cpp": r"CPP\d*|CLANGX|CLPP\d*", "c": r"C\d*|CLANG", "python": r"PY3|PYPY3"}


def read_program(
    folder: Path,
    files: TypedNode,
    language: TypedNode | None = None,
    flags: TypedNode | None = None,
    *,
    unbuffered: bool = False,
) -> ForeignProgram:
    """Read a program. `files` is one name, or a list of them."""
    names = files.items() if isinstance(files.value, list) and files.value else [files]
    paths = [existing(name, folder) for name in names]
    # A judge may have it installed, so problems do not always list it.
    paths += filter(Path.is_file, [within(folder, "testlib.h")])
    program = foreign_program(
        paths,
        _language(language) if language else "",
        ["-DONLINE_JUDGE", *(flags.node.texts() if flags else ())],
        unbuffered=unbuffered,
    )
    if not program.language:
        raise files.error(msg("this program must be in C, C++ or Python 3. Port it."))
    return program


def _language(name: TypedNode) -> str:
    if not name.node:
        return ""
    for language, pattern in _LANGUAGES.items():
        if re.fullmatch(pattern, name.node.text()):
            return language
    raise name.error(msg("this program must be in C, C++ or Python 3. Port it."))
