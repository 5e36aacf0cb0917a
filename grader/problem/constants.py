"""A problem's `constants`, which stand in its texts and programs as {{name}}."""

import re
from collections.abc import Mapping

from grader.model.patterns import lazy_pattern
from grader.storage.yamlfile import Node

SEQUENCE = lazy_pattern(r"\{\{([a-zA-Z_]\w*(?:\.\w+)?)\}\}", re.ASCII)


def read_constants(node: Node) -> dict[str, str]:
    constants: dict[str, str] = {}
    for name, given in node.entries().items():
        variants = (
            {"value": given["value"], **given.entries()} if given.is_map else {"value": given}
        )
        constants |= {f"{name}.{variant}": value.text() for variant, value in variants.items()}
        constants[name] = constants[f"{name}.value"]
    return constants


def with_constants(text: str, constants: Mapping[str, str]) -> str:
    """Fill the constants into a text. A {{name}} that names no constant stays as it is."""
    return SEQUENCE.sub(lambda found: constants.get(found[1], found[0]), text)
