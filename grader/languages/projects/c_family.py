"""Projects in C and C++. All their files are saved in one folder, and each #include is pointed at
its file, so that no path, letter case or -I option of the student's own build matters."""

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping

from grader.languages.c_text import edited, with_main_returning_zero
from grader.languages.projects.base import (
    Arrangement,
    Project,
    distance,
    nearest,
    plain_name,
    stem_of,
    suffix_of,
    without_txt,
)
from grader.languages.projects.c_outline import Include, outline
from grader.languages.projects.selection import C_HEADERS
from grader.languages.sources import Layout
from grader.model.language import Language
from grader.storage.text import clean_text

_SYSTEM_HEADER = re.compile(
    r"(?i)\w+|(?:sys|bits)/.*|(?:std\w+|assert|complex|ctype|errno|f(?:env|loat|cntl)|inttypes"
    r"|limits|locale|math|malloc|memory|search|setjmp|signal|strings?|time|unistd|wchar|wctype"
    r"|pthread|semaphore|threads|dirent|regex|getopt|termios)\.h"
)
_BUILD_FILES = r"(?:GNU)?makefile(?:\.win)?|CMakeLists\.txt|.*\.(?:cbp|dev|vcxproj)"
_OTHER_MAIN = "grader_other_main"


class CProject(Project):
    READS = r"\b(?:scanf(?:_s)?|gets|getchar|getline|getche?|cin|stdin)\b"
    TESTS = r'#[ \t]*include[ \t]*[<"][\w./]*(?i:gtest|catch2?|doctest|unity|cunit|criterion)[./]'

    def __init__(
        self, texts: Mapping[str, str], others: Mapping[str, bytes], provided: Collection[str] = ()
    ) -> None:
        # An #include may name a file of any ending.
        whole = "\n".join(texts.values()).casefold()
        named = re.findall(r'#[ \t]*include[ \t]*"(?:[^"\n]*[/\\])?([^"\n/\\]+)"', whole)
        self._fragments = {n for n in others if posixpath.basename(n).casefold() in named}
        texts = {**texts, **{name: clean_text(others[name]) for name in sorted(self._fragments)}}
        super().__init__(texts, others, provided)
        self.has_cpp = any(self.is_source(name) and self.is_cpp(name) for name in texts)
        self._outlines = {name: outline(text, is_cpp=self.has_cpp) for name, text in texts.items()}
        self._by_base: dict[str, list[str]] = {}
        for name in texts:
            self._by_base.setdefault(_base(name), []).append(name)

    def is_source(self, name: str) -> bool:
        return suffix_of(name) not in C_HEADERS and name not in self._fragments

    def is_cpp(self, name: str) -> bool:
        """Tell whether a source is C++. To Unix, .C is; to a Windows student, it is C."""
        if name.endswith(".C"):
            return bool(re.search(r"#\s*include\s*<\w+>|\bnamespace\s+std\b", self.texts[name]))
        return suffix_of(name) != ".c"

    def starts(self, name: str) -> bool:
        return self.is_source(name) and self._outlines[name].main is not None

    def definitions(self, name: str) -> Collection[str]:
        return self._outlines[name].functions if self.is_source(name) else ()

    def is_in_manifest(self, name: str) -> bool:
        mention = rf"(?im)^[^#\n]*(?<![\w.-]){re.escape(stem_of(name))}\.(?:o|c|cc|cpp|cxx)\b"
        return any(re.search(mention, text) for text in self.manifests(_BUILD_FILES, name).values())

    def uses(self, name: str) -> Iterable[str]:
        written = {each.written for each in self._outlines[name].includes}
        return filter(None, (self._included(name, each) for each in written))

    def _included(self, includer: str, written: str) -> str | None:
        """Find the file that an #include means: by its path, else by as much of it as fits."""
        path = re.sub(r"\\+", "/", written[1:-1].strip())
        if written[0] == "<" and _SYSTEM_HEADER.fullmatch(path):
            return None
        fitting = [name for name in self._by_base.get(_base(path), ()) if name != includer]
        exact = posixpath.normpath(posixpath.join(posixpath.dirname(includer), path))
        for closer in (
            [name for name in fitting if name == exact],
            [name for name in fitting if name.casefold() == exact.casefold()],
            [n for n in fitting if f"/{n}".casefold().endswith(f"/{path.lstrip('./')}".casefold())],
        ):
            if closer:
                return nearest(includer, closer)
        return None if written[0] == "<" and "/" in path else nearest(includer, fitting)

    def _reach(self, entry: str) -> Iterable[str]:
        """Add files as a linker would: each that defines something mentioned and still missing."""
        found: set[str] = set()
        defined, words, called, declared = set[str](), set[str](), set[str](), set[str]()

        def add(unit: str) -> None:
            for name in {*super(CProject, self)._reach(unit)} - found:
                found.add(name)
                own = self._outlines[name]
                defined.update(own.functions, own.variables)
                words.update(own.words)
                called.update(own.called)
                declared.update(own.declared)

        def is_needed(name: str) -> bool:
            own = self._outlines[name]
            offered = {word for key, word in own.functions.items() if key not in defined}
            if not own.main:
                return bool(offered & words or (own.variables - defined) & declared)
            # Two unrelated programs may well use the same names.
            shares_a_header = not found.isdisjoint(self.uses(name))
            classes = {w for k, w in own.functions.items() if f"{w}::" in k and k not in defined}
            return bool(offered & called & declared or (shares_a_header and classes & words))

        add(entry)
        sources = sorted(
            filter(self.is_source, self.texts),
            key=lambda name: (name not in self.provided, distance(entry, name), name),
        )
        # A file with a main is a last resort.
        for group in ([name for name in sources if not self.starts(name)], sources):
            size = 0
            while size != len(found):
                size = len(found)
                for name in group:
                    if name not in found and is_needed(name):
                        add(name)
        return found

    def arrange(self, entry: str, language: Language) -> Arrangement:
        saved = {entry: language.source}
        for name in sorted(self.texts.keys() - {entry}, key=lambda n: (n not in self.provided, n)):
            suffix = suffix_of(name)
            if self.is_source(name):
                suffix = ".cpp" if self.is_cpp(name) and name.endswith(".C") else suffix
            saved[name] = plain_name(stem_of(name) + suffix, {"main", *saved.values()})
        needed = self.reached(entry)
        included = {each for name in needed for each in self.uses(name) if entry != each}
        units = [n for n in saved if self.is_source(n) and n != entry and n not in included]
        # g++ takes a .c file for C++, as `g++ *.c *.cpp` does for the student. `extern "C"` shows
        # that their build does not.
        keeps_c = language.source.endswith(".cpp") and any(
            'extern "C"' in text for text in self.texts.values()
        )
        in_c = [name for name in (entry, *units) if keeps_c and not self.is_cpp(name)]
        spare = [name for name in units if name not in needed and name not in self.provided]
        return Arrangement(
            language=language,
            texts={saved[name]: self._for_the_build(name, entry, saved) for name in saved},
            units=tuple(saved[name] for name in units),
            layout=Layout(
                entry=language.source,
                own_names={new: name for name, new in saved.items()},
                spare_units=tuple(saved[name] for name in spare),
                c_units=tuple(saved[name] for name in in_c),
            ),
        )

    def _for_the_build(self, name: str, entry: str, saved: Mapping[str, str]) -> str:
        own = self._outlines[name]
        targets = {written: self._included(name, written) for written in _written(own.includes)}
        text = edited(
            self.texts[name],
            [
                (each.start, each.end, f'"{saved[target]}"')
                for each in own.includes
                if (target := targets[each.written])
            ],
        )
        if name == entry or not own.main or not self.starts(entry):
            return text
        # Only a function called main may leave out its return.
        text = with_main_returning_zero(text, is_c89=True)
        if not (main := outline(text, is_cpp=False).main):
            return text
        return edited(text, [(*main, f"{_OTHER_MAIN}_{[*saved].index(name)}")])


def _written(includes: Iterable[Include]) -> set[str]:
    return {each.written for each in includes}


def _base(path: str) -> str:
    return posixpath.basename(without_txt(path)).casefold()
