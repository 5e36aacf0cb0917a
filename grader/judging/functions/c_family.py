"""Calling a C or C++ function. The driver follows it in its own file, so it may be static."""

import re

from msgspec import structs

from grader.judging.functions import faults
from grader.judging.functions.c_call import CallWriter
from grader.judging.functions.c_definitions import Definition, definitions_in, function_names
from grader.judging.functions.c_layout import layout_of
from grader.judging.functions.driver import FOLDER, FunctionDriver, runtime_files, with_runtime
from grader.languages.c_text import code_only
from grader.languages.library.c_family import MAIN, without_main
from grader.languages.sources import HEADERS, Source
from grader.model.messages import Message
from grader.problem.functions.dialects import dialect_of
from grader.problem.functions.dialects.cpp import CppDialect
from grader.problem.functions.signature import FunctionSpec

_ENTRY = ""  # Stands for the main text, among the names of files.
_CALL = f"{FOLDER}/call.h"
_EXCEPTIONS = {
    "ValueError": "invalid_argument domain_error",
    "TypeError": "invalid_argument",
    "ZeroDivisionError": "invalid_argument domain_error runtime_error",
    "ArithmeticError": "invalid_argument domain_error runtime_error",
    "IndexError": "out_of_range",
    "KeyError": "out_of_range",
    "LookupError": "out_of_range",
    "RuntimeError": "runtime_error",
}


class CFamilyDriver(FunctionDriver):
    exceptions = _EXCEPTIONS

    def __init__(self, *, is_cpp: bool) -> None:
        self._is_cpp = is_cpp

    def assemble(self, source: Source, spec: FunctionSpec) -> Source | Message:
        texts, all_text, found = _texts(source), source.all_text, []
        for file, text in texts.items():
            for each in definitions_in(text, spec.signature.name, all_text):
                if layout := layout_of(each, spec.signature, is_cpp=self._is_cpp):
                    call = CallWriter(each, layout, spec, is_cpp=self._is_cpp).text()
                    return self._joined(source, file, call, self._headers(each, spec))
                found.append(each)
        if not found:
            return faults.missing(spec, source.language, function_names(all_text))
        count = len(found[0].parameters)
        declaration = dialect_of(source.language).declaration(spec)
        [usual] = definitions_in(f"{declaration} {{", spec.signature.name, "")
        if count != len(usual.parameters):
            return faults.wrong_count(spec, source.language, count, len(usual.parameters))
        return faults.wrong_types(spec, source.language)

    def alone(self, source: Source) -> Source:
        if any(MAIN.search(code_only(text)) for text in _texts(source).values()):
            return source
        name = f"{FOLDER}/{source.language.source}"
        source = with_runtime(source, {name: b"int main(void) { return 0; }\n"})
        return structs.replace(source, units=(*source.units, name))

    def is_raised(self, expected: str, classes: list[str]) -> bool:
        plain = [each.rpartition("::")[2] for each in classes]
        return expected == "Exception" or super().is_raised(expected, plain)

    def _headers(self, definition: Definition, spec: FunctionSpec) -> list[str]:
        """List the library's headers that the types of a template's arguments may need."""
        is_generic = "template" in definition.head or "auto" in str(definition.parameters)
        return CppDialect().headers(spec) if self._is_cpp and is_generic else []

    def _joined(self, source: Source, file: str, call: str, headers: list[str]) -> Source:
        texts = {name: without_main(text) for name, text in _texts(source).items()}
        entry = source.layout.entry if source.layout else ""
        if file not in source.units:
            if file and not re.search(
                rf'#\s*include\s*"[^"]*{re.escape(file.split("/")[-1])}"', texts[_ENTRY]
            ):
                texts[_ENTRY] += _include(file, entry)
            file = _ENTRY
        texts[file] += _include(_CALL, file or entry)
        ours = runtime_files(
            "grader-function.h", *(["grader-function.hpp"] if self._is_cpp else [])
        )
        includes = [f"<{name}>" for name in headers] + [f'"{name.split("/")[1]}"' for name in ours]
        # Our code must not meet a student's macro, as in `#define int long long`.
        macros = sorted(set(re.findall(r"#[ \t]*define[ \t]+([A-Za-z]\w*)", source.all_text)))
        lines = [
            "#pragma GCC system_header",
            *(f'#pragma push_macro("{name}")\n#undef {name}' for name in macros),
            *(f"#include {name}" for name in includes),
            *(f'#pragma pop_macro("{name}")' for name in macros),
            call,
        ]
        text = texts.pop(_ENTRY)
        others = {name: each.encode(errors="surrogateescape") for name, each in texts.items()}
        source = structs.replace(
            source, text=text, beside=(*(dict(source.beside) | others).items(),)
        )
        return with_runtime(source, ours | {_CALL: "\n".join(lines).encode(errors="replace")})


def _include(name: str, within: str) -> str:
    return f'\n\n#include "{"../" * within.count("/")}{name}"\n'


def _texts(source: Source) -> dict[str, str]:
    code = (*HEADERS, *source.language.extensions)
    others = {name: data for name, data in source.beside if name.endswith(code)}
    return {_ENTRY: source.text} | {
        k: v.decode(errors="surrogateescape") for k, v in others.items()
    }
