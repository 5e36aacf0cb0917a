"""Libraries that only some uses need."""

import importlib.util
import shlex
import sys
from collections.abc import Mapping


def command_to_install(requirements: Mapping[str, str]) -> str | None:
    """None where they are all there. `requirements` is by the name of a module that each gives."""
    if all(map(importlib.util.find_spec, requirements)):
        return None
    return shlex.join([sys.executable, "-m", "pip", "install", *requirements.values()])
