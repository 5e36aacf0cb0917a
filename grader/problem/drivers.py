"""Which of the files in include/ is a driver, and by what name it asks for the submission.

A driver is the program's entry point: it reads the test, and calls the student's functions.
"""

import ast
import importlib
import re
import sys
import warnings
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePosixPath

from msgspec import Struct

from grader.model.patterns import lazy_pattern
from grader.storage.text import clean_text

MAIN_NAMES = ("main", "__main__")
_USUAL_NAMES = (*MAIN_NAMES, "grader", "driver", "stub", "judge", "runner", "corretor", "avaliador")
_SUBMISSION_NAMES = ("submission", "solution", "solucao", "submissao", "aluno", "student")
_LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib", "sympy", "networkx", "pytest", "__pypy__")
# Standard modules whose name a teacher may also give to an exercise.
_ALSO_EXERCISES = ("code", "queue", "numbers", "statistics", "fractions", "calendar", "string")
_LOADERS = ("import_module", "__import__", "run_module", "find_spec")
_FILE_LOADERS = ("run_path", "spec_from_file_location", "SourceFileLoader", "exec")
_DEFINING = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
_COMMENT = lazy_pattern(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


class Driver(Struct, frozen=True):
    """A file in include/ that is the program's entry point."""

    name: str
    submission_names: tuple[str, ...]  # The files that it loads and that include/ lacks.


class _Syntax(Struct, frozen=True):
    """The regular expressions that recognise a driver in one language."""

    entry: str  # Finds a program's start.
    # Each finds the name of a loaded file, and comes with the extension that such a name omits.
    loads: tuple[tuple[str, str], ...] = ()


_C = _Syntax(
    r"(?m)(?:^|\b(?:int|void|signed|auto|int32_t)\s+)main\s*\([^;{]*\)[^;{]*\{",
    ((r'#\s*include\s*"([^"\n]+)"', ""),),
)
_NODE = _Syntax(
    r"\bconsole\.log\b|\bprocess\.std|\breadFileSync\b",
    (
        (r"""\b(?:require|import|from)\s*\(?\s*['"`]\./([\w/-]+)['"`]""", ".js"),
        (r"""['"`](?:\.?/)?([\w/-]+\.c?js)['"`]""", ""),
    ),
)
_PASCAL = _Syntax(
    r"(?i)\A(?!(?:\s|\{[^}]*\})*unit\b)[\s\S]*\bend\s*\.", ((r"\{\$[iI]\w* +'?([\w.]+)", ""),)
)
_SYNTAXES = {
    **dict.fromkeys((".c", ".h", ".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh"), _C),
    **dict.fromkeys((".js", ".cjs"), _NODE),
    **dict.fromkeys((".pas", ".pp"), _PASCAL),
    ".java": _Syntax(r"\bvoid\s+main\s*\("),
    ".kt": _Syntax(r"\bfun\s+main\s*\("),
    ".cs": _Syntax(r"\bstatic\s+\w+\s+Main\s*\("),
    ".go": _Syntax(r"\bfunc\s+main\s*\("),
    ".rs": _Syntax(
        r"\bfn\s+main\s*\(",
        ((r"\bmod\s+(\w+)\s*;", ".rs"), (r'(?:include!\s*\(|path\s*=)\s*"([\w/.-]+\.rs)"', "")),
    ),
}
_PASCAL_UNITS = lazy_pattern(r"(?is)\buses\s+([\w\s,]+);")
_PASCAL_COMMENT = lazy_pattern(r"(?s)'[^'\n]*'|\{.*?\}|\(\*.*?\*\)|//[^\n]*")
_FREE_PASCAL_UNITS = (
    *("sysutils", "math", "classes", "crt", "strutils", "dos", "types", "fgl", "baseunix", "unix"),
    *("cthreads", "cmem", "ctypes", "dateutils", "contnrs", "variants", "gvector", "garrayutils"),
)
_NOT_CODE = (".txt", ".md", ".dat", ".csv", ".json", ".in", ".out", ".ans", ".yaml", ".pdf", "")


def find_drivers(files: Mapping[str, bytes]) -> tuple[Driver, ...]:
    """Return the drivers among one folder's files, in any language, the likeliest first."""
    found = (_as_driver(name, files) for name in files if "/" not in name or name.endswith(".java"))

    def rank(driver: Driver) -> tuple[bool, bool]:
        stem = PurePosixPath(driver.name).stem.lower()
        return stem not in MAIN_NAMES, stem not in _USUAL_NAMES

    return tuple(sorted(filter(None, found), key=rank))


def _as_driver(name: str, files: Mapping[str, bytes]) -> Driver | None:
    stem, suffix = PurePosixPath(name).stem.lower(), PurePosixPath(name).suffix.lower()
    if suffix in (".py", ".py3"):
        return _python_driver(name, files)
    if not (syntax := _SYNTAXES.get(suffix)):
        return Driver(name, ()) if stem in MAIN_NAMES and suffix not in _NOT_CODE else None
    text = _COMMENT.sub(lambda found: found[1] or " ", clean_text(files[name]))
    loaded = [each + end for pattern, end in syntax.loads for each in re.findall(pattern, text)]
    if syntax is _PASCAL:
        loaded += [f"{unit}.pas" for unit in _missing_units(text, files)]
    present = {file.lower() for file in files if file != name}
    missing = [each for each in loaded if each.removeprefix("./").lower() not in present]
    if syntax is _C:  # People also write #include "stdio.h".
        missing = [e for e in missing if not re.match(r"std|(math|string|time|bits/.*)\.h|\w+$", e)]
    is_entry = re.search(syntax.entry, text) and (missing or syntax is not _NODE)
    if (stem in MAIN_NAMES and not suffix.startswith(".h")) or is_entry:
        return Driver(name, _likeliest(missing))
    return None


def _missing_units(text: str, files: Mapping[str, bytes]) -> list[str]:
    """List the units that a Pascal program lacks. At the IOI it is a unit of the grader's, and not
    the program, that uses the submission."""
    paths = {PurePosixPath(name.lower()): data for name, data in files.items()}
    own = {path.stem: data for path, data in paths.items() if path.suffix in (".pas", ".pp")}
    texts, used = [text], dict[str, None]()
    for each in texts:
        listed = " ".join(_PASCAL_UNITS.findall(_PASCAL_COMMENT.sub(" ", each)))
        for unit in re.findall(r"\w+", listed.lower()):
            if unit in own and unit not in used:
                texts.append(clean_text(own[unit]))
            used[unit] = None
    return [unit for unit in used if unit not in own and unit not in _FREE_PASCAL_UNITS]


def _python_driver(name: str, files: Mapping[str, bytes]) -> Driver | None:
    """Recognise a driver: it loads a missing module, itself or through the modules beside it."""
    modules = {
        file: _parsed(data) for file, data in files.items() if file.endswith((".py", ".py3"))
    }
    # A file that names itself does so to pick the other file from a listing: a computed name.
    loads = {
        file: ["" if each == file else each for each in _loaded_by(tree, files)]
        for file, tree in modules.items()
    }
    reached = [name]
    for file in reached:
        reached += [each for each in {*loads[file]} if each in modules and each not in reached]
    asked = [each for file in reached for each in loads[file]]
    missing = _likeliest([each for each in asked if each and each not in files])
    stem = PurePosixPath(name).stem.lower()
    if stem in MAIN_NAMES:
        return Driver(name, missing)
    is_imported = any(name in loads[file] for file in modules if file != name)
    starts = stem in _USUAL_NAMES or not (is_imported or _only_defines(modules[name]))
    return Driver(name, missing) if starts and (missing or "" in asked) else None


def _parsed(data: bytes) -> ast.Module:
    """Parse a module. If that fails, as it may with {{constants}}, parse only its imports."""
    text = clean_text(data)
    imports = re.findall(r"(?m)^[ \t]*(import [\w., ]*\w|from \w[\w.]* import )", text)
    lines = [f"{line}*" if line.endswith(" ") else line for line in imports]
    for attempt in (text, "\n".join([*lines, "run()"])):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(attempt)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return ast.parse("")


def _only_defines(tree: ast.Module) -> bool:
    """Tell a library, which the submission imports, from a script."""
    statements = (node for node in tree.body if not isinstance(node, _DEFINING))
    return not any(isinstance(n, ast.Call) for each in statements for n in ast.walk(each))


def _loaded_by(tree: ast.Module, files: Collection[str]) -> Iterator[str]:
    """Yield the file of each module that it loads, libraries aside, or "" for a computed name."""
    nodes = list(ast.walk(tree))
    assigned = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    for node in nodes:
        modules: list[str] = []
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules = [node.module] if node.module else [alias.name for alias in node.names]
        elif isinstance(node, ast.Call):
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            if called in _LOADERS and node.args:
                given = assigned.get(getattr(node.args[0], "id", ""), node.args[0])
                if isinstance(given, ast.Constant) and isinstance(given.value, str):
                    modules = [given.value]
                else:
                    yield ""
            elif called in _FILE_LOADERS:
                yield from _python_files_named(nodes) or [""]
        for module in modules:
            path, top = module.strip(".").replace(".", "/"), module.partition(".")[0]
            if any(file.startswith(f"{path}/") for file in files):
                yield from filter(files.__contains__, [f"{path}/__init__.py"])
            elif f"{path}.py" in files or not _is_a_library(top, nodes):
                yield f"{path}.py"


def _is_a_library(module: str, nodes: list[ast.AST]) -> bool:
    """Tell whether a module is a library. One such as `queue` is taken for the student's file if
    the code asks it only for names that the standard module lacks."""
    if module not in _ALSO_EXERCISES:
        return module in sys.stdlib_module_names or module in _LIBRARIES
    names = {n.asname or n.name for n in nodes if isinstance(n, ast.alias) and n.name == module}
    asked = set[str]()
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == module:
            asked |= {alias.name for alias in node.names} - {"*"}
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in names:
            asked.add(node.attr)
    # `queue = queue.Queue()` makes the name a variable, so one name that the module has settles it.
    known = asked.intersection(dir(importlib.import_module(module)))
    return bool(known) or (not asked and module != "code")


def _python_files_named(nodes: list[ast.AST]) -> list[str]:
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    found = (re.fullmatch(r"\.?/?([\w-]+\.py)", v) for v in values if isinstance(v, str))
    return [each[1] for each in found if each]


def _likeliest(names: list[str]) -> tuple[str, ...]:
    """Return the missing files that have a submission's usual name, or all if none has."""
    safe = sorted(
        {n.removeprefix("./") for n in names if re.fullmatch(r"(\./)?(\w+/)*\w[\w.+-]*", n)}
    )
    return tuple([name for name in safe if PurePosixPath(name).stem in _SUBMISSION_NAMES] or safe)
