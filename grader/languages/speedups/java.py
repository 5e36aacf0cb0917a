"""What a JVM does before it is forked: it loads the library that a program uses, or warms javac."""

import glob
import itertools
import re
import zipfile
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.languages.commands import Program, fill
from grader.languages.compiler import Compilation
from grader.languages.jvm import code_only
from grader.languages.sources import Source
from grader.languages.speedups.prepared import find_or_prepare, run_tool
from grader.languages.store import files_in
from grader.model.patterns import lazy_pattern
from grader.sandbox.box import Sandbox
from grader.storage.files import digest

_SOURCES = ("GraderAgent.java", "GraderJavac.java")
_JAR = "grader.jar"
_MANIFEST = "Manifest-Version: 1.0\nPremain-Class: grader_start.GraderAgent\n"
_ARGUMENTS = "grader-arguments"

# GraderAgent's parts, each with the code that shows that a program will load it anyway.
_PARTS = {
    "scanner": r"\bScanner\b",
    "format": r"\.\s*(?:printf|format)",
    "lambda": r"->|::",
    "stream": r"[sS]tream\s*[(.]",
}
_JOINS = b"makeConcatWithConstants"
_MAKES_A_STRING = lazy_pattern(rb"\(((?:[IJDFCZ]|L[\w/$]+;){1,12})\)Ljava/lang/String;")
_MOST_SHAPES = 8
# Loading draws from the sequence of identity hash codes, by which a hash table orders keys that
# have no hashCode of their own. It also reads system properties. `grader$` is a habit's edit.
_SEES_THE_LOADING = lazy_pattern(
    r"(?:[hH]ashCode|etPropert\w+)\b(?!\(grader\$)|(?:Identity|Weak)Hash|\bto(?:Concurrent)?(?:Set|Map)\b"
    r"|groupingBy"
)
_HASH_TABLE = lazy_pattern(r"Hash(?:Map|Set|table)\b")
_UNKNOWN_KEY = lazy_pattern(
    r"[A-Z]\w*\s*<(?!\s*>|\s*(?:String|Integer|Long|Double|Character|Boolean)\s*[,>])"
    r"|Hash(?:Map|Set|table)\b(?!\s*[<;])|Hash\w+\s*<\s*>\s*\(\s*[^\s)]|\bvar\b"
)


def parts_to_load(source: Source, folder: Path) -> list[str]:
    """List what to load before a fork of the classes in a folder: nothing if they could tell."""
    code = code_only(source.all_text)
    if _SEES_THE_LOADING.search(code) or (_HASH_TABLE.search(code) and _UNKNOWN_KEY.search(code)):
        return []
    parts = [part for part, pattern in _PARTS.items() if re.search(pattern, code)]
    classes = (path.read_bytes() for path in sorted(folder.rglob("*.class")))
    joins = (each for data in classes if _JOINS in data for each in _MAKES_A_STRING.findall(data))
    shapes = dict.fromkeys(re.sub(rb"L.*?;", b"L", each).decode() for each in joins)
    return [*parts, *itertools.islice(shapes, _MOST_SHAPES)]


def own_jar(sandbox: Sandbox, cache: Path, program: Program) -> Program | None:
    """Return the build of our two classes, by the program's compiler."""
    given = {name: (Path(__file__).parent / "runtime" / name).read_bytes() for name in _SOURCES}
    unbuilt = Program(language=program.language, toolchain=program.toolchain)
    key = digest(program.toolchain.identity, *given.values())
    return find_or_prepare(
        sandbox, cache, key, unbuilt, partial(_pack, sandbox, unbuilt, given), wait=True
    )


def path_of(jar: Program) -> Path:
    assert jar.folder
    return jar.folder / _JAR


def _pack(sandbox: Sandbox, unbuilt: Program, given: dict[str, bytes], folder: Path) -> bool:
    flags = ("-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-Xmx{heap_mib}m", "-proc:none")
    if not run_tool(
        sandbox, unbuilt, ("javac", *flags, "-d", ".", *given), given, ["*.class"], folder
    ):
        return False
    classes = files_in(folder)
    with zipfile.ZipFile(folder / _JAR, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", _MANIFEST)
        for name, path in sorted(classes.items()):
            jar.write(path, name)
            path.unlink()
    return True


def with_forked_javac(sandbox: Sandbox, cache: Path, job: Compilation) -> Compilation | None:
    """Return the compilation as a fork of a JVM that has compiled only a sample of ours. Its
    command is the same for every source, so that one JVM serves a whole class."""
    program = job.program
    # Only the javac command reads that variable.
    is_usual = "java" in program.toolchain.tools and "CLASSPATH" not in dict(
        program.language.environment
    )
    if not (is_usual and sandbox.builder.can_fork and (jar := own_jar(sandbox, cache, program))):
        return None
    for_jvm = [word[2:] for word in job.words if word.startswith("-J")]
    arguments = [fill(word, program.blanks) for word in job.words[1:] if not word.startswith("-J")]
    readable = (*program.toolchain.readable, glob.escape(str(jar.folder)))
    toolchain = structs.replace(program.toolchain, readable=readable)
    fork_at = f"{{scratch}}/{_ARGUMENTS}"
    return structs.replace(
        job,
        program=structs.replace(program, toolchain=toolchain),
        words=("java", *for_jvm, "-cp", str(path_of(jar)), "grader_start.GraderJavac", fork_at),
        given={**job.given, _ARGUMENTS: "\0".join(arguments).encode(errors="replace")},
        fork_at=fork_at,
    )
