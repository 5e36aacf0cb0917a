"""Screening C and C++: many candidates in one unoptimised build. See runtime/grader-screen.c."""

import re
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from msgspec import structs

from grader.judging.executable import Executable
from grader.languages.build import words_for
from grader.languages.c_text import code_only, with_main_returning_zero
from grader.languages.commands import Program
from grader.languages.compiler import Compilation, CompileError, run_compiler
from grader.languages.gcc import ONCE_IMPLIED
from grader.languages.linking import names_at_the_top, without_static
from grader.languages.sources import Source
from grader.languages.speedups.warmup import with_warm_up
from grader.languages.store import find_build, new_build, store_build
from grader.repairing.screening.c_copies import defined_names, with_copies
from grader.repairing.screening.dialects import C_FAMILY
from grader.repairing.screening.harness import runtime_file
from grader.repairing.screening.merging import (
    Members,
    MergedProgram,
    MergingHarness,
    Rejection,
    name_of_changed,
)
from grader.repairing.screening.schemata import MergedText, SiteVariant
from grader.repairing.screening.subject import Subject
from grader.repairing.screening.worker import ScreenWorker
from grader.sandbox.box import Sandbox
from grader.storage.files import digest

_RUNNER = "grader-screen"
# With the macros of an optimised build, that build's precompiled header serves too.
_UNOPTIMISED = ("-O0", "-D__OPTIMIZE__", "-U__NO_INLINE__")
_FLAGS = (
    *("-w", "-U_FORTIFY_SOURCE", "-fno-diagnostics-show-caret", "-ftrack-macro-expansion=0"),
    f"{_RUNNER}.o",
    # A call of a function that does not exist then crashes its own candidate alone.
    "-Wl,--wrap=main,--wrap=system,--unresolved-symbols=ignore-all",
)
_ZERO_LOCALS = "-ftrivial-auto-var-init=zero"
_BLAME = r"^(?:\./)?{}:(\d+):(?:\d+:)? +(?:error|fatal error|required from)"
# Only the start and the end of a log are kept, and one error in C++ can fill both.
_SHORTENED_LOG = '"$@" 2>&1 | grep -aF -e "$0" | grep -av " note: " | cut -b -150'
_UNDECLARED = re.compile(r"error: [\u2018'](\w+)[\u2019'] (?:undeclared|was not declared)")
_TEMPLATES = re.compile(r"#\s*include\s*<(?!c\w+>|\w+\.h>)")
_NEW_TYPE = re.compile(r"\b(?:struct|class)\b|(?<![\w\])])\[[&=\w, ]*\]\s*\(")
_LEAST_BUILD_S = 0.2


class CFamilyHarness(MergingHarness):
    dialect = C_FAMILY
    least_s = 0.002
    slow_s = 0.25
    seconds_per_byte = 2e-7
    most_characters = 40_000

    def __init__(self, subject: Subject, executable: Executable) -> None:
        super().__init__(subject, executable)
        self._is_cpp = not subject.submission.language.source.endswith(".c")
        self._kept, self._current = ExitStack(), ExitStack()
        self._way: tuple[bool, tuple[str, ...]] | None = None
        self._runner: Program | None = None
        self._undeclared: set[str] = set()
        # Each new type or lambda has the library's templates compiled again.
        self.most_costly_characters = 30_000
        if self._is_cpp and _TEMPLATES.search(subject.text):
            copies = 3 if _NEW_TYPE.search(subject.text) else 8
            self.most_costly_characters = copies * len(subject.text)

    def close(self) -> None:
        self._current.close()
        self._kept.close()

    def _takes_copies(self) -> bool:
        return self._is_the_whole_program

    def _is_costly(self, variant: SiteVariant) -> bool:
        return self._is_cpp and bool(_NEW_TYPE.search(variant.text))

    @cached_property
    def _is_the_whole_program(self) -> bool:
        subject = self._subject
        source = subject.source_with(subject.text)
        is_alone = not (source.driver or source.layout or source.units)
        return is_alone and subject.judge.problem.task.needs_main

    def _merged(self, members: Members) -> MergedText:
        merged = super()._merged(members)
        if copies := {key: text for key, text in members.items() if isinstance(text, str)}:
            merged = with_copies(merged, copies, is_cpp=self._is_cpp)
        return structs.replace(merged, text=self._with_traps(merged.text))

    def _build(
        self, box: Sandbox, text: str, deadline: float, *, is_kept: bool = False
    ) -> MergedProgram | Rejection:
        stack = self._kept if is_kept else self._current
        self._current.close()
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="grader-")))
        source, limits = self._source_with(text), self._subject.judge.problem.limits
        program = structs.replace(self._executable.program, folder=None, lease=None)
        if not (runner := self._built_runner(box, program)):
            return Rejection()
        main = program.blanks["source"]
        given = self._mended(dict(source.beside) | {main: source.text.encode(errors="replace")})
        changed = name_of_changed(given, main)
        seconds = min(limits.compilation_time, max(deadline - time.monotonic(), _LEAST_BUILD_S))
        log = ""
        for way in [self._way] if self._way else self._ways(source):
            job = Compilation(
                program=program,
                words=self._words(source, *way),
                given={**given, f"{_RUNNER}.o": runner},
                keep=source.language.keep or ["*"],
                into=folder,
                time_s=seconds,
                memory_mib=limits.compilation_memory,
            )
            if not isinstance(error := self._compile(box, job, source, changed), CompileError):
                self._way = way
                return self._started(box, folder, stack)
            log = error.log
        self._undeclared.update(_UNDECLARED.findall(log))
        lines = re.findall(_BLAME.format(re.escape(changed)), log, re.MULTILINE)
        return Rejection(frozenset(map(int, lines)))

    def _ways(self, source: Source) -> list[tuple[bool, tuple[str, ...]]]:
        """List what judging may have built it with: the fallback command or not, and more flags."""
        ways = [(False, (_ZERO_LOCALS,)), (False, ())]
        if self._is_cpp:
            headers = tuple(w for header, *_ in ONCE_IMPLIED for w in ("-include", header))
            ways[1:1] = [(True, (_ZERO_LOCALS,))] if source.language.compile_fallback else []
            return [*ways, (False, headers)]
        return ways

    def _words(self, source: Source, is_fallback: bool, flags: Sequence[str]) -> list[str]:
        language = source.language
        words = words_for(language.compile_fallback if is_fallback else language.compile, source)
        level = _UNOPTIMISED if self._is_cpp else _UNOPTIMISED[:1]
        return [words[0], *flags, *without_static(words[1:]), *level, *_FLAGS]

    def _compile(
        self, box: Sandbox, job: Compilation, source: Source, changed: str
    ) -> str | CompileError:
        """Compile with judging's precompiled header, if the source would."""
        cache, program = self._subject.judge.context.cache, job.program
        usual = structs.replace(job, program=structs.replace(program, language=source.language))
        quick = None if source.units else with_warm_up(box, cache, usual, source.text, wait=False)
        tool, *flags = (quick or job).words
        tool = program.toolchain.tools.get(tool, tool)
        words = ("/bin/sh", "-c", _SHORTENED_LOG, f"{changed}:", tool, *flags)
        return run_compiler(box, structs.replace(quick or job, words=words))

    def _with_traps(self, text: str) -> str:
        """Declare local names that variants have used out of scope, so that each such use is an
        error. gcc would blame only the first in a function, and each would take another build."""
        if not self._undeclared:
            return text
        code = code_only(text)
        names = self._undeclared & {*re.findall(r"\w+", code_only(self._subject.text))}
        names -= names_at_the_top(text, functions_too=True) | defined_names(text)
        traps = "".join(f"static char {n} __attribute__((unavailable)); " for n in sorted(names))
        start = len(code) - len(code.lstrip())
        return text[:start] + traps + text[start:]

    def _mended(self, files: dict[str, bytes]) -> dict[str, bytes]:
        for name, data in files.items():
            if name.endswith(".c"):
                text = with_main_returning_zero(data.decode("latin-1"), is_c89=True)
                files[name] = text.encode("latin-1")
        return files

    def _started(self, box: Sandbox, folder: Path, stack: ExitStack) -> MergedProgram:
        command = self._command(self._executable)
        command = structs.replace(command, program=folder, children=True, shell=True)
        worker = ScreenWorker(box, command, self._executable.program.data_files)
        stack.callback(worker.close)
        return lambda number, trial: worker.run("-", number, trial, {})

    def _built_runner(self, box: Sandbox, unbuilt: Program) -> Path | None:
        """Compile the runner once, and without the problem's flags."""
        judge, text = self._subject.judge, runtime_file(f"{_RUNNER}.c")
        cache, key = judge.context.cache, digest(text, unbuilt.toolchain.identity)
        self._runner = self._runner or find_build(cache, key, unbuilt)
        if not self._runner:
            with new_build(cache) as folder:
                job = Compilation(
                    program=unbuilt,
                    words=(unbuilt.language.compile[0], "-O1", "-c", "-x", "c", f"{_RUNNER}.c"),
                    given={f"{_RUNNER}.c": text},
                    keep=[f"{_RUNNER}.o"],
                    into=folder,
                    time_s=judge.problem.limits.compilation_time,
                    memory_mib=judge.problem.limits.compilation_memory,
                )
                if isinstance(run_compiler(box, job), CompileError):
                    return None
                self._runner = store_build(cache, key, unbuilt, folder)
        return self._runner.folder and self._runner.folder / f"{_RUNNER}.o"
