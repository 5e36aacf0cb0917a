"""Building a program so that it counts the turns of its loops."""

from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path

from msgspec import Struct, structs

from grader.explaining.sanitizer import own_file, with_flags
from grader.explaining.slowness.loop_counters import counted_c, counted_java
from grader.languages.commands import source_blanks
from grader.languages.sources import Source

_FOLDER = "grader-loops"
_CLASS_PATH = "-cp"
_JAVA_MAIN = "grader_loops.GraderLoops"
_JAVA_STACK = "-Xss32m"  # An endless recursion takes seconds to fill the usual one.


class OwnFile(Struct, frozen=True):
    """One of the student's files of code."""

    text: str
    shown_as: str = ""  # Its name, where the program has several.


def own_files(source: Source) -> dict[str, OwnFile]:
    """Return the student's files, by the names under which they are compiled."""
    if layout := source.layout:
        texts = {layout.entry: source.text} | source.other_texts
        return {
            name: OwnFile(text, layout.own_names[name])
            for name, text in texts.items()
            if name not in layout.provided and name in layout.own_names
        }
    if not source.driver:
        return {_main_name(source): OwnFile(source.text)}
    return {own[0]: OwnFile(own[1])} if (own := own_file(source)) else {}


def with_counters(source: Source) -> Source | None:
    """Return the source with counters, or None for a language that has none."""
    add = _COUNTERS.get(Path(source.language.source).suffix)
    return add(source) if add and own_files(source) else None


def _main_name(source: Source) -> str:
    if source.layout:
        return source.layout.entry
    return source_blanks(source.language, source.text)["source"]


def _runtime(name: str) -> bytes:
    return (files(__package__) / "runtime" / name).read_bytes()


def _changed(source: Source, texts: Mapping[str, str], ours: Mapping[str, bytes]) -> Source:
    main = _main_name(source)
    others = {n: text.encode(errors="surrogateescape") for n, text in texts.items() if n != main}
    return structs.replace(
        source,
        text=texts.get(main, source.text),
        beside=tuple((dict(source.beside) | others | dict(ours)).items()),
        runtime=source.runtime | set(ours),
    )


def _with_run_words(source: Source, place: int, *words: str) -> Source:
    run = (*source.language.run[:place], *words, *source.language.run[place:])
    return structs.replace(source, language=structs.replace(source.language, run=run))


def _c_family(source: Source) -> Source:
    header, unit = "grader-loops.h", f"grader-loops{Path(source.language.source).suffix}"
    own = own_files(source).items()
    texts = {name: counted_c(file.text, number) for number, (name, file) in enumerate(own)}
    ours = {header: _runtime(header), unit: _runtime("grader-loops.c")}
    return structs.replace(
        _changed(source, texts, ours),
        language=with_flags(source.language, ("-w", "-include", header), without=()),
        units=(*source.units, unit),
    )


def _java(source: Source) -> Source | None:
    if _CLASS_PATH not in (run := source.language.run):
        return None
    unit, own = f"{_FOLDER}/GraderLoops.java", own_files(source).items()
    texts = {name: counted_java(file.text, number, name) for number, (name, file) in enumerate(own)}
    source = _changed(source, texts, {unit: _runtime("GraderLoops.java")})
    source = _with_run_words(source, run.index(_CLASS_PATH) + 2, _JAVA_STACK, _JAVA_MAIN)
    return structs.replace(source, units=(*source.units, unit))


def _python(source: Source) -> Source | None:
    script = f"{_FOLDER}/grader_loops.py"
    for place, word in enumerate(source.language.run):
        if word.startswith("{program}/"):
            source = _changed(source, {}, {script: _runtime("grader_loops.py")})
            return _with_run_words(source, place, f"{{program}}/{script}")
    return None


# By the source's extension, so that they also hold for a teacher's own entry in config.yaml.
_COUNTERS: dict[str, Callable[[Source], Source | None]] = {
    ".c": _c_family,
    ".cpp": _c_family,
    ".java": _java,
    ".py": _python,
}
