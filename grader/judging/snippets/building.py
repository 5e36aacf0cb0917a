"""Building a submission for tests that have code.

Where snippets are compiled, the examples' make one program and the secret tests' another, so that
no run or log that a student sees holds a secret one.
"""

from collections.abc import Sequence
from functools import cached_property

from msgspec import structs

from grader.context import Context
from grader.judging.executable import ANY_CODE, Programs
from grader.judging.snippets.debug_prints import DebugPrints
from grader.judging.snippets.languages import missing_name, snippet_language
from grader.judging.task_types.echo import echoing
from grader.languages.build import build
from grader.languages.commands import Program
from grader.languages.compiler import DOES_NOT_COMPILE, CompileError
from grader.languages.flags import strict
from grader.languages.snippets.base import SNIPPET_NAME, Linked, SnippetLanguage, label_of
from grader.languages.sources import Source
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.cases import TestCase
from grader.problem.exercises.kinds.code import ECHO_INPUT, PRELUDE
from grader.problem.package import Problem
from grader.sandbox.box import Sandbox

Built = Program | CompileError
NUMBER = "snippet"  # Among a program's blanks, the number of the snippet that it is to run.


class SnippetBuilder:
    def __init__(
        self,
        box: Sandbox,
        context: Context,
        problem: Problem,
        source: Source,
        cases: Sequence[TestCase],
    ) -> None:
        self._box, self._context, self._problem = box, context, problem
        self._source, self._cases = source, cases
        self._snippets = {number: case.code for number, case in enumerate(cases, 1) if case.code}

    def programs(self) -> Programs | CompileError:
        built, prints = self._programs(), DebugPrints(self._problem, self._source)
        if isinstance(built, CompileError) or not any(
            map(prints.are_run_by, self._snippets.values())
        ):
            return built
        source = prints.quiet_source()
        builder = SnippetBuilder(self._box, self._context, self._problem, source, self._cases)
        if isinstance(quiet := builder._programs(), CompileError):
            return built
        by_test = dict(built.by_test)
        for name, program in built.by_test.items():
            if isinstance(program, Program) and isinstance(
                other := quiet.by_test.get(name), Program
            ):
                by_test[name] = prints.joined(program, other)
        return structs.replace(built, by_test=by_test)

    def only_program(self) -> Built:
        """Build what the only test runs."""
        [case], built = self._cases, self._programs()
        return built.by_test.get(case.name, built.main) if isinstance(built, Programs) else built

    def _programs(self) -> Programs | CompileError:
        if not self._snippets:
            whole = self._compile(Linked(source=self._source))
            return whole if isinstance(whole, CompileError) else Programs(whole)
        self._settle_spare_units()
        built: dict[int, Built] = {}
        if self._language.compiles_snippets:
            for is_sample in (True, False):
                part = [n for n in self._snippets if self._cases[n - 1].is_sample == is_sample]
                built |= self._build_part(part)
        else:
            built = dict.fromkeys(self._snippets, self._alone)
        first = next((each for each in built.values() if isinstance(each, Program)), None)
        if isinstance(main := first or self._alone, CompileError):
            return main
        by_test = {self._cases[n - 1].name: _numbered(each, n) for n, each in built.items()}
        if not self._language.compiles_snippets:
            by_test[ANY_CODE] = _numbered(main, 0)
        if plain := [case.name for case in self._cases if not case.code]:
            if isinstance(whole := self._compile(Linked(source=self._source)), Program):
                return Programs(whole, by_test)
            by_test |= dict.fromkeys(plain, whole)
        # A warning may quote a secret snippet.
        return Programs(structs.replace(main, log=""), by_test)

    @property
    def _language(self) -> SnippetLanguage:
        return snippet_language(self._source.language)

    @cached_property
    def _alone(self) -> Built:
        """Build the student's code with no snippet. If that fails, the error is the student's."""
        return self._link([])

    def _settle_spare_units(self) -> None:
        """Keep a project's files that seem unused, unless they do not compile. Left to `build`, any
        snippet that fails would drop them, and with them the snippets that use them."""
        source, layout = self._source, self._source.layout
        if not (layout and layout.spare_units):
            return
        self._source = structs.replace(source, layout=structs.replace(layout, spare_units=()))
        if isinstance(self._link([]), CompileError):
            units = tuple(unit for unit in source.units if unit not in layout.spare_units)
            self._source = structs.replace(self._source, units=units)

    def _build_part(self, numbers: list[int]) -> dict[int, Built]:
        """Build snippets together. Leave out those that the compiler blames, and try again; where
        it blames none, try each half."""
        if not numbers:
            return {}
        if "_alone" in vars(self) and isinstance(self._alone, CompileError):
            return dict.fromkeys(numbers, self._alone)
        if isinstance(built := self._link(numbers), Program):
            return dict.fromkeys(numbers, built)
        if isinstance(self._alone, CompileError) or built.message != DOES_NOT_COMPILE:
            return dict.fromkeys(numbers, built)
        logs = {n: log for n in numbers if (log := self._language.error_of(built.log, n))}
        if not logs and len(numbers) > 1:
            half = len(numbers) // 2
            return self._build_part(numbers[:half]) | self._build_part(numbers[half:])
        failed = {n: self._failure(log, n) for n, log in (logs or {numbers[0]: built.log}).items()}
        return {**failed, **self._build_part([n for n in numbers if n not in failed])}

    def _failure(self, log: str, number: int) -> CompileError:
        name = self._language.find_missing_name(log)
        other = msg(
            "the test's code does not compile with the program. Check the names, parameters and "
            "types that the statement asks for"
        )
        log = log.replace(label_of(number), SNIPPET_NAME)
        return CompileError(missing_name(name) if name else other, log)

    def _link(self, numbers: Sequence[int]) -> Built:
        language, snippets = self._language, self._snippets
        linked = language.link(
            self._source, {n: snippets[n] for n in numbers}, [*snippets.values()]
        )
        if isinstance(built := self._compile(linked), CompileError):
            return CompileError(built.message, language.readable_log(built.log, linked))
        return language.runner(built, linked)

    def _compile(self, linked: Linked) -> Built:
        problem, source, flags = self._problem, linked.source, linked.flags
        if prelude := problem.task_files.get(PRELUDE):
            preceded = self._language.with_prelude(source, prelude.decode())
            source, flags = preceded.source, preceded.flags + flags
        key, toolchain = source.language.key, self._context.toolchain(source.language)
        checking = strict(self._context.languages[key], problem.flags.get(key, ()))
        for language in filter(None, (checking, source.language)):
            flagged = structs.replace(source, language=_with_flags(language, flags))
            built = build(self._box, self._context.cache, flagged, toolchain, problem.limits)
            if isinstance(built, CompileError):
                break
        if isinstance(built, Program) and ECHO_INPUT in problem.task_files:
            run = echoing(built.language, built.language.run)
            return structs.replace(built, language=structs.replace(built.language, run=run))
        return built


def _with_flags(language: Language, flags: tuple[str, ...]) -> Language:
    if not flags:
        return language
    fallback = language.compile_fallback
    return structs.replace(
        language,
        compile=(*language.compile, *flags),
        compile_fallback=(*fallback, *flags) if fallback else (),
        warm_up=None,  # A precompiled header would have to come before those that the flags name.
    )


def _numbered(built: Built, number: int) -> Built:
    if isinstance(built, CompileError):
        return built
    return structs.replace(built, blanks=built.blanks | {NUMBER: str(number)})
