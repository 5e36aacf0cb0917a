"""Writing problem.yaml, in version 2025-09 or in the legacy format."""

import math
import re
import uuid
from collections.abc import Iterator, Mapping

from grader.exchange.bundle import Bundle
from grader.exchange.icpc_data import is_scoring
from grader.exchange.parts import number, yaml_bytes
from grader.exchange.statements import main_title, statements_of, titles_of
from grader.exchange.task_types import current_type
from grader.judging.snapshot import ProblemSnapshot
from grader.model.messages import Message, msg
from grader.problem.formats.icpc import PROBLEM_KEYS
from grader.problem.groups import Suite
from grader.problem.margins import read_margins
from grader.problem.package import PLAIN, Problem
from grader.storage.files import digest
from grader.storage.limits import LIMIT_KEYS
from grader.storage.text import input_chunks
from grader.storage.yamlfile import Node
from reference import Margins

# Each judge has defaults of its own for these, and they decide verdicts.
_ALWAYS_STATED = ("memory", "output")
_LEGACY_LACKS = ("version", "embargo_until", "languages", "allow_file_writing")


def current_metadata(snapshot: ProblemSnapshot, titles: Mapping[str, str]) -> Bundle:
    problem, root = snapshot.problem, snapshot.problem.yaml
    values = {key: node.plain() for key, node in root.entries().items() if key in PROBLEM_KEYS}
    values |= {
        "problem_format_version": "2025-09",
        "type": current_type(problem, scoring=is_scoring(snapshot)),
        "name": dict(titles),
        "uuid": uuid_of(problem, snapshot.suite),
        "limits": _timing(problem) | _sizes(problem),
    }
    if problem.task.has_passes:
        values["limits"] = (
            _timing(problem) | _sizes(problem) | {"validation_passes": problem.most_passes}
        )
    if root["author"] and not root["credits"]:
        people = re.split(r",|\s(?:and|&)\s", ", ".join(root["author"].one_or_more_texts()))
        values["credits"] = {"authors": [name.strip() for name in people if name.strip()]}
    if root["source_url"] and root["source"].is_text:
        values["source"] = {"name": root["source"].text(), "url": root["source_url"].text()}
    if root["keywords"].is_text:
        values["keywords"] = root["keywords"].text().replace(",", " ").split()
    if problem.languages:
        values["languages"] = list(problem.languages)
    if root["allow_file_writing"]:
        values["allow_file_writing"] = root["allow_file_writing"].text().lower() == "true"
    ordered = {key: values[key] for key in PROBLEM_KEYS if values.get(key)}
    return Bundle(files={"problem.yaml": yaml_bytes(ordered)})


def legacy_metadata(snapshot: ProblemSnapshot, judging: Mapping[str, object]) -> Bundle:
    """Write problem.yaml and .timelimit. `judging` holds `type`, `validation` and the like."""
    problem = snapshot.problem
    root, margins = problem.yaml, read_margins(problem.yaml)
    credits, sources = root["credits"], _each(root["source"])
    authors = root["author"] or (credits["authors"] if credits.is_map else credits)
    urls = [each["url"].text() for each in sources if each.is_map and each["url"]]
    keywords = root["keywords"]
    values = {
        "name": main_title(titles_of(problem, statements_of(problem))),
        "uuid": uuid_of(problem, snapshot.suite),
        "author": ", ".join(map(_name, _each(authors))),
        "source": "; ".join(map(_name, sources)),
        "source_url": urls[0] if urls else root["source_url"].plain(),
        "license": root["license"].plain(),
        "rights_owner": root["rights_owner"].plain(),
        "keywords": keywords.text()
        if keywords.is_text
        else " ".join("-".join(word.split()) for word in keywords.texts()),
        **judging,
        "limits": {
            "time_multiplier": number(margins.ac_to_time_limit),
            "time_safety_margin": number(margins.time_limit_to_tle),
            **_sizes(problem),
        },
    }
    lacking = [key for key in _LEGACY_LACKS if root[key]]
    if credits.is_map:
        lacking += [f"credits.{role}" for role in credits.entries() if role != "authors"]
    note = msg("problem.yaml has no place for: {keys}", keys=", ".join(lacking))
    seconds = number(problem.limits.time_limit)
    return Bundle(
        files={
            "problem.yaml": yaml_bytes({key: value for key, value in values.items() if value}),
            ".timelimit": f"{seconds}\n".encode(),
        },
        lost=(note,) if lacking else (),
    )


def uuid_of(problem: Problem, suite: Suite) -> str:
    """Return the problem's uuid, or else one that depends only on its name and first tests."""
    if problem.yaml["uuid"]:
        return problem.yaml["uuid"].text()
    starts = (next(input_chunks(case.input), b"") for case in suite.cases[:8])
    return str(uuid.uuid5(uuid.NAMESPACE_OID, digest(problem.name, *starts)))


def assumed_limits(problem: Problem) -> Iterator[Message]:
    limits = problem.limits
    if "time_limit" in problem.unstated:
        yield msg("No time limit was given. The package says {limit} s.", limit=limits.time_limit)
    if "memory" in problem.unstated:
        yield msg("No memory limit was given. The package says {limit} MiB.", limit=limits.memory)


def _each(node: Node) -> list[Node]:
    return [node] if node.is_text or node.is_map else node.items()


def _name(node: Node) -> str:
    return (node["name"] if node.is_map else node).text()


def _sizes(problem: Problem) -> dict[str, object]:
    return {
        key: math.ceil(getattr(problem.limits, key))
        for key in LIMIT_KEYS
        if key in _ALWAYS_STATED or key not in (*problem.unstated, "time_limit")
    }


def _timing(problem: Problem) -> dict[str, object]:
    seconds, usual = problem.limits.time_limit, Margins()
    margins = usual if problem.format == PLAIN else read_margins(problem.yaml)
    step = next(
        step
        for step in (margins.resolution_s, 0.1, 0.01, seconds)
        if math.isclose(seconds, round(seconds / step) * step)
    )
    timing: dict[str, object] = {"time_limit": number(seconds)}
    if step != usual.resolution_s:
        timing["time_resolution"] = number(step)
    if margins[:2] != usual[:2]:
        timing["time_multipliers"] = {
            "ac_to_time_limit": number(margins.ac_to_time_limit),
            "time_limit_to_tle": number(margins.time_limit_to_tle),
        }
    return timing
