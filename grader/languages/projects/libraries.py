"""Telling a library that this machine lacks from a file that the student left out.

A program that needs the first may be right, so its grade is withheld. The second is a CE.
"""

import posixpath
import re
from collections.abc import Iterator

from grader.languages.submission import Submission
from grader.model.messages import Message, msg
from grader.storage.text import clean_text

PYTHON_LIBRARIES = (
    *("numpy", "scipy", "pandas", "matplotlib", "sympy", "networkx", "colorama", "termcolor"),
    *("rich", "tabulate", "prettytable", "tqdm", "pygame", "requests", "PIL", "unidecode"),
    *("dateutil", "pytz", "yaml"),
)
_NODE_LIBRARIES = ("prompt-sync", "readline-sync")
_C_LIBRARY = re.compile(
    r"(?i)(?:SDL\d?|allegro\d?|GL|GLFW|SFML|boost|gtk|curl|openssl|mysql|eigen3?|fmt|nlohmann)/.*"
    r"|(?:SDL\w*|allegro|raylib|n?curses|graphics|gmp(?:xx)?|sqlite3|mysql|mpi|glib)\.h"
)
_JAVA_LIBRARY = re.compile(r"(?:org|com|net|io|javax|jakarta|javafx|lombok|edu)\b.*")
_NO_HEADER = re.compile(r"(?m)^\S[^:\n]*:\d+:\d+: fatal error: (.*): No such file")
_NO_PACKAGE = re.compile(r"(?m)^\S.*:\d+: error: package ([\w.]+) does not exist")
_NO_CRATE = re.compile(
    r"(?m)^error\[E04\d\d\]: .*?(?:unresolved import|crate(?: or module| for)?) `(\w+)"
)
_NO_GO_PACKAGE = re.compile(r'cannot find package "([^"\s]+)"')
_NEWER_IN_GO = re.compile(r"slices|maps|cmp|iter|log/slog|math/rand/v2")
_NEEDS_A_NEWER_GO = re.compile(r"(?m)undefined: (?:min|max|clear)$|cannot range over .*\bint\b")
_NO_PYTHON_MODULE = re.compile(r"(?m)^ModuleNotFoundError: No module named '(\w+)'")
_NO_NODE_MODULE = re.compile(r"Cannot find (?:module|package) '(\w[^'\s]*|@[^'\s]+)'")


def missing_library(submission: Submission, output: str) -> Message | None:
    """Say why there can be no grade, if a build's or a run's `output` shows a missing library."""
    if not (name := next(_missing_libraries(submission, output), None)):
        return None
    return msg(
        "the program needs {name}, which is not installed here, and grader downloads "
        "nothing. Have it handed in without that, or grade it by hand.",
        name=name[:100],
    )


def _missing_libraries(submission: Submission, output: str) -> Iterator[str]:
    def declared_in(*manifests: str) -> str:
        files = submission.files.items()
        return "\n".join(
            clean_text(data) for n, data in files if posixpath.basename(n) in manifests
        )

    match posixpath.splitext(submission.language.source)[1]:
        case ".c" | ".cpp":
            yield from filter(_C_LIBRARY.fullmatch, _NO_HEADER.findall(output))
        case ".java":
            own = re.findall(r"\bpackage\s+(\w+(?:\.\w+)?)", "\n".join(submission.texts.values()))
            for package in filter(_JAVA_LIBRARY.fullmatch, _NO_PACKAGE.findall(output)):
                if not any(f"{package}.".startswith(f"{each}.") for each in own):
                    yield package
        case ".rs":
            cargo = declared_in("Cargo.toml").replace("-", "_").partition("dependencies")[2]
            crates = re.findall(r"(?m)^(?:\[dependencies)?\.?(\w+)", cargo)
            yield from (name for name in _NO_CRATE.findall(output) if name in crates)
        case ".go":
            required = re.findall(r"(?m)^(?:require)?[ \t]+(\S+) v\d", declared_in("go.mod"))
            yield from (n for n in _NO_GO_PACKAGE.findall(output) if n.startswith(tuple(required)))
            yield from filter(_NEWER_IN_GO.fullmatch, _NO_GO_PACKAGE.findall(output))
            version = re.search(r"(?m)^go (1\.2[1-9]|1\.[3-9]\d)", declared_in("go.mod"))
            if version and _NEEDS_A_NEWER_GO.search(output):
                yield f"Go {version[1]}"
        case ".py":
            listed = declared_in("requirements.txt", "pyproject.toml").lower().replace("-", "_")
            known = {*re.findall(r"""(?m)(?:^|["'])(\w+)[ \t]*(?:[=<>~]=|$)""", listed)}
            for name in _NO_PYTHON_MODULE.findall(output):
                if name in PYTHON_LIBRARIES or name.lower() in known:
                    yield name
        case ".js":
            listed = declared_in("package.json").partition('ependencies"')[2]
            for name in _NO_NODE_MODULE.findall(output):
                if name in _NODE_LIBRARIES or f'"{name.partition("/")[0]}' in listed:
                    yield name
