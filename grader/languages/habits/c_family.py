"""Beginners' habits in C and C++: Windows' headers and functions, pauses, and `void main`."""

import re
from functools import partial

from msgspec import structs

from grader.languages.c_text import code_only, edited, with_main_returning_zero
from grader.languages.habits.adaptation import FOLDER, RUNTIME, Adaptation, editing
from grader.languages.linking import names_at_the_top
from grader.languages.sources import Source

_FUNCTIONS = "grader-functions.h"
# Each name becomes a macro, whose parameters and body stand on the right. See runtime/functions.h.
_BODIES = {
    "getch _getch getche _getche": "() grader_key()",
    "kbhit _kbhit clrscr clreol wherex wherey GetConsoleOutputCP GetConsoleCP": "() grader_one(0)",
    "gotoxy textcolor textbackground Beep SetConsoleOutputCP SetConsoleCP SetConsoleTitle "
    "SetConsoleTitleA SetConsoleTextAttribute SetConsoleCursorPosition SetConsoleCursorInfo "
    "GetConsoleCursorInfo SetConsoleMode GetConsoleMode": "(...) grader_one(0, __VA_ARGS__)",
    "GetStdHandle": "(number) grader_handle(number)",
    "Sleep _sleep delay": "(milliseconds) grader_sleep(milliseconds)",
    "putch _putch": "(c) putchar(c)",
    "printf_s cprintf": "(...) printf(__VA_ARGS__)",
    "fprintf_s": "(...) fprintf(__VA_ARGS__)",
    "sprintf_s": "(...) snprintf(__VA_ARGS__)",
    "scanf_s": "(...) grader_scan(stdin, NULL, __VA_ARGS__)",
    "fscanf_s": "(file, ...) grader_scan(file, NULL, __VA_ARGS__)",
    "sscanf_s": "(...) grader_scan(NULL, __VA_ARGS__)",
    "gets gets_s": "(...) GRADER_GETS(__VA_ARGS__)",
    "strcpy_s": "(...) GRADER_COPY(__VA_ARGS__)",
    "strncpy_s": "(...) GRADER_COPY_SOME(__VA_ARGS__)",
    "strcat_s": "(...) GRADER_APPEND(__VA_ARGS__)",
    "fopen_s": "(...) grader_open(__VA_ARGS__)",
    "strupr _strupr": "(text) grader_recased(text, 'a', 'A')",
    "strlwr _strlwr": "(text) grader_recased(text, 'A', 'a')",
    "strrev _strrev": "(text) grader_reversed(text)",
    "stricmp _stricmp strcmpi": "(...) grader_strcasecmp(__VA_ARGS__)",
    "strnicmp _strnicmp": "(...) grader_strncasecmp(__VA_ARGS__)",
    "itoa _itoa": "(...) grader_itoa(__VA_ARGS__)",
}
_MACROS = {name: body for names, body in _BODIES.items() for name in names.split()}
_WINDOWS_HEADER = re.compile(
    r'(?im)^[ \t]*#\s*include\s*[<"]((conio2?|windows|dos|process|io|direct|stdafx|pch)\.h)[>"]'
)
_OTHER_HEADER = b"#include <stdio.h>\n#include <stdlib.h>\n"
_CALLED = re.compile(r"(?<![\w.])(\w+)\s*\(")
_COLOURS = re.compile(
    r"\b(?:BLACK|BROWN|YELLOW|WHITE|BLINK|(?:DARK|LIGHT)GRAY|(?:LIGHT)?(?:BLUE|GREEN|CYAN|RED|MAGENTA))\b"
)
_VOID_MAIN = re.compile(r"\bvoid\s+main\s*\(")
_KEY_THROWN_AWAY = re.compile(r"(?:[;{}]|(?<!char|.int)\)|\belse)\s*(_?getche?)(?=\s*\(\s*\)\s*;)")
# One that a getchar() or the like follows was written for Linux, where it does nothing.
_FLUSH_OF_INPUT = re.compile(
    r"(?:\bstd::)?\b(?:(?:fflush|(?:__)?fpurge)\s*\(\s*stdin|setbuf\s*\(\s*stdin\s*,\s*(?:NULL|0))"
    r"\s*\)(?!\s*;\s*(?:getchar|(?:std::)?cin\s*\.\s*(?:ignore|get))\s*\(\s*\)\s*;)"
)
# Loops that only read up to a line feed, and would never end at the input's end. Each pattern's
# group is the loop's condition, and its value is what is added to that.
_TO_A_LINE_FEED = r"\s*!=\s*'\\n')\s*\)\s*(?:;|\{\s*\})"
_WAITS_FOR_ENTER = {
    rf"while\s*\(\s*((?:\(\s*\w+\s*=\s*)?getchar\(\)\)?{_TO_A_LINE_FEED}": "!feof(stdin)",
    rf"getchar\(\)\s*;\s*(?:\}}\s*)?while\s*\(\s*(\w+{_TO_A_LINE_FEED}": "!feof(stdin)",
    rf"while\s*\(\s*((?:std::)?cin\.get\(\){_TO_A_LINE_FEED}": "std::cin",
}


def adapt(source: Source) -> Adaptation:
    whole, is_cpp = source.all_text, source.language.source.endswith(".cpp")
    own = _own_names(whole)
    edits = editing(source, partial(_with_habits_mended, own=own, is_cpp=is_cpp))
    texts = [edits.text or "", *edits.other_texts.values()]
    used = (_MACROS.keys() - own).intersection(_CALLED.findall(whole))
    if not is_cpp:
        used -= {"gets"}  # Only C++ refuses a function that was not declared.
    headers = {
        f"{FOLDER}/{name}": _header(stem.lower()) for name, stem in _WINDOWS_HEADER.findall(whole)
    }
    flags = ["-idirafter", FOLDER] if headers else []
    if used or any("grader_end_line" in text for text in texts):
        headers[f"{FOLDER}/{_FUNCTIONS}"] = _functions(used, whole)
        flags += ["-include", f"{FOLDER}/{_FUNCTIONS}"]
    return structs.replace(edits, flags=tuple(flags), compile_files=headers)


def _own_names(text: str) -> set[str]:
    """Find the names that a source defines, as a function, a macro or a variable."""
    macros = re.findall(r"#[ \t]*define[ \t]+(\w+)", text)
    not_calls = re.findall(r"\b(\w+)\b(?!\s*\()", code_only(text))
    return {*names_at_the_top(text, functions_too=True), *macros, *not_calls}


def _functions(used: set[str], text: str) -> bytes:
    """Write the header that gives a source the functions that it uses."""
    switches = {
        "GRADER_WAITS_FOR_ENTER": re.search(r"'\\r'|[=!]=\s*13\b", text),
        "GRADER_COLOURS": used & {"textcolor", "textbackground"} and not _defines_a_colour(text),
    }
    lines = [
        "#pragma GCC system_header",
        *(f"#define {name}" for name, is_on in switches.items() if is_on),
        (RUNTIME / "functions.h").read_text(),
        *(f"#define {name}{_MACROS[name]}" for name in sorted(used)),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def other_environment(source: Source) -> tuple[tuple[str, str], ...]:
    """Return what makes fflush(stdin) act as on Linux, if the source has one."""
    texts = [source.text, *source.other_texts.values()]
    return (("GRADER_KEEPS_LINES", "1"),) if any(map(_FLUSH_OF_INPUT.search, texts)) else ()


def _header(stem: str) -> bytes:
    return (RUNTIME / "windows.h").read_bytes() if stem == "windows" else _OTHER_HEADER


def _defines_a_colour(text: str) -> bool:
    definitions = re.findall(r"#\s*define\s+\w+|\benum\b[^;]{0,2000}|\b\w+\s*=(?!=)", text)
    return any(map(_COLOURS.search, definitions))


def _with_habits_mended(text: str, own: set[str], *, is_cpp: bool) -> str:
    if is_cpp and _VOID_MAIN.search(code_only(text)):
        text = with_main_returning_zero(text, is_c89=False)
    code = code_only(text)
    # A test holds no key for a pause, which must therefore take nothing from the input.
    edits = [
        (*found.span(1), "grader_pause")
        for found in _KEY_THROWN_AWAY.finditer(code)
        if found[1] not in own
    ]
    edits += [
        (*found.span(), "grader_end_line()" + "\n" * text.count("\n", *found.span()))
        for found in _FLUSH_OF_INPUT.finditer(code)
    ]
    edits += [
        (found.end(1), found.end(1), f" && {has_more}")
        for pattern, has_more in _WAITS_FOR_ENTER.items()
        for found in re.finditer(pattern, text)
        if code[found.start()].isalpha()
    ]
    return edited(text, edits)
