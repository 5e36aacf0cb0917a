"""problem.yaml and grader.yaml."""

import os
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from grader.model.errors import InputError, suggestion
from grader.model.limits import MAX_MIB, MAX_SECONDS, Allowance, Limits
from grader.model.messages import Message, msg
from grader.problem.constants import read_constants
from grader.storage.limits import LIMIT_KEYS, read_limits
from grader.storage.text import path_text
from grader.storage.yamlfile import Node, absent, read_yaml

GRADER_YAML_FORMAT = 1
_CURRENT_VERSIONS = ("2025-09", "2023-07-draft")
_LEGACY_VERSIONS = ("legacy", "legacy-icpc")
PROBLEM_KEYS = (
    *("problem_format_version", "type", "name", "uuid", "version", "credits", "source", "license"),
    *("rights_owner", "embargo_until", "limits", "keywords", "languages", "allow_file_writing"),
    "constants",
)
_TYPES = ("pass-fail", "scoring", "interactive")
_LEGACY_KEYS = ("author", "source_url", "validation", "validator_flags")
_UNUSED_LIMITS = ("time_multipliers", "time_resolution", "validation_passes")
# Judging as if these were not there would give wrong verdicts.
_UNSUPPORTED_FILES = (
    *("output_validators", "static_validator", "include", "graders"),
    *(".timelimit", "domjudge-problem.ini"),
)


class Problem(Struct, frozen=True, kw_only=True):
    """`languages` is empty where all are allowed. `constants` has `name` and `name.variant`.
    `output_validator` is None where the default comparison applies."""

    name: str
    folder: Path
    titles: dict[str, str]
    scoring: bool
    interactive: bool
    output_validator: Path | None
    constants: dict[str, str]
    limits: Limits
    states_time_limit: bool
    languages: tuple[str, ...]
    allowances: dict[str, Allowance]
    validator_flags: Node
    warnings: tuple[Message, ...]


def unsupported(what: object) -> Message:
    return msg("this version of grader cannot judge a problem with {what}.", what=what)


def read_problem(folder: Path, defaults: Limits, languages: Collection[str]) -> Problem:
    folder = folder.resolve()
    if not os.path.lexists(folder / "problem.yaml"):
        for other in folder.glob("[pP]roblem*.[yY]*"):
            raise InputError(msg("{path} must be renamed to problem.yaml.", path=other))
        raise InputError(msg("{path} is not a problem: it has no problem.yaml.", path=folder))
    root = read_yaml(inside(folder, folder / "problem.yaml"))
    for key in filter(root.entries().__contains__, LIMIT_KEYS):  # Ignoring it would change grades.
        raise root[key].error(msg("'{key}' belongs under 'limits:', indented.", key=key))
    current = is_current(root)
    warnings = root.unknown_keys(PROBLEM_KEYS if current else PROBLEM_KEYS + _LEGACY_KEYS)
    if current:
        root["limits"].refuse_unknown_keys(LIMIT_KEYS + _UNUSED_LIMITS)
    else:
        warnings += root["limits"].unknown_keys(LIMIT_KEYS + _UNUSED_LIMITS)
    scoring = _is_scoring(root["type"], current)
    _refuse_what_we_lack(folder, root)
    interactive = "interactive" in root["type"].one_or_more_texts()
    validator = _output_validator(folder)
    if interactive and not validator:
        raise root["type"].error(
            msg("an interactive problem needs its interactor in output_validator/. Write it there.")
        )
    extras = optional_yaml(folder, folder / "grader.yaml")
    extras.require_format(GRADER_YAML_FORMAT)
    allowed = root["languages"].one_or_more_texts()
    return Problem(
        name=path_text(folder.name),
        folder=folder,
        titles=_titles(root["name"]),
        scoring=scoring,
        interactive=interactive,
        output_validator=validator,
        constants=read_constants(root["constants"]),
        limits=read_limits(root["limits"], defaults),
        states_time_limit=bool(root["limits"]["time_limit"]),
        languages=() if allowed == ("all",) else allowed,
        allowances={
            language: _read_allowance(node)
            for language, node in extras["allowances"].entries().items()
        },
        validator_flags=absent(root.path) if current else root["validator_flags"],
        warnings=(*warnings, *_doubts_about(extras, languages)),
    )


def is_current(root: Node) -> bool:
    version = root["problem_format_version"]
    return bool(version) and (
        version.choice(_CURRENT_VERSIONS + _LEGACY_VERSIONS) in _CURRENT_VERSIONS
    )


def inside(folder: Path, path: Path) -> Path:
    """A downloaded package must not hand the instructor's other files to a program."""
    if not Path(os.path.realpath(path)).is_relative_to(folder):
        raise InputError(
            msg("{path} leads outside the problem's folder. Copy the file into it.", path=path)
        )
    return path


def optional_yaml(folder: Path, path: Path) -> Node:
    return read_yaml(inside(folder, path)) if os.path.lexists(path) else absent(path)


def _is_scoring(node: Node, current: bool) -> bool:
    kinds = node.one_or_more_texts()
    for kind in kinds:
        if kind in ("multi-pass", "submit-answer"):
            raise node.error(unsupported(f"type: {kind}"))
        if kind == "scoring" and not current:
            raise node.error(
                msg("a scoring problem needs the line: problem_format_version: 2025-09")
            )
        if kind not in _TYPES:
            hint = suggestion(kind, _TYPES)
            raise node.error(msg("unknown type '{type}'.{hint}", type=kind, hint=hint))
    if {"pass-fail", "scoring"} <= set(kinds):
        raise node.error(msg("'type' cannot be both pass-fail and scoring. Keep one."))
    return "scoring" in kinds


def _output_validator(folder: Path) -> Path | None:
    """One that is misplaced is an error: the default comparison would give wrong verdicts."""
    for stray in folder.glob("output_validator.*"):
        raise InputError(
            msg("{path} is not used there. Move it into the folder output_validator/.", path=stray)
        )
    path = inside(folder, folder / "output_validator")
    return path if path.is_file() or any(path.glob("[!.]*")) else None


def _refuse_what_we_lack(folder: Path, root: Node) -> None:
    if root["validation"] and root["validation"].text() != "default":
        raise root["validation"].error(unsupported(f"validation: {root['validation'].text()}"))
    for name in _UNSUPPORTED_FILES:
        path = folder / name
        if path.is_file() or any(path.glob("[!.]*")):
            raise InputError(msg("{path}: {cause}", path=path, cause=unsupported(name)))


def _titles(node: Node) -> dict[str, str]:
    if node.is_map:
        return {language: title.text() for language, title in node.entries().items() if title}
    return {"en": node.text()} if node else {}


def _read_allowance(node: Node) -> Allowance:
    node.refuse_unknown_keys(Allowance.__struct_fields__)
    factor, seconds, memory = node["time_factor"], node["extra_time_s"], node["extra_memory_mib"]
    return Allowance(
        time_factor=factor.number(1, 1000) if factor else 1.0,
        extra_time_s=seconds.number(0, MAX_SECONDS) if seconds else 0.0,
        extra_memory_mib=memory.integer(0, MAX_MIB) if memory else 0,
    )


def _doubts_about(extras: Node, languages: Collection[str]) -> list[Message]:
    return extras.unknown_keys(("format", "allowances")) + extras["allowances"].unknown_keys(
        languages
    )
