"""grader.yaml: what the standard format lacks."""

import re
from pathlib import Path

from grader.model.errors import InputError
from grader.model.patterns import lazy_pattern
from grader.problem.package import inside, optional_yaml
from grader.storage.text import read_text
from grader.storage.yamlfile import MAX_BYTES, Node, parse_yaml

EXTRAS = "grader.yaml"
GRADER_YAML_FORMAT = 1
_HINTS = lazy_pattern(r"^hints *:.*(?:\n(?:[ \t#].*)?$)*", re.MULTILINE)


def extras_for_judging(folder: Path) -> Node:
    """Read grader.yaml, without its hints if they break it: a stray colon must stop no grading."""
    path = folder / EXTRAS
    try:
        return optional_yaml(folder, path)
    except InputError:
        text = read_text(inside(folder, path), MAX_BYTES)
        # The lines stay, so that a fault elsewhere keeps its number.
        return parse_yaml(_HINTS.sub(lambda block: "\n" * block[0].count("\n"), text), path)
