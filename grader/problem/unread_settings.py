"""Settings that would change grades, written where they are not read. Each is an error."""

import contextlib
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from grader.model.errors import InputError, closest, suggestion
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.patterns import lazy_pattern
from grader.storage.limits import LIMIT_KEYS
from grader.storage.yamlfile import Node, read_yaml

_YAML_NAME = lazy_pattern(r"\.ya?ml(\.txt)?$|(^|/)(test_?group|testdata)(\.txt)?$", re.IGNORECASE)
_MIN_SIMILARITY = 0.85
_FLAGS = (
    *("case_sensitive", "space_change_sensitive", "tolerance", "tolerancia", "float_tolerance"),
    *("float_absolute_tolerance", "float_relative_tolerance"),
)
_ARGUMENTS = ("output_validator_args", "output_validator_flags", "validator_flags", "validator")
_OF_GROUPS = (
    *("args", "max_score", "score", "points", "score_aggregation", "require_pass"),
    *("on_reject", "grader_flags", "accept_score", "reject_score"),
)
_WHERE_IT_GOES: dict[str, Message] = {
    **dict.fromkeys(
        (*_FLAGS, *_ARGUMENTS),
        msg(
            "The comparison is set by a line such as 'output_validator_args: [float_tolerance, "
            "1e-6]', in data/secret/test_group.yaml (in a legacy package, by 'validator_flags' in "
            "problem.yaml)."
        ),
    ),
    **dict.fromkeys(
        _OF_GROUPS,
        msg(
            "A group's settings go in its folder under data/secret, in test_group.yaml (in a "
            "legacy package, in testdata.yaml), under that format's own keys."
        ),
    ),
    **dict.fromkeys(
        (*LIMIT_KEYS, "time", "memory_limit", "time_multiplier"),
        msg("Limits go under 'limits:' in problem.yaml, as time_limit and memory."),
    ),
    **dict.fromkeys(
        ("limits", "type", "validation", "languages", "constants"), msg("It goes in problem.yaml.")
    ),
    "allowances": msg("It goes in grader.yaml."),
}
# Other tools' YAML files, which may lie in a problem's folder, use these for their own ends.
_COMMON_WORDS = ("type", "args", "score", "points", "time", "output", "code", "languages")


def unknown_keys(node: Node, known: Collection[str]) -> list[Message]:
    """Return a warning for each unknown key, but refuse one that was meant to change grades."""
    for key, value in node.entries().items():
        if key in known or not value:
            continue
        if meant := closest(key, _WHERE_IT_GOES, _MIN_SIMILARITY):
            hint = suggestion(key, known) if meant[0] in known else NO_MESSAGE
            raise value.error(
                msg(
                    "unknown key '{key}'.{hint} Without it the grades would be wrong. {where}",
                    key=key,
                    hint=hint,
                    where=_WHERE_IT_GOES[meant[0]],
                )
            )
    return node.unknown_keys(known)


def refuse_unread_settings(paths: Iterable[str], *, in_package: bool = True) -> None:
    """Refuse any of these files, none of which is read, that is YAML with grading settings."""
    for path in filter(_YAML_NAME.search, paths):
        entries: dict[str, Node] = {}
        with contextlib.suppress(InputError):
            entries = read_yaml(Path(path)).entries()
        for key, value in entries.items():
            if value and key in _WHERE_IT_GOES and key not in _COMMON_WORDS:
                where = _WHERE_IT_GOES[key]
                if not in_package:
                    where = msg(
                        "A folder of tests has no settings but those of a grader.yaml at its top. "
                        "For others, move this file out, run 'grader import' on the folder, and "
                        "put them in the package."
                    )
                raise value.error(
                    msg(
                        "'{key}' would change grades, but a file of this name is not read here. "
                        "{where}",
                        key=key,
                        where=where,
                    )
                )
