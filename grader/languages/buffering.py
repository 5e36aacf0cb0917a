"""Switching off a program's output buffer, to find out whether it forgets to flush."""

from pathlib import Path

from msgspec import structs

from grader.languages.gcc import links_with_gcc
from grader.languages.sources import Source

UNBUFFERING = b"""
#include <stdio.h>
#ifdef __cplusplus
#include <iostream>
static std::ostream &flushing __attribute__((unused)) = std::cout << std::unitbuf;
#endif
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }
"""
_PASCAL_UNIT = "graderunbuffer"
_PASCAL_UNBUFFERING = f"""
unit {_PASCAL_UNIT}; interface implementation
begin TextRec(Output).FlushFunc := TextRec(Output).InOutFunc end.
""".encode()


def unbuffered(source: Source) -> Source | None:
    """Return the source with an unbuffered stdout, or None if it is not in C, C++ or Python."""
    language, suffix = source.language, Path(source.language.source).suffix
    if suffix == ".py":
        environment = (*language.environment, ("PYTHONUNBUFFERED", "1"))
        return structs.replace(source, language=structs.replace(language, environment=environment))
    if not links_with_gcc(language.compile):
        return None
    unit = f"grader-unbuffer{suffix}"
    beside = (*source.beside, (unit, UNBUFFERING))
    return structs.replace(source, beside=beside, units=(*source.units, unit))


def unbuffered_pascal(source: Source) -> Source | None:
    """Return the source with an unbuffered output, or None if it is not for Free Pascal."""
    language = source.language
    if not (language.compile and Path(language.compile[0]).name == "fpc"):
        return None
    language = structs.replace(language, compile=(*language.compile, f"-Fa{_PASCAL_UNIT}"))
    beside = (*source.beside, (f"{_PASCAL_UNIT}.pas", _PASCAL_UNBUFFERING))
    return structs.replace(source, language=language, beside=beside)
