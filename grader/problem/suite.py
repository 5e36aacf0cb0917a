"""The tests of a problem, in order and in their groups."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

import checker
from grader.model.errors import InputError, suggestion
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.package import Problem, unsupported
from grader.storage.files import anonymous_file
from grader.storage.text import clean_chunks, has_byte_order_mark
from grader.storage.yamlfile import Node, absent, read_yaml

SAMPLE = "sample"
SECRET = "secret"
GROUP_FILE = "test_group.yaml"
_MISNAMED_INPUT = re.compile(r"\.in(\.txt)?$", re.IGNORECASE)
_MISNAMED_ANSWERS = (".out", ".sol", ".ANS", ".ans.txt")
_FULL_SCORE = 100
_MAX_SCORE = 10**9
_AGGREGATIONS = ("pass-fail", "sum", "min")
_SHARED_KEYS = (
    *("args", "input_validator_args", "output_validator_args", "input_visualizer_args"),
    *("output_visualizer_args", "full_feedback"),
)
_CASE_KEYS = (*_SHARED_KEYS, "hint", "description")
GROUP_KEYS = (*_SHARED_KEYS, "max_score", "score_aggregation", "require_pass")


class Data(Struct, frozen=True):
    """Files by their names under data/. `planned` holds the settings that a plan wrote there, so
    that a mistake in them is shown where it can be mended."""

    files: Mapping[str, str]
    planned: Mapping[str, Node] = {}


class Case(Struct, frozen=True, kw_only=True):
    name: str
    input: str
    answer: str
    args: tuple[str, ...]
    comparison: checker.Options
    validator_args: Node


class Group(Struct, frozen=True, kw_only=True):
    """`requires` names every group that must pass first, directly or not."""

    name: str
    cases: tuple[Case, ...]
    max_score: int = 0
    aggregation: str = "pass-fail"
    requires: frozenset[str] = frozenset()


class Suite(Struct, frozen=True, kw_only=True):
    """The samples, if any, are the first group."""

    groups: tuple[Group, ...]
    max_score: int = 0
    aggregation: str = "sum"


@contextmanager
def clean_answer(case: Case) -> Iterator[IO[bytes]]:
    """A copy only where what an editor added could matter: elsewhere CR is whitespace."""
    with open(case.answer, "rb", io.DEFAULT_BUFFER_SIZE) as answer:
        if not case.comparison.space_change_sensitive and not has_byte_order_mark(answer.read(4)):
            yield answer
            return
    with anonymous_file(in_memory=False) as copy:
        copy.writelines(clean_chunks(case.answer))
        yield copy


def read_samples(problem: Problem, data: Data, progress: Progress) -> Suite:
    samples = _sample_group(problem, data, progress)
    if not samples:
        raise _no_tests(problem, SAMPLE)
    return Suite(groups=samples)


def read_suite(problem: Problem, data: Data, progress: Progress) -> Suite:
    samples = _sample_group(problem, data, progress)
    top = _settings(data, f"{SECRET}/{GROUP_FILE}", GROUP_KEYS, progress)
    settings = {
        name: _settings(data, f"{name}/{GROUP_FILE}", GROUP_KEYS, progress)
        for name in _group_names(data.files)
    }
    cases = {
        name: _cases(problem, data, name, [own, top], progress) for name, own in settings.items()
    } or {SECRET: _cases(problem, data, SECRET, [top], progress)}
    for name in cases:
        if not cases[name]:
            raise _no_tests(problem, name)
    if problem.scoring:
        return _scored_suite(samples, top, settings, cases, progress)
    for node in (top, *settings.values()):
        if node["max_score"]:
            cause = msg("'max_score' counts only with 'type: scoring' in problem.yaml.")
            progress.warn(node["max_score"].at(cause))
    secret = Group(
        name=SECRET,
        cases=tuple(case for group in cases.values() for case in group),
        max_score=_FULL_SCORE,
        requires=frozenset([SAMPLE]),
    )
    return Suite(groups=(*samples, secret), max_score=_FULL_SCORE)


def _scored_suite(
    samples: tuple[Group, ...],
    top: Node,
    settings: Mapping[str, Node],
    cases: Mapping[str, tuple[Case, ...]],
    progress: Progress,
) -> Suite:
    max_score = _max_score(top) if top["max_score"] else _FULL_SCORE
    aggregation = _aggregation(top, "sum")
    earlier = {SAMPLE: Group(name=SAMPLE, cases=())}
    for_all = _requirements(top, earlier)
    for name in cases:
        own = settings.get(name)
        earlier[name] = Group(
            name=name,
            cases=cases[name],
            max_score=max_score if own is None else _max_score(own),
            aggregation=aggregation if own is None else _aggregation(own, "pass-fail"),
            requires=for_all if own is None else for_all | _requirements(own, earlier),
        )
    groups = [earlier[name] for name in cases]
    points = [group.max_score for group in groups]
    best = {"sum": sum(points), "min": min(points)}.get(aggregation, max_score)
    if best != max_score:
        mismatch = msg(
            "{path}: the groups are worth {found} points, but the problem is worth {total}. "
            "Change a max_score.",
            path=next(iter(settings.values())).path,
            found=best,
            total=max_score,
        )
        if best > max_score:
            raise InputError(mismatch)
        progress.warn(mismatch)
    return Suite(groups=(*samples, *groups), max_score=max_score, aggregation=aggregation)


def _sample_group(problem: Problem, data: Data, progress: Progress) -> tuple[Group, ...]:
    settings = _settings(data, f"{SAMPLE}/{GROUP_FILE}", GROUP_KEYS, progress)
    cases = _cases(problem, data, SAMPLE, [settings], progress)
    return (Group(name=SAMPLE, cases=cases),) if cases else ()


def _no_tests(problem: Problem, name: str) -> InputError:
    return InputError(
        msg(
            "{path} has no tests. Add pairs of files such as 1.in and 1.ans.",
            path=problem.folder / "data" / name,
        )
    )


def _group_names(files: Mapping[str, str]) -> list[str]:
    secret = [name for name in files if name.startswith(f"{SECRET}/")]
    marked = [name for name in secret if name.endswith(f"/{GROUP_FILE}") and name.count("/") > 1]
    for name in marked:
        if name.count("/") > 2:
            cause = msg("a group cannot hold another group. Move it up, or remove this file.")
            raise InputError(msg("{path}: {cause}", path=files[name], cause=cause))
    groups = sorted(name.rpartition("/")[0] for name in marked)
    prefixes = tuple(f"{group}/" for group in groups)
    for name in secret:
        if groups and name.endswith(".in") and not name.startswith(prefixes):
            cause = msg(
                "this test is in no group, and the others are. Put it in a folder that has a "
                "test_group.yaml."
            )
            raise InputError(msg("{path}: {cause}", path=files[name], cause=cause))
    return groups


def _settings(data: Data, name: str, keys: tuple[str, ...], progress: Progress) -> Node:
    if name not in data.files:
        return absent(Path(name))
    node = data.planned.get(name) or read_yaml(Path(data.files[name]))
    if node["static_validation_score"]:
        raise node["static_validation_score"].error(unsupported("static_validation_score"))
    for warning in node.unknown_keys(keys):
        progress.warn(warning)
    return node


def _cases(
    problem: Problem,
    data: Data,
    group: str,
    settings: Sequence[Node],
    progress: Progress,
) -> tuple[Case, ...]:
    files, cases, inherited = data.files, [], _case_like(settings, problem)
    for file in filter(lambda name: name.startswith(f"{group}/"), files):
        name, _, extension = file.rpartition(".")
        if extension == "ans" and f"{name}.in" not in files:
            progress.warn(msg("{path} is ignored: it has no .in file.", path=files[file]))
        if extension != "in":
            if _MISNAMED_INPUT.search(file):
                progress.warn(
                    msg("{path} is ignored. To use it, end its name in .in", path=files[file])
                )
            continue
        if f"{name}.ans" not in files:
            for other in filter(files.__contains__, (name + end for end in _MISNAMED_ANSWERS)):
                raise InputError(
                    msg(
                        "{path} has no answer. If {other} is the answer, end its name in .ans",
                        path=files[file],
                        other=Path(other).name,
                    )
                )
            raise InputError(
                msg(
                    "{path} has no answer. Add {answer} beside it, or remove the test.",
                    path=files[file],
                    answer=Path(f"{name}.ans").name,
                )
            )
        like = inherited
        if f"{name}.yaml" in files:
            like = _case_like(
                [_settings(data, f"{name}.yaml", _CASE_KEYS, progress), *settings], problem
            )
        cases.append(like(name=name, input=files[file], answer=files[f"{name}.ans"]))
    return tuple(sorted(cases, key=lambda case: case.name))


def _case_like(layers: Sequence[Node], problem: Problem) -> partial[Case]:
    return partial(
        Case,
        args=nearest(layers, "args").texts(),
        comparison=_comparison(nearest(layers, "output_validator_args"), problem),
        validator_args=nearest(layers, "input_validator_args"),
    )


def nearest(layers: Sequence[Node], key: str) -> Node:
    """A test inherits from its group, and a group from data/secret."""
    return next((layer[key] for layer in layers if layer[key]), layers[0][key])


def _comparison(node: Node, problem: Problem) -> checker.Options:
    node = node or problem.validator_flags
    try:
        return checker.parse_flags(" ".join(node.one_or_more_texts()).split())
    except checker.FlagError as error:
        cause = msg(
            "the flag '{flag}' is unknown, repeated or lacks its number. The flags are "
            "case_sensitive, space_change_sensitive, and float_tolerance, "
            "float_absolute_tolerance or float_relative_tolerance followed by a number.",
            flag=error.flag,
        )
        raise node.error(cause) from None


def _max_score(settings: Node) -> int:
    node = settings["max_score"]
    if node.text() == "unbounded":
        raise node.error(unsupported("max_score: unbounded"))
    return node.integer(0, _MAX_SCORE)


def _aggregation(settings: Node, default: str) -> str:
    node = settings["score_aggregation"]
    return node.choice(_AGGREGATIONS) if node else default


def _requirements(settings: Node, earlier: Mapping[str, Group]) -> frozenset[str]:
    names = settings["require_pass"].one_or_more_texts()
    for name in names:
        if name not in earlier:
            cause = msg(
                "'{name}' is not an earlier group.{hint}", name=name, hint=suggestion(name, earlier)
            )
            raise settings["require_pass"].error(cause)
    return frozenset(names).union(*(earlier[name].requires for name in names))
