"""C and C++: each snippet is a function at the end of the student's file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import structs

from grader.languages.commands import Program
from grader.languages.library.c_family import OWN_MAIN, calling_own_main, without_main
from grader.languages.snippets.base import (
    RUNTIME,
    SNIPPET_NAME,
    Linked,
    SnippetLanguage,
    label_of,
)
from grader.languages.snippets.c_projects import INCLUDE, place_for
from grader.languages.snippets.headers import headers_for
from grader.languages.sources import HEADERS, Source

_TESTS, _PRELUDE = "grader-tests.h", "grader-prelude.h"
_TAIL = f'\n\n#include "{_TESTS}"\n'
_SNIPPET_IN_LOG = re.compile(r"grader-test-(\d+)\.h|(?:int )?grader_test_(\d+)(?:\(\))?")
_OUR_INCLUDES = re.compile(
    rf"(?m)^In file included from (?:{_TESTS}:\d+,\n +from )?.*:\n(?=.*(?:{_TESTS}|<test ))"
    rf"|^{_TESTS}: (?=In function)"
)
_NEW_PLACE = re.compile(r"(?i)\bin (?:\w+ )*(?:function|instantiation)|At (?:top level|global)")
_ERROR = re.compile(r"^(?!collect2|\s).*(?:\berror: |undefined reference)")


class CFamily(SnippetLanguage):
    compiles_snippets = True
    missing_name = (
        r"undefined reference to [`'\u2018]([\w:~]+)"
        r"|error: (?:implicit declaration of function|unknown type name|.* has no member named)"
        r" ['\u2018](\w+)|error: ['\u2018](\w+)['\u2019] (?:undeclared|was not declared)"
    )

    def with_prelude(self, source: Source, prelude: str) -> Linked:
        beside = (*source.beside, (_PRELUDE, prelude.encode()))
        return Linked(source=structs.replace(source, beside=beside), flags=("-include", _PRELUDE))

    def link(self, source: Source, snippets: Mapping[int, str], others: Sequence[str]) -> Linked:
        suffix, own = PurePosixPath(source.language.source).suffix, source.all_text
        is_cpp, every = suffix != ".c", "\n".join(others)
        files = {
            name: without_main(data.decode("latin-1")).encode("latin-1")
            if name in source.units or name.endswith((*HEADERS, *source.language.extensions))
            else data
            for name, data in source.beside
        }
        host, includes = place_for(source, every)
        text = without_main(source.text)
        has = set(INCLUDE.findall(files[host].decode("latin-1") if host else text))
        headers = [] if "bits/stdc++.h" in has else headers_for(every, own, is_cpp=is_cpp)
        includes += [found[0] for code in snippets.values() for found in INCLUDE.finditer(code)]
        flushes = is_cpp and bool(re.search(r"\bsync_with_stdio\b", own + every))
        files[_TESTS] = "\n".join(
            [*includes, *_functions(snippets, is_cpp=is_cpp, flushes=flushes)]
        ).encode()
        for number, code in snippets.items():
            body = calling_own_main(INCLUDE.sub("", code))
            files[f"grader-test-{number}.h"] = f"{body.rstrip()}\n;\n".encode()
        files[runner := f"grader-runner{suffix}"] = (RUNTIME / "grader-runner.c").read_bytes()
        if snippets and host:
            files[host] += _TAIL.encode()
        elif snippets:
            text += _TAIL
        else:  # An error is then the student's, and must not run on into our code.
            files[runner] += "\n".join(_functions({}, is_cpp=is_cpp, flushes=False)).encode()
        linked = structs.replace(
            source,
            text=text,
            beside=tuple(files.items()),
            units=(*source.units, runner),
        )
        flags = (word for header in headers if header not in has for word in ("-include", header))
        return Linked(source=linked, flags=tuple(flags))

    def runner(self, program: Program, linked: Linked) -> Program:
        return program

    def readable_log(self, log: str, linked: Linked) -> str:
        log = _SNIPPET_IN_LOG.sub(lambda found: label_of(int(found[1] or found[2])), log)
        return _OUR_INCLUDES.sub("", log).replace(OWN_MAIN, "main")

    def readable(self, text: str, program: Program) -> str:
        return _SNIPPET_IN_LOG.sub(SNIPPET_NAME, text).replace(OWN_MAIN, "main")

    def error_of(self, log: str, number: int) -> str:
        lines, is_about_it = [], False
        for line in log.splitlines():
            if not line.startswith(" ") and ("<test " in line or _NEW_PLACE.search(line)):
                is_about_it = label_of(number) in line
            if is_about_it and not line.startswith("collect2"):
                lines.append(line)
        return "\n".join(lines) if any(map(_ERROR.match, lines)) else ""


def _functions(snippets: Mapping[int, str], *, is_cpp: bool, flushes: bool) -> Iterator[str]:
    """Yield the lines that define each snippet's function, and those that the runner calls."""
    linkage = 'extern "C" ' if is_cpp else ""
    yield "#undef int"  # Contestants define it as `long long`.
    yield "#include <iostream>" if flushes else ""
    yield "namespace std {}" if is_cpp else ""
    for number in snippets:
        # A linker's error names the function in which the call is, so it must not be inlined.
        yield f"__attribute__((noinline)) int grader_test_{number}(void);"
        yield f"int grader_test_{number}(void) {{ {'using namespace std;' if is_cpp else ''} {{"
        yield f'#include "grader-test-{number}.h"'
        yield "} return 0; }"
    yield f"{linkage}void grader_flush(void); {linkage}void grader_run(int);"
    yield f"void grader_flush(void) {{ {'std::cout.flush();' if flushes else ''} }}"
    yield "void grader_run(int grader_number) { switch (grader_number) {"
    yield from (f"case {number}: grader_test_{number}(); break;" for number in snippets)
    yield "default: break; } }\n"


C_FAMILY = CFamily()
