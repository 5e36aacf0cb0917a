"""A folder of inputs and answers, as a problem."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse, takewhile
from pathlib import Path

from msgspec import structs

import checker
from grader.model.errors import closest, suggestion
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.problem.assumptions import with_option
from grader.problem.cases import SAMPLE, SECRET, TestCase, TestFiles
from grader.problem.extras import EXTRAS, extras_for_judging
from grader.problem.formats.base import PackageReader
from grader.problem.formats.domjudge import read_domjudge
from grader.problem.formats.plain_faults import SURELY_NO_TEST, check_folder
from grader.problem.groups import FULL_SCORE, Suite, TestGroup, pass_fail_suite, sample_group
from grader.problem.listing import MAX_DEPTH, MAX_FILES, dead_link, too_many_files
from grader.problem.matching import MATCHING_KEYS, read_matching
from grader.problem.one_program import possible_programs, refuse_several_programs
from grader.problem.package import PLAIN, Problem, TaskTraits, inside
from grader.problem.pairing import TestPair, is_sample_folder, natural, pair_up
from grader.storage.files import is_os_metadata
from grader.storage.text import path_text
from grader.storage.yamlfile import Node

_FLAGS = ("case_sensitive",)
_MAX_SHOWN = 5
PLAIN_KEYS = (*MATCHING_KEYS, "credit")  # Of a grader.yaml beside the tests.
_ALL, _PER_TEST = "all", "per-test"
_MIN_SIMILARITY = 0.7
_CREDIT_IN_A_PACKAGE = msg(
    "Write 'type: scoring' in problem.yaml, and 'score_aggregation: sum' in "
    "data/secret/test_group.yaml."
)
_COMPARISON_IN_A_PACKAGE = msg(
    "Write a line such as 'output_validator_args: [float_tolerance, 1e-6]' in "
    "data/secret/test_group.yaml, or add an output validator."
)


class PlainReader(PackageReader):
    """Reads a folder of tests. It recognises any folder, so it is asked last."""

    format = PLAIN

    def recognises(self, folder: Path, root: Node) -> bool:
        return True

    def read_settings(self, problem: Problem, task_types: Mapping[str, TaskTraits]) -> Problem:
        extras = extras_for_judging(problem.folder)
        read_matching(extras)  # A mistake is told before any test is read.
        scoring = problem.scoring or _has_credit_per_test(extras)
        return read_domjudge(structs.replace(problem, scoring=scoring))

    def list_files(self, problem: Problem, parts: tuple[str, ...], progress: Progress) -> TestFiles:
        return list_plain(problem, progress)

    def read_suite(self, problem: Problem, data: TestFiles, progress: Progress) -> Suite:
        per_test = _has_credit_per_test(extras_for_judging(problem.folder))
        suite = (_suite_by_tests if per_test else _suite_of)(_cases_by_group(problem, data))
        return structs.replace(suite, possible_programs=data.possible_programs)

    def read_samples(
        self, problem: Problem, data: TestFiles, progress: Progress
    ) -> Sequence[TestCase]:
        return _cases_by_group(problem, data).get(SAMPLE, [])

    def assumptions(self, problem: Problem, data: TestFiles, suite: Suite) -> list[Message]:
        scoring = msg("Tests found: {count}. All must pass.", count=len(suite.cases))
        if subtasks := sum(group.name.startswith(f"{SECRET}/") for group in suite.groups):
            scoring = msg(
                "Tests found: {count}. Each of the {subtasks} folders is a subtask of equal worth, "
                "which needs all its tests.",
                count=len(suite.cases),
                subtasks=subtasks,
            )
        extras = extras_for_judging(problem.folder)
        if _has_credit_per_test(extras):
            scoring = msg(
                "Tests found: {count}. Each is worth the same, and a sample nothing.",
                count=len(suite.cases),
            )
        assumed = [scoring]
        if not extras["compare"]:
            assumed.append(
                msg("Output is compared word by word. Letter case matters, and spacing does not.")
            )
        if data.unread:
            names = [*data.unread[:_MAX_SHOWN], "..."] if data.unread[_MAX_SHOWN:] else data.unread
            assumed.append(msg("Files called {names} are not read.", names=", ".join(names)))
        if "memory" in problem.unstated:
            assumed.append(
                with_option(
                    msg(
                        "The memory limit, {limit} MiB, is config.yaml's.",
                        limit=problem.limits.memory,
                    ),
                    "--memory-limit",
                )
            )
        return assumed


def check_plain_keys(extras: Node, *, is_plain: bool) -> None:
    """Refuse a misspelt key of a folder of tests, or such a key in a package's grader.yaml."""
    for key, node in extras.entries().items():
        if is_plain and key not in PLAIN_KEYS:
            if key == "regex":
                raise node.error(msg("'regex' belongs to one test of an exercise. Remove it here."))
            if closest(key, PLAIN_KEYS, _MIN_SIMILARITY):
                hint = suggestion(key, PLAIN_KEYS)
                raise node.error(msg("unknown key '{key}'.{hint}", key=key, hint=hint))
        elif not is_plain and key in PLAIN_KEYS:
            cause = msg(
                "'{key}' is for an exercise or a plain folder of tests, and not for a package. "
                "{mend}",
                key=key,
                mend=_CREDIT_IN_A_PACKAGE if key == "credit" else _COMPARISON_IN_A_PACKAGE,
            )
            raise node.error(cause)


def list_plain(problem: Problem, progress: Progress) -> TestFiles:
    """List the tests in order, named as in a package: `secret/G/...` is in subtask G."""
    folder = problem.folder
    paths = dict(_files(folder))
    paths.pop(EXTRAS, None)
    # A folder of tests may have a driver too.
    pairing = pair_up(name for name in paths if not name.startswith("include/"))
    check_folder(folder, paths, pairing, progress)
    refuse_several_programs(folder, pairing.pairs, paths)
    shared = _shared_depth(pairing.pairs)
    samples = [pair for pair in pairing.pairs if any(map(is_sample_folder, pair.folders[shared:]))]
    samples = samples if len(samples) < len(pairing.pairs) else []
    secret = [*filterfalse(set(samples).__contains__, pairing.pairs)]
    shared = _shared_depth(secret)
    # If some tests are in subtasks, the others form one more.
    catch_all = ["other"] if any(pair.folders[shared:] for pair in secret) else []
    files: dict[str, str] = {}
    names: dict[TestPair, str] = {}
    for top, pairs in ((SAMPLE, samples), (SECRET, secret)):
        for pair in pairs:
            folders = (pair.folders[shared:] or catch_all) if top == SECRET else ()
            label = pair.input.rpartition("/")[2].removesuffix(".in") or "test"
            name = "/".join((top, *folders, label))
            while f"{name}.in" in files:
                name += "_"
            names[pair] = name
            files |= {f"{name}.in": paths[pair.input], f"{name}.ans": paths[pair.answer]}
    unread = {Path(p).name for p in pairing.others if not p.lower().endswith(SURELY_NO_TEST)}
    unread |= set(pairing.lone_answers)
    programs = possible_programs(pairing.pairs, paths)
    if programs:
        progress.warn(
            msg(
                "{first} and {second} are taken for tests of one program. If they are of two "
                "exercises, give each a folder of its own.",
                first=paths[programs[0][0].input],
                second=programs[1][0].input,
            )
        )
    return TestFiles(
        files,
        unread=tuple(sorted(unread, key=natural)),
        possible_programs=tuple(tuple(names[pair] for pair in each) for each in programs),
    )


def _shared_depth(pairs: list[TestPair]) -> int:
    """Count the nested folders that hold all the tests, and so are not subtasks."""
    levels = zip(*(pair.folders for pair in pairs), strict=False)
    return sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, levels))


def _files(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield each file's name within the folder, and its path."""
    pending, seen = [""], 0
    while pending:
        above = pending.pop()
        with os.scandir(folder / above) as listing:
            entries = [each for each in listing if not _is_left_by_a_tool(each)]
        seen += len(entries)
        if above.count("/") >= MAX_DEPTH or seen > MAX_FILES:
            raise too_many_files(folder / above)
        for entry in entries:
            if entry.is_symlink():
                inside(folder, Path(entry.path))
            if entry.is_dir():
                pending.append(f"{above}{entry.name}/")
            elif entry.is_file():
                yield path_text(above + entry.name), entry.path
            elif entry.is_symlink():
                raise dead_link(entry.path)


def _is_left_by_a_tool(entry: os.DirEntry[str]) -> bool:
    name = entry.name
    if name.startswith(".") or name.endswith(("~", "#", "__pycache__")) or is_os_metadata(name):
        return True
    return entry.is_dir() and os.path.exists(f"{entry.path}/pyvenv.cfg")


def _cases_by_group(problem: Problem, data: TestFiles) -> dict[str, list[TestCase]]:
    groups: dict[str, list[TestCase]] = {}
    matching = read_matching(extras_for_judging(problem.folder))
    for file, path in data.files.items():
        if file.endswith(".in") and (answer := data.files.get(f"{file[:-3]}.ans")):
            parts = file.split("/")
            group = "/".join(parts[: 1 if parts[0] == SAMPLE else min(2, len(parts) - 1)])
            case = TestCase(
                name=file[:-3],
                input=path,
                answer=answer,
                args=(),
                comparison=checker.parse_flags(_FLAGS),
                output_args=_FLAGS,
                matching=matching,
                input_validator_args=problem.yaml["input_validator_args"],
            )
            groups.setdefault(group, []).append(case)
    return groups


def _has_credit_per_test(extras: Node) -> bool:
    return extras["credit"].choice((_ALL, _PER_TEST), default=_ALL) == _PER_TEST


def _suite_by_tests(groups: dict[str, list[TestCase]]) -> Suite:
    """Give each test an equal share, whichever folder it is in."""
    samples = sample_group(groups.pop(SAMPLE, []), aggregation="sum")
    tests = [case for cases in groups.values() for case in cases]
    cases = tuple(structs.replace(case, worth=FULL_SCORE / len(tests)) for case in tests)
    secret = TestGroup(name=SECRET, cases=cases, max_score=FULL_SCORE, aggregation="sum")
    return Suite(groups=(*samples, secret), max_score=FULL_SCORE)


def _suite_of(groups: dict[str, list[TestCase]]) -> Suite:
    samples = groups.pop(SAMPLE, [])
    if len(groups) < 2:
        return pass_fail_suite(samples, [case for cases in groups.values() for case in cases])
    worth = FULL_SCORE / len(groups) if FULL_SCORE % len(groups) else FULL_SCORE // len(groups)
    subtasks = [
        TestGroup(name=name, cases=tuple(cases), max_score=worth) for name, cases in groups.items()
    ]
    return Suite(groups=(*sample_group(samples), *subtasks), max_score=FULL_SCORE)
