"""Projects in Go. Their own packages are imported by relative paths, which needs no go.mod."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from grader.languages.c_text import edited
from grader.languages.projects.base import (
    Arrangement,
    Project,
    outside_braces,
    plain_name,
    stem_of,
)
from grader.languages.sources import Layout
from grader.model.language import Language

_NOT_CODE = re.compile(
    r"//[^\n]*|/\*.*?(?:\*/|\Z)|`[^`]*+`?|([\"'])(?>(?:\\.|(?!\1)[^\\\n])*)\1?", re.DOTALL
)
_IMPORTS = re.compile(r'\bimport\b\s*+(?:\([^()]*+\)|[\w.]*+[ \t]*+"++)')
_DEFINITION = re.compile(r"(?m)^(?:func|type|var|const)\s+(?:\([^()]*?(\w+)\)\s*)?(\w+)")
_STANDARD = re.compile(
    r"(?:archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|index|io|log"
    r"|math|mime|net|os|path|regexp|runtime|sync|testing|text|time|unicode)/"
)


class GoProject(Project):
    READS = r"\bos\.Stdin\b|\bfmt\.Scan"

    def __init__(
        self, texts: Mapping[str, str], others: Mapping[str, bytes], provided: Collection[str] = ()
    ) -> None:
        super().__init__(texts, others, provided)
        self._code = {name: _code_only(text) for name, text in texts.items()}
        self._packages: dict[tuple[str, str], list[str]] = {}  # By folder and name.
        for name in texts:
            if not self.is_test(name):
                self._packages.setdefault(self._package_of(name), []).append(name)
        self._defined = {n: _DEFINITION.findall(outside_braces(c)) for n, c in self._code.items()}
        self._modules = {
            found[1]: posixpath.dirname(path)
            for path, text in self.manifests(r"go\.mod").items()
            if (found := re.search(r'(?m)^module\s+"?([^\s"]+)', text))
        }

    def _package_of(self, name: str) -> tuple[str, str]:
        found = re.search(r"\bpackage\s+(\w+)", self._code[name])
        return posixpath.dirname(name), found[1] if found else "main"

    def starts(self, name: str) -> bool:
        return self._package_of(name)[1] == "main" and ("", "main") in self._defined[name]

    def is_test(self, name: str) -> bool:
        return stem_of(name).endswith("_test")

    def definitions(self, name: str) -> Collection[str]:
        own = (each for each in self._defined[name] if each[1] not in ("main", "init", "_"))
        return {".".join((posixpath.dirname(name), *each)) for each in own}

    def uses(self, name: str) -> Iterable[str]:
        for _, _, package in self._own_imports(name):
            yield from self._packages[package]
        own = self._defined[name]
        words = set(re.findall(r"\w+", self._code[name])) - {word for _, word in own}
        called = words.intersection(re.findall(r"(?<![\w.])(\w++)\(", self._code[name])) - {"main"}
        called -= set(re.findall(r"\b(\w++)\s*+(?::=|func\b)", self._code[name]))
        for other in self._packages.get(self._package_of(name), ()):
            is_mentioned = any(word in words for _, word in self._defined[other])
            # Two unrelated programs in one folder may well use the same names.
            is_called = any(not kind and word in called for kind, word in self._defined[other])
            if is_called if self.starts(other) else is_mentioned:
                yield other

    def _own_imports(self, name: str) -> Iterator[tuple[int, int, tuple[str, str]]]:
        """Yield where each import of one of the project's packages stands, and that package."""
        for imports in _IMPORTS.finditer(self._code[name]):
            for path in re.compile('"+').finditer(self._code[name], *imports.span()):
                if package := self._imported(name, self.texts[name][slice(*path.span())][1:-1]):
                    yield *path.span(), package

    def _imported(self, name: str, path: str) -> tuple[str, str] | None:
        libraries = {key[0].casefold(): key for key in self._packages if key[1] != "main"}
        if path.startswith("."):
            wanted = [posixpath.join(posixpath.dirname(name), path)]
        elif self._modules:
            wanted = [
                f"./{folder}{path.removeprefix(module)}"
                for module, folder in self._modules.items()
                if f"{path}/".startswith(f"{module}/")
            ] + [f"vendor/{path}"]
        elif _STANDARD.match(path):
            return None
        else:  # The go.mod was not handed in.
            ends = (folder for folder in libraries if path.casefold().endswith(f"/{folder}"))
            wanted = sorted(ends, key=len, reverse=True)
        folders = (posixpath.normpath(each).casefold().removesuffix(".") for each in wanted)
        return next((libraries[each] for each in folders if each in libraries), None)

    def arrange(self, entry: str, language: Language) -> Arrangement:
        main, needed = self._package_of(entry), self.reached(entry)
        folders = {main: ""}
        for package in sorted(self._packages.keys() - {main}):
            folders[package] = plain_name(f"package_{package[1]}", [*folders.values()])
        saved = {entry: language.source}
        for package, names in self._packages.items():
            for name in (each for each in names if each != entry):
                # go leaves out a file whose name starts with `_`.
                own = plain_name(f"{stem_of(name)}.go", ()).lstrip("_.")
                path = posixpath.join(folders[package], own)
                is_free = own != "go" and path not in saved.values()
                saved[name] = (
                    path if is_free else posixpath.join(folders[package], f"f{len(saved)}.go")
                )
        texts = {}
        for name, new in saved.items():
            up = "../" if "/" in new else "./"
            edits = [(a, b, f'"{up}{folders[key]}"') for a, b, key in self._own_imports(name)]
            texts[new] = edited(self.texts[name], edits)
            if name != entry and self.starts(name) and self.starts(entry):
                texts[new] = re.sub(r"(?m)^func\s+main\b", "func _", texts[new])
        units = [name for name in self._packages.get(main, ()) if name != entry]
        spare = [name for name in units if name not in needed and name not in self.provided]
        return Arrangement(
            language=language,
            texts=texts,
            units=tuple(saved[name] for name in units),
            layout=Layout(
                entry=language.source,
                own_names={new: name for name, new in saved.items()},
                spare_units=tuple(saved[name] for name in spare),
            ),
        )


def _code_only(text: str) -> str:
    """Blank out comments, and fill literals with quotes. All the rest keeps its place."""
    return _NOT_CODE.sub(lambda found: (" " if found[0][0] == "/" else '"') * len(found[0]), text)
