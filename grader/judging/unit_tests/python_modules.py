"""Which modules Python tests import from the student, and which of the student's files each is."""

import re
import sys
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePosixPath

from grader.judging.unit_tests.framework import TeacherFiles
from grader.model.errors import JudgeError
from grader.model.messages import msg

_FROM = re.compile(r"(?:^|[;:])[ \t]*from +(\w[\w.]*) +import *(\([^)]*|.*)", re.MULTILINE)
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*import +([\w., ]+)", re.MULTILINE)
_BY_NAME = re.compile(r"""(?:import_module|__import__|run_module|importorskip)\(\s*["']([\w.]+)""")
_DEFINED = re.compile(r"^(?:(?:async +)?def +|class +|(?=\w+ *[=:]))(\w+)", re.MULTILINE)
_LIBRARIES = "pytest _pytest gradescope_utils hypothesis mock numpy pandas scipy matplotlib sympy"


def wanted_modules(teacher: TeacherFiles, included: Collection[str]) -> dict[str, str]:
    """Map each module that the student must give to the solution's file for it."""
    own = {PurePosixPath(name).stem for name in (*teacher.tests, *included)}
    imported = [name for name in _imports(teacher.test_text) if name not in own]
    members = (
        f"{module}.{name}"
        for module, names in _FROM.findall(teacher.test_text)
        for name in re.findall(r"\w+", names)
    )
    files = {name: _at_its_path(name, teacher.solution) for name in (*imported, *members)}
    if found := {name: file for name, file in files.items() if file}:
        return found
    libraries = {*sys.stdlib_module_names, *_LIBRARIES.split()}
    others = [name for name in imported if name.partition(".")[0] not in libraries]
    return dict.fromkeys(others, next(iter(teacher.solution)))


def files_for(
    wanted: Mapping[str, str], teacher: TeacherFiles, code: Mapping[str, str]
) -> dict[str, str]:
    """Map each wanted module to a file of the student's. Raises JudgeError where two may be it."""
    return {
        module: _at_its_path(module, code)
        or _by_its_name(module, code)
        or _by_its_content(module, defined_names(teacher.solution[file]) & teacher.interface, code)
        for module, file in wanted.items()
    }


def _imports(text: str) -> Iterator[str]:
    yield from (module for module, _ in _FROM.findall(text))
    for names in _IMPORT.findall(text):
        yield from (name.split()[0] for name in names.split(",") if name.strip())
    yield from _BY_NAME.findall(text)


def _at_its_path(module: str, files: Collection[str]) -> str | None:
    path = "/" + module.replace(".", "/")
    found = [name for name in files if f"/{name}".endswith((f"{path}.py", f"{path}/__init__.py"))]
    return min(found, key=lambda name: name.count("/"), default=None)


def _by_its_name(module: str, files: Collection[str]) -> str | None:
    wanted = f"{module.rpartition('.')[2]}.py".lower()
    found = [name for name in files if PurePosixPath(name).name.lower() == wanted]
    return found[0] if len(found) == 1 else None


def _by_its_content(module: str, names: set[str], code: Mapping[str, str]) -> str:
    counts = {file: len(defined_names(text) & names) for file, text in code.items()}
    best = [file for file, count in counts.items() if count == max(counts.values())]
    if counts[best[0]] and len({code[file] for file in best}) > 1:
        raise JudgeError(
            msg(
                "the tests import '{module}', which may be any of: {names}. Rename one to {file}",
                module=module,
                names=", ".join(best),
                file=f"{module.replace('.', '/')}.py",
            )
        )
    return best[0]


def defined_names(text: str) -> set[str]:
    return set(_DEFINED.findall(text))
