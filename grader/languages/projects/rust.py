"""Projects in Rust. One run of rustc builds a package: its library becomes a module."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator

from msgspec import structs

from grader.languages.projects.base import (
    Arrangement,
    Project,
    nearest,
    safe_path,
    stem_of,
)
from grader.languages.sources import Layout
from grader.model.language import Language

_NOT_CODE = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)|'\\?\"'|\"(?>(?:\\.|[^\"\\])*)\"?", re.DOTALL)
_MOD = re.compile(r"\bmod\s+(?:r#)?(\w+)\s*([;{])")
_NAMES_A_FILE = re.compile(r'(?:\binclude!\s*\(|\bpath\s*=)\s*"([^"\n]+\.rs)"')
_LIBRARY = "grader-library"


class RustProject(Project):
    READS = r"\bstdin\b"

    def starts(self, name: str) -> bool:
        return bool(re.search(r"\bfn\s+main\s*\(", self._code(name)))

    def is_test(self, name: str) -> bool:
        """Cargo's own places for tests, examples and the build script."""
        places = r"(?:tests|benches|examples)/.*|build\.rs"
        return any(
            re.fullmatch(places, posixpath.relpath(name, posixpath.dirname(path) or "."))
            for path in ("", *self.manifests(r"Cargo\.toml", name))
        )

    def uses(self, name: str) -> Iterable[str]:
        yield from (found for _, found in self._modules_of(name))
        if library := self._library_of(name):
            yield library[1]

    def _code(self, name: str) -> str:
        return _NOT_CODE.sub(" ", self.texts[name])

    def _modules_of(self, name: str) -> Iterator[tuple[str, str]]:
        """Yield each file that this one declares: where rustc will look, and where it is."""
        folder = posixpath.dirname(name)
        folded = {each.casefold(): each for each in self.texts}
        declared = dict.fromkeys(_MOD.findall(self._code(name)))
        inline = ["", *[module for module, mark in declared if mark == "{"][:10]]
        for module in (module for module, mark in declared if mark == ";"):
            places = [
                posixpath.join(folder, below, within, file)
                for below in (stem_of(name), "")
                for within in inline
                for file in (f"{module}.rs", f"{module}/mod.rs")
            ]
            if place := next((each for each in places if each.casefold() in folded), None):
                yield place, place if place in self.texts else folded[place.casefold()]
        for written in _NAMES_A_FILE.findall(self.texts[name]):
            place = posixpath.normpath(posixpath.join(folder, written))
            if place.casefold() in folded:
                yield place, folded[place.casefold()]

    def _library_of(self, name: str) -> tuple[str, str] | None:
        """Return the name and the root of the package's library, if this file uses it."""
        root = nearest(name, (each for each in self.texts if stem_of(each) == "lib"))
        cargo = "\n".join(self.manifests(r"Cargo\.toml", name).values()) if root else ""
        for crate in re.findall(r'(?m)^name\s*=\s*"([\w-]+)"', cargo)[:5]:
            crate = crate.replace("-", "_")
            if root and root != name and re.search(rf"(?<![\w:]){crate}::", self._code(name)):
                return crate, root
        return None

    def arrange(self, entry: str, language: Language) -> Arrangement:
        own = self._crate(entry)
        names = {safe_path(place): name for place, name in own.items()}
        entry_path = safe_path(entry)
        texts = {place: self.texts[name] for place, name in names.items()}
        library = next(filter(None, map(self._library_of, own.values())), None)
        if library and library[0] not in dict(_MOD.findall(self._code(entry))):
            crate, root = library
            for place, text in texts.items():
                text = re.sub(rf"\bextern\s+crate\s+{crate}\s*;", "", text)
                texts[place] = re.sub(rf"(?<![\w:\"]){crate}::", f"crate::{crate}::", text)
            for place, name in self._crate(root).items():
                names[path := f"{_LIBRARY}/{safe_path(place)}"] = name
                texts[path] = re.sub(r"\bcrate::", f"crate::{crate}::", self.texts[name])
            path = "../" * entry.count("/") + f"{_LIBRARY}/{safe_path(root)}"
            quoted = json.dumps(path, ensure_ascii=False)
            texts[entry_path] += f"\n#[allow(dead_code)] #[path = {quoted}] mod {crate};\n"
        return Arrangement(
            language=self._with_own_edition(entry, language),
            texts={safe_path(name): text for name, text in self.texts.items()} | texts,
            layout=Layout(entry=entry_path, own_names=names),
        )

    def _crate(self, root: str) -> dict[str, str]:
        """Return a crate's files, by where rustc will look for them."""
        found, names = {root: root}, [root]
        for name in names:
            for place, module in self._modules_of(name):
                found.setdefault(place, module)
                if module not in names:
                    names.append(module)
        return found

    def _with_own_edition(self, entry: str, language: Language) -> Language:
        """Compile in the package's edition, and else in ours, since an old rustc may lack it."""
        usual = (*language.compile, "--crate-name", "main")
        cargo = "\n".join(self.manifests(r"Cargo\.toml", entry).values())
        edition = re.search(r'(?m)^edition\s*=\s*"(20[0-9]{2})"', cargo)
        own = tuple(
            f"--edition={edition[1]}" if edition and word.startswith("--edition=") else word
            for word in usual
        )
        fields = dict(reversed(re.findall(r'(?m)^(name|version)\s*=\s*"([\w.+-]{1,99})"', cargo)))
        as_cargo = ((f"CARGO_PKG_{key.upper()}", value) for key, value in fields.items())
        language = structs.replace(language, environment=(*language.environment, *as_cargo))
        return structs.replace(
            language, compile=own, compile_fallback=usual if own != usual else ()
        )
