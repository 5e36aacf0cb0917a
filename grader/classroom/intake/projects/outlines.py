"""Reads from one source what it offers to other files, and what it wants from them.

The patterns need not parse a language: they only tell which files make one program.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Set
from itertools import pairwise
from pathlib import PurePosixPath

from msgspec import Struct

from grader.languages.projects.selection import C_HEADERS
from grader.model.patterns import lazy_pattern

INCLUDED = (*C_HEADERS, ".inc")
_C_NOISE = lazy_pattern(r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'""")
_C_COMMENT = lazy_pattern(r"""("(?:\\.|[^"\\\n])*")|//.*|/\*[\s\S]*?(?:\*/|\Z)""")
_PYTHON_NOISE = lazy_pattern(r"""#.*|('{3}|"{3})[\s\S]*?(?:\1|\Z)""")
_C_FUNCTION = lazy_pattern(
    r"\b((?:\w+(?:<[\w, ]{0,40}>)?\s?::\s?~?)?\w+)\s*\([^;{}]{0,400}?\)\s*(?:const\s*)?\{"
)
_KEYWORDS = {"if", "for", "while", "switch", "catch", "return", "sizeof"}
_STANDARD_HEADER = lazy_pattern(
    r"(std.*|assert|ctype|errno|float|limits|locale|math|signal|strings?|time|types|unistd)\.h"
)
_NO_NAMES: Set[str] = frozenset()


class Outline(Struct, frozen=True, kw_only=True):
    """What one file has to do with others."""

    offers: Set[str] = _NO_NAMES  # the names by which others may import it
    imports: Set[str] = _NO_NAMES
    defines: Set[str] = _NO_NAMES  # its functions, classes and variables
    methods: Set[str] = _NO_NAMES  # in Java, where a function is in a class of any name
    uses: Set[str] = _NO_NAMES  # those of other files, which a linker finds with no import
    declares: Set[str] = _NO_NAMES  # those that it says are somewhere
    runs: bool = True  # It may be where a program starts. In doubt, it is.


class Syntax(Struct, frozen=True):
    """A family of languages whose files can be built together."""

    endings: tuple[str, ...]
    read: Callable[[PurePosixPath, str], Outline]
    links: bool  # All its files are built, so no two may define one name.


def syntax_of(name: str) -> Syntax | None:
    name = name.lower().strip().removesuffix(".txt")
    return next((each for each in _SYNTAXES if name.endswith(each.endings)), None)


def outline_of(path: PurePosixPath, text: str) -> Outline:
    if not (syntax := syntax_of(path.name)):
        return Outline()
    # The patterns would be very slow on very long words and runs of spaces.
    text = re.sub(r"([\w.]{99})[\w.]+", r"\1", text)
    return syntax.read(path, re.sub(r"(\s{40})\s*(\s)", r"\1\2", text))


def _stem(path: PurePosixPath) -> str:
    return path.name.partition(".")[0]


def _python(path: PurePosixPath, text: str) -> Outline:
    text = _PYTHON_NOISE.sub("", text)
    wanted, members = set[str](), defaultdict[str, set[str]](set)
    for member, owner in re.findall(r"\b((\w+)\.\w+)", text):
        members[owner].add(member)
    statement = r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]*)?import\b[ \t]*(\([^()]*|[^\n;]*)"
    for module, names in re.findall(statement, text.replace("\\\n", " ")):
        imported = re.findall(r"(?:^|[,(])\s*([\w.]+)", names)
        for dotted in [f"{module}.{name}" for name in imported or ["*"]] if module else imported:
            parts = dotted.strip(".").split(".")
            if parts[0] not in sys.stdlib_module_names or module.startswith("."):
                paths = [parts[0], *map("/".join, pairwise(parts))]
                wanted |= {*paths, *(f"{each}/" for each in paths)}
            elif parts[1:] == ["*"]:
                wanted |= {f"{parts[0]}.{name}" for name in re.findall(r"(\w+)\(", text)}
            else:
                wanted |= {".".join(parts[:2])} - {parts[0]} | members[parts[0]]
    stem, folder = _stem(path), path.parent.name
    offered = {stem, f"{folder}/{stem}"}
    if stem == "__init__":
        offered |= {f"{folder}/", f"{path.parent.parent.name}/{folder}/"}
    # An exercise may be called math.py. It is only wanted for a name that it defines.
    defined = set(re.findall(r"(?m)^(?:def|class)\s+(\w+)", text))
    definition = r"(?:async|def|class|import|from|pass)\b|[\s@)\]}]|[\w, ]+(?::[^=\n]+)?=[^(\n]*$"
    return Outline(
        offers=offered | {f"{stem}.{name}" for name in defined},
        imports=wanted,
        defines=defined,
        runs=bool(re.search(rf"(?m)^(?!{definition}).|^(?:import|from)\b.*;", text)),
    )


def _c(path: PurePosixPath, text: str) -> Outline:
    lines = re.findall(
        r'(?m)^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)', _C_COMMENT.sub(r"\1", text)
    )
    paths = [(mark, PurePosixPath(name.replace("\\", "/").lower())) for mark, name in lines]
    files = {p.name for mark, p in paths if mark == '"' or not _STANDARD_HEADER.fullmatch(p.name)}
    text = _C_NOISE.sub(" ", text)
    functions = set(_C_FUNCTION.findall(text)) - _KEYWORDS
    words = set(re.findall(r"(?<![.>\w])[A-Za-z_]\w*", text))
    declared = {
        *re.findall(r"(?m)^\w[\w \t*&:<>]{0,200}?\b(\w+)[ \t]*\([^;{}]{0,400}\)\s*;", text),
        *re.findall(r"\bextern\s[^;(\[]{0,200}?(\w+)\s*[;\[]", text),
    }
    called = set(re.findall(r"(?<![.>\w])(\w+)\s*\(", text)) - _KEYWORDS
    # What implements a header may define only methods and operators, which no call names.
    classes = re.findall(r"\b(?:class|struct)\s+(\w+)[^;(){}]{0,200}\{", text)
    methods = {f"{name}::" for name in classes}
    name, stem = path.name.lower(), _stem(path).lower()
    if name.endswith(INCLUDED):
        return Outline(
            offers={name, f"{path.parent.name.lower()}/{name}"},
            imports=_with_folders(files, [p for _, p in paths]),
            defines=functions,
            uses={*methods, f"{stem}.h"},
            declares={*declared, *called, *methods, f"{stem}.h"},
            runs=False,
        )
    static = re.findall(r"(?m)^[ \t]*static\b[^;(={\[]{0,200}?(\w+)\s*[(=;\[]", text)
    no_variable = r"extern|typedef|using|return|struct \w+;"
    variables = re.findall(rf"(?m)^(?!{no_variable})\w[\w \t*]{{0,200}}?\b(\w+)[ \t]*[=;\[]", text)
    owners = re.findall(
        r"(?m)^(?=\S)[^\n(=;]{0,200}?\b(\w+)(?:<[\w, ]*>)? ?:: ?(?:~?\w+\s*\(|operator)", text
    )
    defined = {*functions, *variables, *(f"{each}::" for each in owners)} - {"std::"}
    if any(each.partition(".")[0] == stem and each.endswith(INCLUDED) for each in files):
        defined.add(f"{stem}.h")
    return Outline(
        offers={name, f"{path.parent.name.lower()}/{name}"},
        imports=_with_folders(files, [p for _, p in paths]),
        defines=defined - {*static},
        uses={*called, *declared, *methods, *(f"&{word}" for word in words)} - defined,
        declares=declared,
        runs=bool(re.search(r"(?<![.>\w])main\s*\(", text)),
    )


def _with_folders(names: Set[str], paths: list[PurePosixPath]) -> set[str]:
    """Name each included file with its folder, if the #include gives one."""
    return {
        f"{path.parent.name}/{path.name}" if path.parent.name.strip(".") else path.name
        for path in paths
        if path.name in names
    }


def _java(path: PurePosixPath, text: str) -> Outline:
    text = _C_NOISE.sub(" ", text)
    package = "".join(f"{name}." for name in re.findall(r"\bpackage\s+([\w.]+)\s*;", text)[:1])
    declared, depth = dict[str, int](), 0
    for brace, name in re.findall(r"([{}])|(?<!\.)\b(?:class|interface|enum|record)\s+(\w+)", text):
        depth += {"{": 1, "}": -1}.get(brace, 0)
        declared[name] = min(depth, declared.get(name, depth))
    imports = re.findall(r"\bimport\s+(?:static\s+)?([\w.]+\*?)\s*;", text)
    simple = set(re.findall(r"(?<![.\w])[^\W\d]\w*", text)) - declared.keys()
    simple -= {each.rpartition(".")[2] for each in imports}
    # A variable may be called as a class is, but is seldom written where a type would be.
    as_type = r"\b(?:new|extends|implements|throws)\s+(\w+)|\b(\w+)(?=\s*[.<>]|\s*\[\]|\s+\w)"
    types = {a or b for a, b in re.findall(as_type, text)}
    simple = {name for name in simple if name[0].isupper() or name in types}
    packages = [package, *(each[:-1] for each in imports if each.endswith("*"))]
    dotted = [each.split(".")[:12] for each in set(re.findall(r"\w+(?:\.\w+)+", text))]
    outer = {package + name for name, depth in declared.items() if name and depth <= 0}
    return Outline(
        offers=outer,
        imports={each + name for each in packages[:20] for name in simple}
        | {".".join(parts[:end]) for parts in dotted for end in range(2, len(parts) + 1)},
        defines=outer,
        methods=set(_C_FUNCTION.findall(text)) - _KEYWORDS,
        runs=bool(re.search(r"\bvoid\s+main\s*\(", text)),
    )


def _javascript(path: PurePosixPath, text: str) -> Outline:
    text = _C_COMMENT.sub(r"\1", text)
    paths = re.findall(r"""(?:\brequire\s*\(|\bfrom|\bimport\s*\(?)\s*['"`](\.[^'"`\n]*)""", text)
    wanted = [PurePosixPath(each) for each in paths]
    stems = [each.with_name(_stem(each)) for each in wanted if _stem(each)]
    places = [path.parent / _stem(path), *([path.parent] if _stem(path) == "index" else [])]
    is_module = re.search(r"\bexports?\b", text)
    return Outline(
        offers={name for at in places for name in (at.name, f"{at.parent.name}/{at.name}")},
        imports=_with_folders({each.name for each in stems}, stems),
        defines=set(re.findall(r"(?m)^(?:export\s+)?(?:function|class|const)\s+(\w+)", text)),
        runs=not is_module or bool(re.search(r"stdin|readFileSync|console\.log|prompt\(", text)),
    )


def _go(path: PurePosixPath, text: str) -> Outline:
    packages = {f"{name}/" for name in re.findall(r'"[\w./-]*/(\w+)"', text)}
    text = _C_NOISE.sub(" ", text)
    is_main = not re.search(r"(?m)^package\s+(?!main\b)", text)
    defined = set(re.findall(r"(?m)^(?:func|type|var|const)\s+(\w+)", text)) - {"init"}
    methods = {f".{name}" for name in re.findall(r"(?m)^func\s*\([^()]*\)\s*(\w+)", text)}
    return Outline(
        offers=set() if is_main else {f"{path.parent.name}/"},
        imports=packages,
        defines=defined | methods if is_main else set(),
        uses=set(re.findall(r"\.?\b\w+", text)) - defined - methods if is_main else set(),
        runs="main" in defined,
    )


def _rust(path: PurePosixPath, text: str) -> Outline:
    text = _C_NOISE.sub(" ", text)
    modules = set(re.findall(r"\bmod\s+(\w+)\s*;", text))
    defined = set(re.findall(r"(?m)^(?:pub\s+)?(?:fn|struct|enum)\s+(\w+)", text))
    return Outline(
        offers={path.parent.name if _stem(path) == "mod" else _stem(path)},
        imports=modules,
        defines=defined | ({path.name} & {"lib.rs"}),
        uses={"lib.rs"} if path.name == "main.rs" else set(),
        runs=bool(re.search(r"\bfn\s+main\b", text)),
    )


def _pascal(path: PurePosixPath, text: str) -> Outline:
    text = text.lower()
    used = re.findall(r"\w+", " ".join(re.findall(r"\buses\s([^;]{0,500});", text)))
    units = set(re.findall(r"(?m)^[ \t]*unit\s+(\w+)", text))
    return Outline(offers=units, imports=set(used), runs=not units)


def _kotlin(path: PurePosixPath, text: str) -> Outline:
    text = _C_NOISE.sub(" ", text)
    kinds = "fun|class|object|interface|val|var"
    top = rf"(?m)^(?:\w+ +){{0,3}}(?:{kinds})\s+(?:<[^>]{{0,99}}>\s*)?(?:\w+\.)?(\w+)"
    return _by_names(text, set(re.findall(top, text)), runs=bool(re.search(r"fun\s+main\b", text)))


def _csharp(path: PurePosixPath, text: str) -> Outline:
    text = _C_NOISE.sub(" ", text)
    kinds = r"\b(?:class|struct|interface|enum|record|namespace)\s+(\w+)"
    has_statements = re.search(r"\w\s*\(", re.split(kinds, text, maxsplit=1)[0])
    runs = bool(has_statements or re.search(r"\bMain\s*\(", text))
    return _by_names(text, set(re.findall(kinds.replace("|namespace", ""), text)), runs=runs)


def _by_names(text: str, defined: set[str], *, runs: bool) -> Outline:
    used = set(re.findall(r"\w+", text)) - defined
    types = {name for name in used if name[0].isupper()}
    return Outline(defines=defined, uses=used, declares=types, runs=runs)


_SYNTAXES = (
    Syntax((".py", ".py3"), _python, links=False),
    Syntax((".c", ".cpp", ".cc", ".cxx", ".c++", *INCLUDED), _c, links=True),
    Syntax((".java",), _java, links=True),
    Syntax((".js", ".cjs", ".mjs"), _javascript, links=False),
    Syntax((".go",), _go, links=True),
    Syntax((".rs",), _rust, links=False),
    Syntax((".pas", ".pp"), _pascal, links=False),
    Syntax((".kt",), _kotlin, links=True),
    Syntax((".cs",), _csharp, links=True),
)
