"""Whole copies of a C or C++ program in one file, for candidates that differ outside functions."""

import re
from collections.abc import Mapping

from grader.languages.c_text import closing_bracket, code_only, directives, edited
from grader.languages.library.c_family import OWN_MAIN, without_main
from grader.repairing.screening.schemata import MergedText

_MACRO = re.compile(r"#[ \t]*define[ \t]+(\w+)")
_INCLUDE = re.compile(r"\s*#\s*include\b")
_MARK = re.compile(r"[A-Za-z_]\w*|[{(\[=,;]")
_TAG = re.compile(r"\b(?:struct|union|enum)\s+(\w+)\s*\{")
_ENUM = re.compile(r"\benum\b[\w\s]*\{([^}]*)")
_POINTER_TO_FUNCTION = re.compile(r"\(\s*\*\s*(\w+)")
_BODY_FOLLOWS = re.compile(r"\s*\{")
_NO_NAMES = frozenset(["struct", "union", "enum", "__attribute__", "void", "int", "char"])


def with_copies(merged: MergedText, copies: Mapping[int, str], *, is_cpp: bool) -> MergedText:
    """Add each text after the merged one, under names of its own, and with a negative number."""
    pieces, line = [merged.text, "\n"], merged.text.count("\n") + 2
    numbers, owners, calls = dict(merged.numbers), dict(merged.owners), []
    included = {found[0].strip() for found in directives(merged.text)}
    previous = merged.text
    for count, (key, text) in enumerate(copies.items(), 1):
        includes = [found for found in directives(text) if _INCLUDE.match(found[0])]
        body = without_main(edited(text, [(*found.span(), "") for found in includes]))
        lines = _undefined(previous)
        lines += [found[0] for found in includes if found[0].strip() not in included]
        if is_cpp:
            lines += [f"namespace grader_{count} {{", body, "}"]
        else:
            names = sorted(defined_names(body))
            lines += [*(f"#define {name} grader_{count}_{name}" for name in names), body]
            lines += [f"#undef {name}" for name in names]
        entry = f"grader_{count}{'::' if is_cpp else '_'}{OWN_MAIN}"
        calls.append(f"case {-count}: return ((int (*)(int, char **)){entry})(1, grader_words);")
        pieces.append("".join(f"{each}\n" for each in lines))
        first, line, previous = line, line + pieces[-1].count("\n"), text
        numbers[key] = -count
        owners |= dict.fromkeys(range(first, line), key)
    linkage = 'extern "C" ' if is_cpp else ""
    head = [
        *_undefined(previous),
        f"{linkage}int grader_run_copy(int grader_number, char **grader_words) {{",
        "switch (grader_number) {",
    ]
    owners |= dict(enumerate(copies, line + len(head)))
    return MergedText(
        "".join(pieces) + "\n".join([*head, *calls, "} return 1; }\n"]), numbers, owners
    )


def defined_names(text: str) -> set[str]:
    """Find the names that a C file defines outside functions. A prototype may be the library's."""
    code = code_only(text)
    names = set(_TAG.findall(code))
    names |= {n for body in _ENUM.findall(code) for n in re.findall(r"(?:^|,)\s*(\w+)", body)}
    at, last, in_value, is_extern = 0, "", False, False
    while found := _MARK.search(code, at):
        mark, at = found[0], found.end()
        if mark in "{([":
            at = closing_bracket(code, found.start(), mark + "})]"["{([".index(mark)]) + 1
        if mark == "(" and not in_value:
            if pointer := _POINTER_TO_FUNCTION.match(code, found.start()):
                names.add(pointer[1])
            elif _BODY_FOLLOWS.match(code, at):
                names.add(last)
        elif mark in "[=,;" and not (in_value or is_extern):
            names.add(last)
        in_value = mark == "=" or (in_value and mark not in ",;")
        is_extern = mark == "extern" or (is_extern and mark != ";")
        last = mark if mark.isidentifier() else ""
    return names - _NO_NAMES - {"", *_MACRO.findall(text)}


def _undefined(text: str) -> list[str]:
    return [f"#undef {name}" for name in dict.fromkeys(_MACRO.findall(text))]
