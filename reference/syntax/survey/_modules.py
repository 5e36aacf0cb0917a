"""Telling an import of one of the program's own files from that of a library."""

import sys
from collections.abc import Mapping
from pathlib import PurePosixPath

from reference.syntax._node import SyntaxNode

_Path = tuple[str, ...]
# Python finds these before it looks at the program's files.
_BUILT_IN = frozenset([*sys.builtin_module_names, "math", "os", "io"])
_STAND_FOR_THEIR_FOLDER = ("__init__.py", "index.js")


class Modules:
    """A program's files other than the main one, by each path that may import them."""

    def __init__(self, roots: Mapping[str, SyntaxNode], language: str) -> None:
        self._language, self._roots = language, dict[_Path, SyntaxNode]()
        for name, root in roots.items():
            file = PurePosixPath(name)
            for last in (file.name, file.stem):
                self._add((*file.parent.parts, last), root)
            if file.name in _STAND_FOR_THEIR_FOLDER or language == "java":
                self._add(file.parent.parts, root)

    def _add(self, parts: _Path, root: SyntaxNode) -> None:
        # The importer may lie in any of the folders above it.
        self._roots |= {parts[start:]: root for start in range(len(parts))}

    def split(self, path: _Path) -> tuple[SyntaxNode, _Path] | None:
        """Return the root of the file in which a path lies, and the rest of the path."""
        if self._language in ("c", "cpp"):
            path = tuple(path[0].split("/"))
        is_relative = path[:1] in ((".",), ("..",))
        if self._language == "javascript" and not is_relative:
            return None
        if self._language == "python" and path and path[0] in _BUILT_IN:
            return None
        path = tuple(part for part in path if part not in (".", ".."))
        ends = (end for end in range(len(path), 0, -1) if path[:end] in self._roots)
        return next(((self._roots[path[:end]], path[end:]) for end in ends), None)

    def is_own(self, statement: SyntaxNode, path: _Path) -> bool:
        """Tell whether an import statement's path is one of the program's files, or in one."""
        is_a_system_header = any(statement.find("system_lib_string"))
        return not is_a_system_header and self.split(path) is not None
