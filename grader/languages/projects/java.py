"""Projects in Java. Each file is saved where its package and its public class say it belongs."""

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping

from grader.languages import jvm
from grader.languages.projects.base import (
    Arrangement,
    Project,
    is_within,
    nearest,
    outside_braces,
    plain_name,
    stem_of,
)
from grader.languages.sources import Layout
from grader.model.language import Language

_PACKAGE = re.compile(r"\bpackage\s+([\w$.]{1,200})\s*;")
_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_MAIN = re.compile(
    r"\bvoid\s+main\s*\(\s*(?:\)|(?:final\s+)?(?:java\.lang\.)?String\b[^,()]{0,200}\))"
)
_BUILD_FILES = r"pom\.xml|build\.gradle(?:\.kts)?|project\.properties|manifest\.mf"
_MAIN_CLASS = re.compile(r"""(?i)main[.-]?class(?:Name|\.set)?[\s>=:("']{1,20}([\w$.]+)""")


class JavaProject(Project):
    READS = r"\bSystem\s*\.\s*(?:in|console)\b|\bIO\.readln\b"
    TESTS = r"^[ \t]*import\s+(?:static\s+)?(?:org\.junit|junit|org\.testng)\."

    def __init__(
        self, texts: Mapping[str, str], others: Mapping[str, bytes], provided: Collection[str] = ()
    ) -> None:
        # Without its module-info.java, a module is compiled as plain classes.
        texts = {n: text for n, text in texts.items() if stem_of(n) != "module-info"}
        super().__init__(texts, others, provided)
        self._code = {name: jvm.code_only(text) for name, text in texts.items()}
        self._packages = {name: package_of(text) for name, text in texts.items()}
        self._types = {n: _TYPE.findall(outside_braces(code)) for n, code in self._code.items()}
        self._declaring: dict[str, dict[str, list[str]]] = {}  # By type, then by package.
        for name, types in self._types.items():
            for each in types:
                self._declaring.setdefault(each, {}).setdefault(self._packages[name], []).append(
                    name
                )

    def starts(self, name: str) -> bool:
        return bool(_MAIN.search(self._code[name]))

    def is_source(self, name: str) -> bool:
        return stem_of(name) != "package-info"

    def is_test(self, name: str) -> bool:
        return "/src/test/" in f"/{name}" or super().is_test(name)

    def definitions(self, name: str) -> Collection[str]:
        return [f"{self._packages[name]}.{each}".lstrip(".") for each in self._types[name]]

    def is_in_manifest(self, name: str) -> bool:
        named = [
            each
            for path, text in self.manifests(_BUILD_FILES).items()
            if is_within(name, re.sub(r"/?(?:nbproject|META-INF)$", "", posixpath.dirname(path)))
            for each in _MAIN_CLASS.findall(text)
        ]
        return not set(named).isdisjoint(self.definitions(name))

    def uses(self, name: str) -> Iterable[str]:
        code = self._code[name]
        if "forName" in code:  # A string may then name a class.
            code = self.texts[name]
        paths = set(re.findall(r"[\w$.*]+", code))
        paths |= {path.rpartition(".")[0] for path in paths}
        for word in self._declaring.keys() & re.findall(r"[\w$]+", code):
            if word in self._types[name]:
                continue
            for package, names in self._declaring[word].items():
                is_seen = package == self._packages[name] or f"{package}.*" in paths
                if is_seen or f"{package}.{word}" in paths:
                    yield nearest(name, [n for n in names if n in self.provided] or names) or name

    def arrange(self, entry: str, language: Language) -> Arrangement:
        needed = self.reached(entry)
        saved: dict[str, str] = {}
        for name in sorted(self.texts, key=lambda name: (name not in needed, name)):
            folder = "".join(f"{part}/" for part in self._packages[name].split(".") if part)
            own = jvm.public_class(self.texts[name]) or plain_name(stem_of(name), ())
            path = f"{folder}{own}.java"
            saved[name] = f"copy{len(saved)}/{path}" if path in saved.values() else path
        units = [name for name in saved if name != entry]
        spare = [name for name in units if name not in needed and name not in self.provided]
        return Arrangement(
            language=language,
            texts={new: self.texts[name] for name, new in saved.items()},
            units=tuple(saved[name] for name in units),
            layout=Layout(
                entry=saved[entry],
                own_names={new: name for name, new in saved.items()},
                spare_units=tuple(saved[name] for name in spare),
                main_classes=tuple(
                    sorted(self.definitions(entry), key=lambda n: not n.endswith(stem_of(entry)))
                ),
            ),
        )


def package_of(text: str) -> str:
    found = _PACKAGE.search(jvm.code_only(text))
    return found[1] if found else ""
