"""Narrower integers in C and C++."""

import re
from collections.abc import Iterator

from reference._mutants_c_tokens import Code
from reference._mutants_edits import NARROWING, Edit, Span

_INTEGER_WORDS = ("unsigned", "signed", "long", "short", "int", "char", "double")
_NARROWER = {
    "int64_t": "int32_t",
    "uint64_t": "uint32_t",
    "int32_t": "int16_t",
    "uint32_t": "uint16_t",
    "__int128": "long long",
    "__int128_t": "long long",
}
_LONG_LITERAL = re.compile(r"(\d[\d']*u?)ll?", re.I)
_CONVERSION = re.compile(r"%%|%(\*?)[-+ #0-9.]*(\*?)([hlLjzt]*)(\[\^?\]?[^\]]*\]|[a-zA-Z])")
_FORMAT_IS_ARGUMENT = {"scanf": 0, "fscanf": 1, "sscanf": 1, "printf": 0, "fprintf": 1}
_LENGTHS = {"": "signed", "l": "long", "ll": "long long"}


def narrowings(code: Code) -> list[Edit]:
    words, tokens = code.words, code.tokens
    aliases = _aliases(code)
    found = [(run, _narrower(code, run)) for run in _type_names(code)]
    for n, word in enumerate(words):
        if literal := _LONG_LITERAL.fullmatch(word):
            found.append((range(n, n + 1), literal[1]))
        elif word in aliases and n > aliases[word]:
            found.append((range(n, n + 1), "int"))
        elif word in _NARROWER and words[n + 1] != "main":
            found.append((range(n, n + 1), _NARROWER[word]))
    fits = tuple(_fitted_formats(code))
    edits = []
    for run, after in found:
        start, end = tokens[run[0]].start, tokens[run[-1]].end
        if after and not any(first < end and start < last for first, last, _ in fits):
            edits.append(Edit(start, end, NARROWING, after, fits))
    return edits


def _type_names(code: Code) -> Iterator[range]:
    first = None
    for n, word in enumerate(code.words):
        if word in _INTEGER_WORDS and code.words[n - 1] != "#define":
            first = n if first is None else first
        elif first is not None:
            yield range(first, n)
            first = None


def _narrower(code: Code, run: range) -> str | None:
    named, follower = code.words[run[0] : run.stop], code.words[run.stop]
    if {"short", "char", "double"} & {*named} or follower in ("main", "argc", "__int128"):
        return None
    sign = "unsigned " * ("unsigned" in named)
    if "long" in named:
        return f"{sign}int"
    # A short counter goes wrong only where a short N does.
    return None if code.words[run[0] - 2] == "for" else f"{sign}short"


def _aliases(code: Code) -> dict[str, int]:
    """Other names for `long long`, such as `ll`, each with where it is given."""
    words, aliases = code.words, {}
    for run in _type_names(code):
        if "long" in words[run[0] : run.stop] and _narrower(code, run) == "int":
            if words[run[0] - 1] == "typedef":
                aliases[words[run.stop]] = run.stop
            elif words[run[0] - 2] == "#define" and words[run[0] - 1] != "int":
                aliases[words[run[0] - 1]] = run[0]
            elif words[run[0] - 3] == "using":
                aliases[words[run[0] - 2]] = run[0]
    return {name: place for name, place in aliases.items() if name.isidentifier()}


def _fitted_formats(code: Code) -> Iterator[Span]:
    """With `%lld` left to meet an int, the mutant would fail for that and never for an overflow.
    So integers are read and printed in the type that their format names."""
    for n, word in enumerate(code.words):
        if (place := _FORMAT_IS_ARGUMENT.get(word)) is None:
            continue
        args = code.parts(n + 1)[place:]
        if not args or not all(args) or code.words[args[0][0]][0] != '"':
            continue
        reads = word.endswith("scanf")
        types = _integer_types(code.between(args[0][0], args[0][-1]), reads=reads)
        integers = [
            (number, arg, name)
            for number, (arg, name) in enumerate(zip(args[1:], types, strict=False))
            if name and (reads or "long" in name)
        ]
        if reads and integers:
            yield from _through_copies(code, n, integers)
        elif not reads:
            for _, arg, name in integers:
                start, end = code.tokens[arg[0]].start, code.tokens[arg[-1]].end
                yield from ((start, start, f"({name})("), (end, end, ")"))


def _integer_types(template: str, *, reads: bool) -> Iterator[str | None]:
    """One for each argument that the format takes."""
    for found in _CONVERSION.finditer(template):
        if found[0] != "%%" and not (reads and found[1]):
            yield from (None for star in found.group(1, 2) if star)
            yield _LENGTHS.get(found[3]) if found[4] in "diu" else None


def _through_copies(code: Code, call: int, read: list[tuple[int, range, str]]) -> Iterator[Span]:
    """A statement expression, which GCC and Clang have."""
    start, end = code.tokens[code.with_scope(call)].start, code.tokens[code.closer[call + 1]].end
    copies = "".join(f"{name} _read{number}; " for number, _, name in read)
    yield start, start, f"({{ {copies}signed _count = "
    stores = ""
    for number, arg, _ in read:
        yield code.tokens[arg[0]].start, code.tokens[arg[-1]].end, f"&_read{number}"
        stores += f"if (_count > {number}) *({code.between(arg[0], arg[-1])}) = _read{number}; "
    yield end, end, f"; {stores}_count; }})"
