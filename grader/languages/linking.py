"""When to link dynamically. Static linking is only a speed-up, and must not change a verdict."""

import itertools
import re
from collections.abc import Sequence

from grader.languages.c_text import code_only
from grader.languages.sources import Source
from grader.model.patterns import lazy_pattern

STATIC = "-static"
# The static libraries are missing, or one of them defines a name that the program does too.
STATIC_LINK_FAILED = lazy_pattern(
    r"cannot find -l|library .*crt0\.o|\.a\(\S+\.o\)[\s\S]*multiple definition"
)
# These load parts of the C library as they run, which a static program does badly or not at all.
_LOADS_AT_RUN_TIME = lazy_pattern(r"locale\b|\b(?:iconv_open|dlopen|get(?:pw|gr)(?:nam|[ug]id))\b")
_TOKEN = lazy_pattern(r"\w+|\S", re.ASCII)
_SHARED_BY_DESIGN = {"main", "stdin", "stdout", "stderr", "errno"}


def without_static(words: Sequence[str]) -> list[str]:
    return [word for word in words if word != STATIC]


def needs_dynamic_linking(source: Source) -> bool:
    beside = dict(source.beside)
    texts = [source.text, *(beside[unit].decode(errors="replace") for unit in source.units)]
    return any(map(_LOADS_AT_RUN_TIME.search, texts)) or _takes_a_library_name(source, texts)


def _takes_a_library_name(source: Source, texts: Sequence[str]) -> bool:
    """Tell whether it may define a name of the C library, as `int read[100]` does. Linked
    statically, the library would then call the array. A wrong guess of yes only costs time."""
    import ctypes

    functions_too = source.language.source.endswith(".c")  # C++ gives its functions other names.
    library = ctypes.CDLL(None)
    names = {name for text in texts for name in names_at_the_top(text, functions_too)}
    return any(hasattr(library, name) for name in names - _SHARED_BY_DESIGN if name[0] != "_")


def names_at_the_top(text: str, functions_too: bool) -> set[str]:
    tokens, depth, names = _TOKEN.findall(code_only(text)), 0, set()
    for token, following in itertools.pairwise(tokens):
        if token in "({[)}]":
            depth = depth + 1 if token in "({[" else max(0, depth - 1)
        elif not depth and token.isidentifier() and (functions_too or following != "("):
            names.add(token)
    return names
