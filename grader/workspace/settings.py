"""config.yaml: the workspace's, over the shipped one."""

import re
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.model.language import Language, WarmUp
from grader.model.limits import MAX_MIB, Limits
from grader.model.messages import msg
from grader.sandbox.command import MAX_JOBS, Tier
from grader.storage.limits import LIMIT_KEYS, read_limits
from grader.storage.yamlfile import Node, read_yaml

FORMAT = 1
_MIN_CACHE_MIB = 256  # Room for a precompiled header, which would else be made over and over.
KEYS = ("format", "isolation", "jobs", "cache_size", "limits", "languages", "exercises")
_LANGUAGE_KEYS = tuple(key for key in Language.__struct_fields__ if key != "key")
_PATTERNS = ("out_of_memory", "exception", "exception_line", "end_of_input", "when")
_TEXTS = ("name", "source", "flush", "install", "example", "save_as")
_FORMER_DEFAULTS = Path(__file__).with_name("former_defaults.yaml")


class Settings(Struct, frozen=True, kw_only=True):
    """The values of config.yaml."""

    isolation: Tier | None  # None stands for `auto`, here and in `jobs`.
    jobs: int | None
    cache_size: int  # MiB
    limits: Limits
    languages: dict[str, Language]
    exercises: Node  # The defaults for exercises, which are checked when one is read.


def read_settings(root: Node, shipped: Settings | None) -> Settings:
    root.require_format(FORMAT)
    root.refuse_unknown_keys(KEYS)
    root["limits"].refuse_unknown_keys(LIMIT_KEYS)
    known = shipped.languages if shipped else {}
    given = root["languages"].entries()
    former = read_yaml(_FORMER_DEFAULTS).entries() if shipped and given else {}
    own = {
        key: _read_language(key, node, known.get(key), former.get(key))
        for key, node in given.items()
    }
    for node in given.values() if shipped else ():  # A test checks the shipped ones.
        _check_patterns(node)
        _check_patterns(node["warm_up"])
    tier = root["isolation"].choice(["auto", *Tier], default="auto")
    automatic_jobs = not root["jobs"] or root["jobs"].text() == "auto"
    return Settings(
        isolation=None if tier == "auto" else Tier(tier),
        jobs=None if automatic_jobs else root["jobs"].integer(1, MAX_JOBS),
        cache_size=(
            shipped.cache_size
            if shipped and not root["cache_size"]
            else root["cache_size"].integer(_MIN_CACHE_MIB, MAX_MIB)
        ),
        limits=read_limits(root["limits"], shipped.limits if shipped else None),
        exercises=root["exercises"],
        # The workspace's come first, and so have the first claim on an extension.
        languages=own | {key: language for key, language in known.items() if key not in own},
    )


def _read_language(key: str, node: Node, shipped: Language | None, former: Node | None) -> Language:
    """Read one entry over the shipped one. `former` has the values that were once shipped."""
    node.refuse_unknown_keys(_LANGUAGE_KEYS)
    fields: dict[str, Any] = {"key": key, "name": key}
    if shipped:
        fields |= {name: getattr(shipped, name) for name in _LANGUAGE_KEYS}
    if "compile" in node.entries():  # Whoever sets the flags does not want ours tried after them.
        fields.pop("compile_fallback", None)
    fields |= {name: _read_field(name, value) for name, value in node.entries().items()}
    for name, values in former.entries().items() if former else ():
        if node[name].plain() in [value.plain() for value in values.items()]:
            fields[name] = getattr(shipped, name)
    for required in ("source", "run"):
        if not fields.get(required):
            raise node.error(msg("'{key}' is missing. Give it a value.", key=required))
    if Path(fields["source"]).name != fields["source"]:
        raise node["source"].error(
            msg("'{key}' must be a file's name, with no folder.", key="source")
        )
    return Language(**fields)


def _check_patterns(entry: Node) -> None:
    for name in filter(entry.entries().__contains__, _PATTERNS):
        try:
            re.compile(entry[name].text(), re.MULTILINE)
        except re.error as error:
            cause = msg("'{key}' is not a regular expression: {detail}.", key=name, detail=error)
            raise entry[name].error(cause) from None


def _read_warm_up(node: Node) -> WarmUp:
    node.refuse_unknown_keys(WarmUp.__struct_fields__)
    fields: dict[str, Any] = {name: node[name].text() for name in ("source", "keep")}
    for name in (name for name in node.entries() if name not in fields):
        fields[name] = _read_field(name, node[name])
    return WarmUp(**fields)


def _read_field(name: str, node: Node) -> object:
    if name in _TEXTS or name in _PATTERNS:
        return node.text()
    if name == "warm_up":
        return _read_warm_up(node) if node else None
    if name in ("multi_file", "starts_processes"):
        return node.boolean()
    if name == "runtime_memory":
        return node.integer(0, MAX_MIB)
    if name == "environment":
        return tuple((variable, value.text()) for variable, value in node.entries().items())
    if name == "extensions":
        return tuple("." + extension.lower().lstrip(".") for extension in node.texts())
    return node.texts()
