"""Screening Java in one JVM, which also compiles. See runtime/GraderScreen.java."""

import glob
import re
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.languages import jvm
from grader.languages.build import build
from grader.languages.c_text import edited
from grader.languages.commands import Program, source_blanks
from grader.languages.compiler import Compilation
from grader.languages.sources import Source
from grader.languages.speedups.warmup import with_warm_up
from grader.languages.store import files_in
from grader.model.limits import MIB
from grader.repairing.screening.dialects import JAVA, JAVA_RUNNER
from grader.repairing.screening.harness import runtime_file
from grader.repairing.screening.merging import (
    MergedProgram,
    MergingHarness,
    Rejection,
    name_of_changed,
)
from grader.repairing.screening.statements import (
    ParsedStatement,
    StatementKind,
    function_bodies,
    head_of,
)
from grader.repairing.screening.worker import Ending, RawRun, ScreenWorker, Trial
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command

_FOLDER = ".runner"
_KEPT, _LATEST = "kept", "latest"
_JVM_FLAGS = (
    "-XX:TieredStopAtLevel=1",  # javac is far too large to warm up in a few seconds.
    "-XX:-DontCompileHugeMethods",
    *("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"),
    "-Xlog:disable",
)
# Joining strings the usual way has each class loader generate code.
_JAVAC_FLAGS = (
    *("-proc:none", "-nowarn", "-Xmaxerrs", "10000", "-XDstringConcat=inline", "-cp", _FOLDER),
    "-XDshould-stop.ifError=FLOW",
)
_GUARD = f"{JAVA_RUNNER}.guard();"
_OF_THE_PROCESS = re.compile(
    r"\b(?:java\.\w+\.)?(?:(?:System|Runtime\.getRuntime\(\))\.(?:exit|halt)|FileDescriptor\.(in|out))\b"
)
_RETURNS_A_VALUE = re.compile(r"\breturn\b(?!\s*;)")
_LEAST_BUILD_S = 1.0


class JavaHarness(MergingHarness):
    dialect = JAVA
    least_s = 0.012
    slow_s = 1.0
    seconds_per_byte = 3e-6
    most_characters = 24_000  # A method may have 64 KiB of code.
    _worker: ScreenWorker | None = None

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def _build(
        self, box: Sandbox, text: str, deadline: float, *, is_kept: bool = False
    ) -> MergedProgram | Rejection:
        self._worker = self._worker or self._new_worker(box)
        if not self._worker:
            return Rejection()
        source = self._source_with(text)
        main = source_blanks(source.language, source.text)["source"]
        main = source.layout.entry if source.layout else main
        beside = dict(source.beside)
        files = {name: beside[name] for name in source.units} | {main: source.text.encode()}
        changed = name_of_changed(files, main)
        packed = b"".join(
            b"%b\0%b\0" % (name.encode(), guarded(data.decode(errors="replace")).encode())
            for name, data in files.items()
            if is_kept or name not in source.runtime  # The runner still has those.
        )
        name, limits = _KEPT if is_kept else _LATEST, self._subject.judge.problem.limits
        seconds = min(limits.compilation_time, max(deadline - time.monotonic(), _LEAST_BUILD_S))
        if is_kept:
            self._kept = packed
        else:
            self._restore(_KEPT, self._kept)
        reply = self._worker.ask(f"build {name}", {".sources": packed}, seconds)
        if reply.ending is Ending.RETURNED:
            self._worker.holds.add(name)
            return partial(self._run, name, packed)
        lines = re.findall(rb"(?m)^/%b:(\d+)$" % re.escape(changed.encode()), reply.output)
        return Rejection(frozenset(map(int, lines)))

    def _run(self, name: str, packed: bytes, number: int, trial: Trial) -> RawRun:
        assert self._worker
        self._restore(_KEPT, self._kept)
        self._restore(name, packed)
        return self._worker.run(name, number, trial, {})

    def _restore(self, name: str, packed: bytes) -> None:
        """Build again what was lost when a candidate brought the JVM down."""
        assert self._worker
        if name not in self._worker.holds:
            seconds = self._subject.judge.problem.limits.compilation_time
            self._worker.ask(f"build {name}", {".sources": packed}, seconds)
            self._worker.holds.add(name)

    def _new_worker(self, box: Sandbox) -> ScreenWorker | None:
        judge, program = self._subject.judge, self._executable.program
        language = judge.context.languages[program.language.key]
        text = runtime_file("GraderScreen.java").decode()
        source = Source(path=Path("GraderScreen.java"), language=language, text=text)
        runner = build(box, judge.context.cache, source, program.toolchain, judge.problem.limits)
        command = self._command(self._executable)
        if not (isinstance(runner, Program) and runner.folder and "-cp" in command.argv):
            return None
        at = command.argv.index("-cp")
        command, sharing = self._with_archive(box, command, runner)
        own_flags = judge.problem.flags.get(language.key, ())
        argv = (
            *(
                *command.argv[:at],
                *_JVM_FLAGS,
                *sharing,
                "-cp",
                f"{command.argv[at + 1]}:{_FOLDER}",
            ),
            *(JAVA_RUNNER, *own_flags, *_JAVAC_FLAGS, "--", *command.argv[at + 2 :]),
        )
        # The compiler needs room too.
        memory = command.memory_bytes + judge.problem.limits.compilation_memory * MIB
        files = {f"{_FOLDER}/{n}": path.read_bytes() for n, path in files_in(runner.folder).items()}
        command = structs.replace(command, argv=argv, memory_bytes=memory, children=True)
        return ScreenWorker(box, command, files | program.data_files)

    def _with_archive(
        self, box: Sandbox, command: Command, runner: Program
    ) -> tuple[Command, list[str]]:
        """Share the archive of javac's classes that builds use, and return the flags for it."""
        cache, warm_up = self._subject.judge.context.cache, runner.language.warm_up
        job = Compilation(
            program=runner, words=("",), given={}, keep=(), into=cache, time_s=0, memory_mib=0
        )
        quick = with_warm_up(box, cache, job, "", wait=False)
        if not (warm_up and quick and (folder := quick.program.folder)):
            return command, []
        self._archive = quick.program  # Its lease keeps it in the cache.
        flags = [w[2:].replace("{program}", str(folder)) for w in warm_up.use if w.startswith("-J")]
        readable = (*command.readable, glob.escape(str(folder)))
        return structs.replace(command, readable=readable), flags


def guarded(text: str) -> str:
    """Let the runner stop each loop and recursion, and stand in for the process's exit and streams.
    Every line keeps its number."""
    code = jvm.code_only(text)
    added: dict[int, str] = {}
    for place, _, piece in sorted(each for b in function_bodies(code) for each in _guards(b, code)):
        added[place] = added.get(place, "") + piece
    edits = [
        (*found.span(), f"{JAVA_RUNNER}.{found[1] or 'exit'}")
        for found in _OF_THE_PROCESS.finditer(code)
    ]
    return edited(text, [*edits, *((place, place, piece) for place, piece in added.items())])


def _guards(body: ParsedStatement, code: str) -> Iterator[tuple[int, int, str]]:
    """Yield what to add to a method, each with a place and a rank."""
    head = head_of(code, body.start)
    has_a_result = "void" not in head and _RETURNS_A_VALUE.search(code, body.start, body.end)
    if body.children[0].kind is not StatementKind.LABEL:
        yield body.start + 1, 0, _GUARD
        if has_a_result and "->" not in head:
            # A variant that lacks its return then fails by itself, and not the whole build.
            yield body.start + 1, 1, "if (true) {"
            yield body.end - 1, 3, "} throw new java.lang.Error();"
    for loop in (each for each in body.walk() if each.kind is StatementKind.LOOP):
        yield loop.children[0].start, 4, "{" + _GUARD
        yield loop.children[0].end, 2, "}"
