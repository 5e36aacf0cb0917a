"""The `limits` map, which config.yaml and problem.yaml write in the same way."""

from grader.model.limits import KIB, MAX_MIB, MAX_SECONDS, MIN_SECONDS, Limits
from grader.storage.yamlfile import Node

LIMIT_KEYS = Limits.__struct_fields__
_IN_SECONDS = ("time_limit", "compilation_time", "validation_time")
_MAX_CODE_KIB = 64 * KIB


def read_limits(node: Node, defaults: Limits | None) -> Limits:
    def value(key: str) -> float:
        if defaults and not node[key]:
            return getattr(defaults, key)  # type: ignore[no-any-return]
        if key in _IN_SECONDS:
            return node[key].number(MIN_SECONDS, MAX_SECONDS)
        return node[key].integer(1, _MAX_CODE_KIB if key == "code" else MAX_MIB)

    return Limits(**{key: value(key) for key in LIMIT_KEYS})  # type: ignore[arg-type]
