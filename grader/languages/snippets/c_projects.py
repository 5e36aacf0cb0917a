"""Where snippets go in a C or C++ program of several files, and what they must be told there."""

import re
from pathlib import PurePosixPath

from grader.languages.c_text import code_only
from grader.languages.sources import HEADERS, Source
from grader.storage.text import clean_text

INCLUDE = re.compile(r"""(?m)^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)[>"].*""")
_DECLARED = re.compile(r"(\w+)\s*[({;:]|#\s*define\s+(\w+)")
_FUNCTION = re.compile(
    r"(?m)^(?!static\b|inline\b)\w[\w \t*&<>:]*[\s*&](\w+)\s*\([^(){};=]*\)(?=\s*\{)"
)


def place_for(source: Source, snippets: str) -> tuple[str, list[str]]:
    """Choose the unit that knows most of the snippets' names: empty for the main one. Also return
    the lines that declare the other names there."""
    used = set(re.findall(r"\w+", code_only(snippets)))
    texts = {name: clean_text(data) for name, data in source.beside}
    headers = {name: text for name, text in texts.items() if name.endswith(HEADERS)}
    in_c = source.layout.c_units if source.layout else ()
    units = {"": source.text} | {
        n: texts[n] for n in source.units if n not in in_c and "/" not in n
    }
    host = max(units, key=lambda n: len(used & _declared(_with_headers(units[n], dict(headers)))))
    seen, lines = _with_headers(units.pop(host), headers), []
    while headers:
        text = headers.pop(name := next(iter(headers)))
        if (used - _declared(seen)) & _declared(text):
            lines.append(f'#include "{name}"')
            seen += _with_headers(text, headers)
    lacking = used - _declared(seen)
    functions = (found for text in units.values() for found in _FUNCTION.finditer(code_only(text)))
    return host, lines + [f"{found[0]};" for found in functions if found[1] in lacking - {"main"}]


def _with_headers(text: str, headers: dict[str, str]) -> str:
    """Add the headers that a text reaches, and take those out of `headers`."""
    names = {PurePosixPath(name).name for name in INCLUDE.findall(text)}
    reached = [headers.pop(name) for name in [*headers] if PurePosixPath(name).name in names]
    return "\n".join([text, *(_with_headers(each, headers) for each in reached)])


def _declared(text: str) -> set[str]:
    return {name or macro for name, macro in _DECLARED.findall(text)}
