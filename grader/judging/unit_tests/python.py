"""unittest and pytest."""

import glob
import importlib.metadata
import importlib.util
import os
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import msgspec
from msgspec import structs

from grader.context import Context
from grader.judging.unit_tests import framework
from grader.judging.unit_tests.framework import RUNTIME, Framework, TeacherFiles, cached_build
from grader.judging.unit_tests.python_modules import defined_names, files_for, wanted_modules
from grader.judging.unit_tests.reports import Job, TestedProgram
from grader.languages.build import build
from grader.languages.commands import Program
from grader.languages.compiler import CompileError
from grader.languages.library import PYTHON_LOADER, loader_file
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.model.errors import InputError, JudgeError
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.package import Problem
from grader.sandbox.box import Sandbox

_CODE = "code"  # The folder of the student's files, among the built ones.
_RUNNER = "runner.zip"
_PACKER = "pack_runner.py"
_FOR_PYTEST = re.compile(r"^[ \t]*(?:import|from) +pytest\b|^def +test", re.MULTILINE)
_PYTEST_NEEDS = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")
_UNUSED = re.compile(r"pygments/lexers/(?!__init__|_mapping|python|diff)")


class Unittest(Framework):
    grammar = "python"
    name = "unittest"  # Its runner is runtime/python/grader_NAME.py.

    def recognises(self, tests: Mapping[str, str]) -> bool:
        return all(name.endswith(".py") for name in tests)

    def library_version(self) -> str:
        return ""

    def library_files(self) -> Iterator[tuple[str, Path]]:
        """Yield what the runner needs besides Python's own library."""
        return iter(())

    def build(
        self, box: Sandbox, context: Context, problem: Problem, submission: Submission
    ) -> TestedProgram | CompileError:
        teacher, included = TeacherFiles.of(problem), framework.included_code(problem, ".py")
        own = framework.code_of(problem, submission, teacher)
        if not (wanted := wanted_modules(teacher, included)):
            cause = msg(
                "{file} does not import the solution. Add a line such as 'import {name}'.",
                file=next(iter(teacher.tests)),
                name=Path(next(iter(teacher.solution))).stem,
            )
            raise InputError(cause)
        modules = files_for(wanted, teacher, own)
        runner = self._runner(box, context, submission.language)
        main, language = next(iter(modules.values())), runner.language
        source = Source(
            path=Path(main),
            language=language,
            text=own[main],
            beside=tuple((f"{_CODE}/{n}", text.encode()) for n, text in (own | included).items()),
            allows_habits=problem.conduct.allows_habits,
        )
        built = build(box, context.cache, source, context.toolchain(language), problem.limits)
        if isinstance(built, CompileError):
            return built

        defined = sorted(defined_names("\n".join(teacher.solution.values())) & teacher.interface)

        def input_for(job: Job) -> bytes:
            files = teacher.visible if job.is_visible else teacher.tests
            more = {"files": files, "modules": modules, "defined": defined}
            return msgspec.json.encode(structs.asdict(job) | more)

        flags = language.run[: language.run.index(f"{{program}}/{language.source}")]
        # -s keeps out usercustomize.py, whose input() is for a program that has an input.
        run = (*flags, "-s", f"{runner.folder}/{_RUNNER}", self.name, f"{{program}}/{_CODE}")
        readable = (*built.toolchain.readable, glob.escape(str(runner.folder)))
        built = structs.replace(
            built,
            language=structs.replace(language, run=run),
            toolchain=structs.replace(built.toolchain, readable=readable),
            data_files=framework.data_files(problem, submission, ".py"),
        )
        return TestedProgram(
            **structs.asdict(built),
            input_for=input_for,
            texts=teacher.visible,
            interface=teacher.interface,
            helpers=(runner,),
        )

    def _runner(self, box: Sandbox, context: Context, wanted: Language) -> Program:
        """Pack the runner and its library into a zip, compiled by the Python that will run it.
        That is grader's own if the library is too new for the one that is wanted."""
        sources = (each for each in (RUNTIME / "python").iterdir() if each.name.endswith(".py"))
        own = {f"runner/{each.name}": each.read_bytes() for each in sorted(sources, key=str)}
        own[f"runner/{PYTHON_LOADER}"] = loader_file(PYTHON_LOADER)
        own[_PACKER] = (RUNTIME / _PACKER).read_bytes()
        python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
        ours = structs.replace(
            wanted, compile=(python, *wanted.compile[1:]), run=(python, *wanted.run[1:])
        )
        for language in (wanted, ours):
            built = cached_build(
                box,
                context.cache,
                Program(language=language, toolchain=context.toolchain(language)),
                words=(language.run[0], "-I", _PACKER, _RUNNER, self.name),
                identity=(self.library_version(), *own.values()),
                given=lambda: {**own, **{f"library/{n}": path for n, path in self.library_files()}},
                keep=[_RUNNER],
            )
            if isinstance(built, Program):
                return built
            detail = built.log.strip().rpartition("\n")[2] or built.message
        raise JudgeError(
            msg(
                "{framework} does not work with this machine's {language}. Install it there, as "
                "with 'sudo apt install python3-pytest'.\n{detail}",
                framework=self.name,
                language=wanted.name,
                detail=detail,
            )
        )


class Pytest(Unittest):
    """It is the one that is installed with grader, as the sandbox's Python may have none."""

    name = "pytest"

    def recognises(self, tests: Mapping[str, str]) -> bool:
        text = "\n".join(tests.values())
        return super().recognises(tests) and bool(
            _FOR_PYTEST.search(text) or "TestCase" not in text
        )

    def library_version(self) -> str:
        return _pytest_version()

    def library_files(self) -> Iterator[tuple[str, Path]]:
        for spec in filter(None, map(importlib.util.find_spec, _PYTEST_NEEDS)):
            path = Path(spec.origin or "")
            top = path.parent if spec.submodule_search_locations else path
            for file in sorted(top.rglob("*.py")) if top.is_dir() and spec.origin else [top]:
                name = str(file.relative_to(top.parent))
                if file.is_file() and not _UNUSED.match(name):
                    yield name, file


@cache
def _pytest_version() -> str:
    try:
        return importlib.metadata.version("pytest")
    except importlib.metadata.PackageNotFoundError:
        return ""
