"""Makes a Python project's imports work where tests import a module by its bare name."""

import posixpath
import re
from collections.abc import Collection, Mapping

from grader.languages.projects.base import stem_of
from grader.languages.projects.python import PythonProject

_RELATIVE = re.compile(r"(?m)^([ \t]*)from[ \t]*(\.+)([\w.]*)[ \t]+import\b([^\n;#]*)")


def importable(texts: Mapping[str, str], tested: Collection[str]) -> dict[str, str]:
    """Return the files as the tests can import them. Every line keeps its number.

    `tested` are the solution's files. A folder that holds the student's like of one is searched
    for modules, and is no package, so relative imports cannot work in it."""
    if any("/" in name for name in tested):  # The tests then import packages.
        return dict(texts)
    stems = {stem_of(name).lower() for name in tested}
    searched = {"", *(posixpath.dirname(name) for name in texts if stem_of(name).lower() in stems)}
    wrapper = PythonProject(texts, {}).imported_wrapper
    return {
        wrapper + name: _spelt_out(name, text) if posixpath.dirname(name) in searched else text
        for name, text in texts.items()
    }


def _spelt_out(name: str, text: str) -> str:
    def absolute(found: re.Match[str]) -> str:
        indent, dots, module, names = found.groups()
        package = name.split("/")[: -len(dots)] if dots[1:] else []
        if not all(map(str.isidentifier, package)):
            return found[0]
        if path := ".".join(filter(None, [*package, module])):
            return f"{indent}from {path} import{names}"
        is_a_list = re.fullmatch(r"[\w, ]+", bare := names.strip(" ()"))
        return f"{indent}import {bare.rstrip(',')}" if is_a_list else found[0]

    return _RELATIVE.sub(absolute, text)
