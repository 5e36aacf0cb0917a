"""JUnit's jars, and our runner and builder for them, made once for each machine."""

import base64
import glob
import os
import threading
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.context import Context
from grader.judging.unit_tests.framework import RUNTIME, cached_build
from grader.languages.commands import Program
from grader.languages.compiler import CompileError
from grader.languages.store import files_in
from grader.model.errors import JudgeError
from grader.model.language import Language
from grader.model.messages import msg
from grader.sandbox.box import Sandbox

BUILDER, RUNNER = "grader.units.GraderBuilder", "grader.units.GraderRunner"
JARS_VARIABLE = "GRADER_JUNIT"
_DEBIAN = Path("/usr/share/java")
_NEEDED = (
    *("junit-jupiter-api", "junit-jupiter-engine", "junit-jupiter-params", "opentest4j"),
    *("junit-platform-launcher", "junit-platform-engine", "junit-platform-commons"),
)
# For each library that tests may use: how an import of it starts, its jars and Debian's package.
_OPTIONAL = (
    ("org.junit.Test", ("junit4", "junit-vintage-engine", "hamcrest"), "junit5"),
    ("org.junit.Assert.", ("junit4", "hamcrest"), "junit5"),
    ("org.junit.*", ("junit4", "junit-vintage-engine", "hamcrest"), "junit5"),
    ("junit.framework.", ("junit4", "junit-vintage-engine", "hamcrest"), "junit5"),
    ("org.hamcrest.", ("hamcrest",), "libhamcrest-java"),
    ("org.assertj.", ("assertj-core",), "libassertj-core-java"),
)
_JAR, _ARCHIVE = "grader.jar", "classes.jsa"
_QUICK = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
_EXAMPLE = "ExampleTest.java"
_ONE_AT_A_TIME = threading.Lock()  # Other workers wait for the first, and then use its work.


class JUnitTools(Struct, frozen=True):
    """What compiles and runs tests. It is the same for every submission."""

    unbuilt: Program  # Its toolchain shows the jars, and all in `builds`.
    class_path: str
    builds: tuple[Program, ...] = ()
    archives: Mapping[str, Path] = {}  # By main class: its classes, loaded and checked once.

    def flags_for(self, main: str) -> tuple[str, ...]:
        archive = self.archives.get(main)
        shared = (f"-XX:SharedArchiveFile={archive}", "-Xshare:auto") if archive else ()
        return (*shared, "-Xlog:disable", "-cp", self.class_path, main)

    def builder(self, classes: str, *folders: str) -> tuple[str, ...]:
        """Return the command that compiles these folders of tests against a folder of classes."""
        java, class_path = self.unbuilt.language.run[0], f"{self.class_path}:{classes}"
        flags = (*_QUICK, "-Xss64m", "-Xmx{heap_mib}m", *self.flags_for(BUILDER))
        return (java, *flags, class_path, *folders)

    def with_build(self, built: Program) -> "JUnitTools":
        toolchain = self.unbuilt.toolchain
        readable = (*toolchain.readable, glob.escape(str(built.folder)))
        unbuilt = structs.replace(
            self.unbuilt, toolchain=structs.replace(toolchain, readable=readable)
        )
        return structs.replace(self, unbuilt=unbuilt, builds=(*self.builds, built))


def junit_tools(box: Sandbox, context: Context, language: Language, tests: str) -> JUnitTools:
    """Find what the text of these tests needs. Raises JudgeError if the machine lacks it."""
    jars, toolchain = _jars_for(tests), context.toolchain(language)
    folders = (glob.escape(str(each.parent)) for each in jars)
    stamps = [(str(each), each.stat().st_size, each.stat().st_mtime_ns) for each in jars]
    toolchain = structs.replace(
        toolchain,
        readable=(*toolchain.readable, *dict.fromkeys(folders)),
        identity=f"{toolchain.identity}{stamps}",
    )
    tools = JUnitTools(Program(language=language, toolchain=toolchain), ":".join(map(str, jars)))
    with _ONE_AT_A_TIME:
        return _with_archives(box, context.cache, _with_runner(box, context.cache, tools))


def job_lines(fields: Mapping[str, str], classes: Mapping[str, bytes]) -> bytes:
    """Write a job as GraderRunner reads it."""
    values = {name: value.encode() for name, value in fields.items()} | dict(classes)
    return b"".join(b"%b %b\n" % (n.encode(), base64.b64encode(v)) for n, v in values.items())


def _jars_for(tests: str) -> list[Path]:
    if folder := os.environ.get(JARS_VARIABLE):
        return sorted(Path(folder).resolve().glob("*.jar")) or _refuse(Path(folder), "junit5")
    wanted = dict.fromkeys(_NEEDED, "junit5")
    for start, names, package in _OPTIONAL:
        if start in tests:
            wanted |= dict.fromkeys(names, package)
    for name, package in wanted.items():
        if not (path := _DEBIAN / f"{name}.jar").is_file():
            _refuse(path, package)
    return [_DEBIAN / f"{name}.jar" for name in wanted]


def _refuse(path: Path, package: str) -> list[Path]:
    raise JudgeError(
        msg(
            "These unit tests need jars that were not found at {path}. On Debian or Ubuntu, "
            "install them with: sudo apt install {package}. Elsewhere, set {variable} to a folder "
            "that holds them.",
            path=path,
            package=package,
            variable=JARS_VARIABLE,
        )
    )


def _with_runner(box: Sandbox, cache: Path, tools: JUnitTools) -> JUnitTools:
    paths = sorted((RUNTIME / "java").iterdir(), key=str)
    sources = {each.name: each.read_bytes() for each in paths if each.name != _EXAMPLE}
    compiler = (tools.unbuilt.language.compile[0], *(f"-J{flag}" for flag in _QUICK))
    flags = ("-J-Xmx{heap_mib}m", "-proc:none", "-XDstringConcat=inline", "-cp", tools.class_path)
    built = cached_build(
        box,
        cache,
        tools.unbuilt,
        words=(*compiler, *flags, "-d", ".", *sources),
        identity=[*sources.values()],
        given=lambda: sources,
        keep=["*.class"],
        finish=_pack,
    )
    if isinstance(built, CompileError):
        cause = msg(
            "JUnit 5 does not work on this machine. It needs Java 11 or later, and JUnit 5.8 or "
            "later.\n{detail}",
            detail=built.log[:400].strip() or built.message,
        )
        raise JudgeError(cause)
    class_path = f"{built.folder}/{_JAR}:{tools.class_path}"
    return structs.replace(tools.with_build(built), class_path=class_path)


def _pack(folder: Path) -> None:
    """Move the classes into a jar, since Java archives none from a folder."""
    classes = files_in(folder)
    with zipfile.ZipFile(folder / _JAR, "w") as jar:
        for name, path in classes.items():
            jar.write(path, name)
            path.unlink()


def _with_archives(box: Sandbox, cache: Path, tools: JUnitTools) -> JUnitTools:
    """Have both tools work on an example, and keep the classes that they load. That halves their
    start. Where it fails, as on Java 11, they do without."""

    def archived(words: Sequence[str], given: Mapping[str, bytes], keep: str) -> Program | None:
        words = (words[0], f"-XX:ArchiveClassesAtExit={_ARCHIVE}", *words[1:])
        identity, kept = [*given.values()], [_ARCHIVE, keep]
        built = cached_build(box, cache, tools.unbuilt, words, identity, lambda: given, kept)
        return built if isinstance(built, Program) else None

    example = {f"example/{_EXAMPLE}": (RUNTIME / "java" / _EXAMPLE).read_bytes()}
    builder = archived(tools.builder("none", "example"), example, "built/*")
    if not (builder and builder.folder):
        return tools
    classes = {
        n: path.read_bytes() for n, path in files_in(builder.folder / "built/example").items()
    }
    job = job_lines({"word": "example", "cpu_s": "60"}, dict(sorted(classes.items())))
    java = (tools.unbuilt.language.run[0], *_QUICK, "-Xmx{heap_mib}m")
    runner = archived((*java, *tools.flags_for(RUNNER), ".", "job"), {"job": job}, _ARCHIVE)
    for main, built in ((BUILDER, builder), (RUNNER, runner)):
        if built and built.folder:
            archives = {**tools.archives, main: built.folder / _ARCHIVE}
            tools = structs.replace(tools.with_build(built), archives=archives)
    return tools
