"""Projects for Node.js, in CommonJS or ES modules. They keep their folders."""

import json
import posixpath
import re
from collections.abc import Collection, Iterable
from functools import cached_property

from grader.languages.projects.base import (
    Arrangement,
    Project,
    outside_braces,
    safe_path,
    suffix_of,
    without_txt,
)
from grader.languages.sources import Layout
from grader.model.language import Language

_NOT_CODE = re.compile(
    r"//[^\n]*|/\*.*?(?:\*/|\Z)|`(?>(?:\\.|[^`\\])*)`?|([\"'])(?>(?:\\.|(?!\1)[^\\\n])*)\1?",
    re.DOTALL,
)
_LOADS = re.compile(r"""(\b(?:require|import|from)\s*+\(?\s*+["'`])(\.{1,2}[/\\][^"'`\n]*)""")
_ACTS = re.compile(
    r"\b(?:console\.log|process\.std\w+|readFileSync|createInterface|require\.main)\b"
    r"|(?:^|[;}])[ \t]*+(?:(?:for|while|if|try|do|await|switch)\b|\("
    r"|(?!require\b|function\b|Object\.)(?:new )?[\w$.]++[ \t]*+\()",
    re.MULTILINE,
)
_MODULE_SYNTAX = re.compile(r"""(?m)^[ \t]*+(?:import\s*+[\w{*"']|export\s++[\w{*])""")
_ENDINGS = ("", ".js", ".cjs", ".mjs", ".json", "/index.js")
_PACKAGE = "package.json"


class JavaScriptProject(Project):
    READS = r"\bstdin\b|readFileSync\(\s*0|\breadline\b|\bprompt\b"
    TESTS = (
        r"""["'](?:node:test|mocha|chai|vitest|@jest/globals)["']|^(?:describe|test|it)\(["'`]"""
    )
    IS_SCRIPTED = True

    def starts(self, name: str) -> bool:
        code = _code_only(self.texts[name])
        is_for_a_page = re.search(r"\bdocument\s*\.", code) and not self.reads_input([name])
        return not is_for_a_page and bool(_ACTS.search(outside_braces(code)))

    def definitions(self, name: str) -> Collection[str]:
        top = outside_braces(_code_only(self.texts[name]))
        return set(re.findall(r"\b(?:function|class)\s+([\w$]+)", top)) - {"main"}

    def is_in_manifest(self, name: str) -> bool:
        for path, text in self.manifests(r"package\.json", name).items():
            own = re.escape(posixpath.relpath(name, posixpath.dirname(path) or "."))
            if re.search(rf'"(?:main|start)"\s*:\s*"(?:[^"]* )?(?:\./)?{own}"', text):
                return True
        return False

    def uses(self, name: str) -> Iterable[str]:
        text = _NOT_CODE.sub(lambda m: "" if m[0][0] == "/" else m[0], self.texts[name])
        found = (self._loaded(name, written) for _, written in _LOADS.findall(text))
        return [each for each in found if each and each in self.texts]

    @cached_property
    def _by_folded_name(self) -> dict[str, str]:
        return {without_txt(name).casefold(): name for name in (*self.others, *self.texts)}

    def _loaded(self, name: str, written: str) -> str | None:
        """Find the file that a relative path means, whatever its case, as on Windows."""
        path = posixpath.join(posixpath.dirname(name), re.sub(r"\\+", "/", written))
        paths = [posixpath.normpath(path + ending) for ending in _ENDINGS]
        exact = (each for each in paths if each in self.texts or each in self.others)
        folded = (self._by_folded_name.get(each.casefold()) for each in paths)
        return next(exact, None) or next(filter(None, folded), None)

    def arrange(self, entry: str, language: Language) -> Arrangement:
        saved = {name: _saved_name(name) for name in self.texts}

        def pointed(name: str) -> str:
            def at_its_file(found: re.Match[str]) -> str:
                if not (target := self._loaded(name, found[2])):
                    return found[0]
                folder = posixpath.dirname(saved[name])
                path = posixpath.relpath(f"/{_saved_name(target)}", f"/{folder}")
                return found[1] + (path if path.startswith("../") else f"./{path}")

            return _LOADS.sub(at_its_file, self.texts[name])

        texts = {new: pointed(name) for name, new in saved.items()}
        # Node before version 22 needs to be told that .js files are modules.
        plain = [name for name in self.reached(entry) if suffix_of(name) == ".js"]
        if any(_MODULE_SYNTAX.search(_code_only(self.texts[name])) for name in plain):
            declared = self.manifests(r"package\.json", entry)
            if not any(re.search(r'"type"\s*:', text) for text in declared.values()):
                texts |= dict.fromkeys([_PACKAGE, *declared], json.dumps({"type": "module"}))
        return Arrangement(
            language=language,
            texts=self.manifests(r"package\.json") | texts,
            layout=Layout(entry=saved[entry], own_names={new: n for n, new in saved.items()}),
        )


def _saved_name(name: str) -> str:
    return safe_path(posixpath.splitext(without_txt(name))[0] + suffix_of(name))


def _code_only(text: str) -> str:
    return _NOT_CODE.sub(lambda found: " " if found[0][0] == "/" else '""', text)
