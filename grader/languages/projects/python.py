"""Projects in Python. They keep their folders, and are run as the student would run them."""

import posixpath
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import structs

from grader.languages.projects.base import (
    Arrangement,
    Project,
    distance,
    safe_path,
    stem_of,
)
from grader.languages.projects.libraries import PYTHON_LIBRARIES
from grader.languages.sources import Layout
from grader.model.language import Language

_NOT_CODE = re.compile(
    r"#[^\n]*|(\"{3}|'{3})(?:\\.|.)*?(?:\1|\Z)|([\"'])(?>(?:\\.|(?!\2)[^\\\n])*)\2?", re.DOTALL
)
_IMPORT = re.compile(r"(?:^|[:;] ?)(?:from ?(\.*) ?([\w.]*) import\b|import )([^;]*)")
_ONLY_DEFINES = re.compile(r"(?:def|class|async def|import|from|pass)\b|@|[rRuUfF]?\"\"$")
_ASSIGNS = re.compile(r"[\w.,\[\] ]+(?::[^=]+)?=(?!=)")
_BLOCK = re.compile(r"(?:if|elif|else|try|except|finally|for|while|with|match)\b")
_LOADS_BY_NAME = re.compile(r"\b(?:importlib|__import__|runpy|exec|subprocess|system)\b")
_DEFAULT_PACKAGE = "project/"
# The runners of functions and code tests import from their own folders, and may replace the first
# entry of sys.path. PYTHONSAFEPATH would leave them neither.
_RUNNERS_FOLDERS, _NO_FOLDER = ("", "grader-function"), "grader-none"


class PythonProject(Project):
    READS = r"\b(?:input\s*\(|stdin\b|fileinput\b|open\s*\(\s*0)"
    TESTS = r"^(?:import|from)[ \t]+(?:unittest|pytest)\b|^def test_\w*\(\)"
    IS_SCRIPTED = True

    def __init__(
        self, texts: Mapping[str, str], others: Mapping[str, bytes], provided: Collection[str] = ()
    ) -> None:
        super().__init__(texts, others, provided)
        self._lines = {name: _logical_lines(text) for name, text in texts.items()}
        self._imports = {name: {*_imports(lines)} for name, lines in self._lines.items()}
        self._index("")
        if prefix := self._lost_package():
            self._index(prefix)

    def _index(self, prefix: str) -> None:
        """Place the files in a folder, and list them by the path that imports them."""
        self._prefix = prefix
        self._paths = {
            name: safe_path(prefix + posixpath.join(posixpath.dirname(name), stem_of(name)))
            for name in self.texts
        }
        self._modules = {path.removesuffix("/__init__"): n for n, path in self._paths.items()}
        self._holders: dict[str, set[str]] = {}  # The folders that hold a module or a package.
        for path in self._paths.values():
            parts = path.split("/")
            for at, part in enumerate(parts):
                self._holders.setdefault(part, set()).add("/".join(parts[:at]))

    def _lost_package(self) -> str:
        """Name the folder that holds everything, if the imports show it to be a package."""
        imports = [(name, *each) for name in self.texts for each in sorted(self._imports[name])]
        for name, level, module, _ in imports:
            parts = module.split(".")
            # In conta/conta.py, or as `from conta.util import f`, that name is the folder's.
            namesake = f"{parts[0]}.py"
            is_a_folder = namesake in self.texts and (name == namesake or len(parts) > 2)
            if level or (parts[0] in self._holders and not is_a_folder) or _is_a_library(parts[0]):
                continue
            for at in range(1, len(parts)):
                # The last part may be a name in the module, as in `from src.conta import mais`.
                paths = ("/".join(parts[at:]), "/".join(parts[at:-1]))
                if all(parts[:at]) and any(path in self._modules for path in paths):
                    return "/".join(parts[:at]) + "/"
        climbs_out = any(level > name.count("/") for name, level, _, _ in imports)
        return _DEFAULT_PACKAGE if climbs_out else ""

    def starts(self, name: str) -> bool:
        is_named_main, acts = stem_of(name).strip("_").lower() == "main", False
        for is_at_the_top, line in self._lines[name]:
            if is_at_the_top:
                acts = not _ONLY_DEFINES.match(line)
            if not acts or _ONLY_DEFINES.match(line):
                continue
            if re.search(r"^if\b.*\b__name__\b|\b(?:input|print)\b", line):
                return True
            if "(" in line and (is_named_main or not (_ASSIGNS.match(line) or _BLOCK.match(line))):
                return True
        return False

    def is_source(self, name: str) -> bool:
        return stem_of(name) != "__init__" or len(self.texts) == 1

    def definitions(self, name: str) -> Collection[str]:
        return set(re.findall(r"(?m)^(?:def|class) +(\w+)", self.texts[name])) - {"main"}

    def is_in_manifest(self, name: str) -> bool:
        script = rf"""=\s*["'](?:[\w.]*\.)?{re.escape(stem_of(name))}:\w+["']"""
        return bool(re.search(script, "".join(self.manifests(r"pyproject\.toml", name).values())))

    def uses(self, name: str) -> Iterable[str]:
        for level, module, _ in self._imports[name]:
            yield from self._resolved(name, level, module, name)[1]
        if _LOADS_BY_NAME.search(self.texts[name]):
            strings = " ".join(
                found[0] for found in _NOT_CODE.finditer(self.texts[name]) if found[2]
            )
            named = set(re.findall(r"""(\w+)(?:\.py)?["']""", strings))
            yield from (other for other in self.texts if stem_of(other) in named)

    def _resolved(self, name: str, level: int, module: str, start: str) -> tuple[str, list[str]]:
        """Return the folder from which an import is found, and the files that it loads. That
        folder is as near as may be to the file `start`."""
        parts = [part for part in module.split(".") if part]
        here = self._paths[start]
        if level:
            base = "/".join(self._paths[name].split("/")[:-level])
        elif not parts or not (holders := self._holders.get(parts[0])):
            return "", []
        else:
            base = min(
                holders,
                key=lambda each: (
                    -self._parts_found(each, parts),
                    not f"/{here}".startswith(f"/{each}/".replace("//", "/")),
                    distance(here, posixpath.join(each, "_")),
                    each,
                ),
            )
            if _is_a_library(parts[0]) and base != posixpath.dirname(here):
                return "", []
        paths = (posixpath.join(base, *parts[:at]) for at in range(not level, len(parts) + 1))
        return base, [self._modules[path] for path in paths if path in self._modules]

    def _parts_found(self, folder: str, parts: Sequence[str]) -> int:
        """Count the parts of a module's name that a folder has."""
        for at, part in enumerate(parts):
            if folder not in self._holders.get(part, ()):
                return at
            folder = posixpath.join(folder, part)
        return len(parts)

    def arrange(self, entry: str, language: Language) -> Arrangement:
        saved = {name: f"{path}.py" for name, path in self._paths.items()}
        folders, loaded = [], [entry]
        for name in sorted(self.reached(entry)):
            for level, module, _ in sorted(self._imports[name]):
                base, found = self._resolved(name, level, module, entry)
                if found and not level:
                    folders.append(base)
        for name in loaded:  # A syntax error in a module that is sure to be loaded is a CE.
            for level, module, is_sure in sorted(self._imports[name]):
                found = self._resolved(name, level, module, entry)[1] if is_sure else []
                loaded += [each for each in found if each not in loaded]
        texts = {new: self.texts[name] for name, new in saved.items()}
        home, environment = posixpath.dirname(saved[entry]), dict(language.environment)
        # Run by its path, calc/main.py would take calc/calc.py for the package calc.
        is_shadowed = any(home in self._holders.get(part, ()) for part in home.split("/"))
        is_from_above = any(home.startswith(f"{each}/".lstrip("/")) for each in folders)
        if any(level for level, _, _ in self._imports[entry]) or (is_shadowed and is_from_above):
            top = self._top_of_package(entry, folders)
            module = self._paths[entry].removeprefix(top).lstrip("/").replace("/", ".")
            texts[saved[entry]] = _with_absolute_imports(self.texts[entry], module)
            folders = [_NO_FOLDER, top, *folders, *_RUNNERS_FOLDERS]
            environment["PYTHONSAFEPATH"] = "1"  # As with `python -m`, its folder is not searched.
        else:
            folders = [each for each in folders if each != home]
        if folders:
            paths = (posixpath.join("{program}", each) for each in dict.fromkeys(folders))
            environment["PYTHONPATH"] = ":".join(
                filter(None, [*paths, environment.get("PYTHONPATH")])
            )
        return Arrangement(
            language=structs.replace(language, environment=tuple(environment.items())),
            texts=texts,
            units=tuple(saved[name] for name in loaded[1:]),
            prefix=self._prefix,
            layout=Layout(entry=saved[entry], own_names={new: n for n, new in saved.items()}),
        )

    @property
    def imported_wrapper(self) -> str:
        """The folder that held everything, with its slash, if the imports name it."""
        return "" if self._prefix == _DEFAULT_PACKAGE else self._prefix

    def _top_of_package(self, entry: str, folders: Collection[str]) -> str:
        """Find the folder from which `python -m` lets every relative import work."""
        parts = self._paths[entry].split("/")
        climbs = [
            max(0, self._paths[name].count("/") - level)
            for name in self.reached(entry)
            for level, _, _ in self._imports[name]
            if level
        ]
        deepest = min([len(parts) - 2, *climbs])
        above = ["/".join(parts[:depth]) for depth in range(deepest, -1, -1)]
        return next((each for each in above if each in folders), above[0])


def _with_absolute_imports(text: str, module: str) -> str:
    """Spell out a module's relative imports, so that it can be run by its path."""
    parts = module.split(".")

    def spelt_out(found: re.Match[str]) -> str:
        package = parts[: -len(found[2])]
        if not (package and all(map(str.isidentifier, package))):
            indent, statement = found[1].removesuffix("from"), found[0].lstrip()
            return f"{indent}__package__ = {'.'.join(parts[:-1])!r}; {statement}"
        return f"{found[1]} {'.'.join(filter(None, [*package, found[3]]))} import"

    return re.sub(r"(?m)^([ \t]*from)[ \t]*(\.+)([\w.]*)[ \t]+import\b", spelt_out, text)


def _is_a_library(module: str) -> bool:
    return module in sys.stdlib_module_names or module in PYTHON_LIBRARIES


def _logical_lines(text: str) -> list[tuple[bool, str]]:
    """Split code into statements, each with whether it is unindented. Strings become empty."""
    code = _NOT_CODE.sub(lambda found: "" if found[0][0] == "#" else '""', text)
    lines, pieces, depth = [], [], 0
    for line in code.replace("\\\n", " ").split("\n"):
        pieces.append(line)
        depth = max(0, depth + sum(map(line.count, "([{")) - sum(map(line.count, ")]}")))
        if not depth:
            lines.append(" ".join(pieces))
            pieces = []
    lines += pieces  # A bracket is missing, which the compiler will say.
    return [(not line[0].isspace(), " ".join(line.split())) for line in lines if line.strip()]


def _imports(lines: Iterable[tuple[bool, str]]) -> Iterator[tuple[int, str, bool]]:
    """Yield each import's count of leading dots, its module, and whether it is sure to be run.
    `from a import b` gives `a.b`, since `b` may be a module."""
    for is_at_the_top, line in lines:
        for found in _IMPORT.finditer(line) if "import" in line else ():
            for item in found[3].split(","):
                if name := re.search(r"[\w.]+|\*", item):
                    module = ".".join(filter(None, [found[2], name[0].strip("*")]))[:200]
                    yield len(found[1] or ""), module, is_at_the_top and not found.start()
