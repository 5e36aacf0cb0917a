"""Telling an exercise's folder from others, and refusing one that was meant to be an exercise."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.exercises.keys import meant_key
from grader.problem.exercises.statement import IMAGE_ENDINGS, STATEMENT_ENDINGS
from grader.problem.extras import EXTRAS
from grader.storage.yamlfile import Node

_MISNAMED = re.compile(r"grader(\.ya?ml)*\.(ya?ml|txt)", re.IGNORECASE)
# task.yaml and init.yml are those of CMS and DMOJ.
_OTHER_YAML = re.compile(r"(?!grader\.yaml|problem|task\.yaml|init\.yml).*\.ya?ml", re.IGNORECASE)
_MARKS = ("statement", "solution", "examples", "tests", "exercises")


def is_an_exercise(root: Node) -> bool:
    """Tell whether a grader.yaml has a key that only an exercise has, even if it is misspelt."""
    if not root.entries():
        return False
    import difflib

    return any(
        key in ("title", "function", "unit_tests")
        or meant_key(key, (*_MARKS, "input"))
        or difflib.get_close_matches(key[:20], _MARKS, cutoff=0.8)
        for key in root.entries()
    )


def sources_in(folder: Path, languages: Iterable[Language]) -> list[str]:
    endings = tuple(ending for each in languages for ending in each.extensions)
    return sorted(p.name for p in folder.glob("[!.]*") if p.name.lower().endswith(endings))


def refuse_unfinished(folder: Path, languages: Iterable[Language]) -> None:
    """Refuse a folder that is no exercise only because its grader.yaml is misnamed or missing."""
    names = sorted(path.name for path in folder.glob("[!.]*") if path.name != "__pycache__")
    if not os.path.lexists(folder / EXTRAS):
        for name in filter(_MISNAMED.fullmatch, names):
            raise InputError(
                msg("{path} must be renamed to {name}.", path=folder / name, name=EXTRAS)
            )
    sources = sources_in(folder, languages)
    others = [n for n in names if n not in sources and not n.lower().endswith(IMAGE_ENDINGS)]
    statements = [name for name in others if name.lower().endswith(STATEMENT_ENDINGS)]
    rest = [name for name in others if name not in statements]
    if sources and statements and rest in ([], [EXTRAS]):
        raise InputError(
            msg(
                "{path} has a statement and a solution, but no tests. Write them in its "
                "grader.yaml, as in 'tests: [input: 1 2, input: 5 6]'.",
                path=folder,
            )
        )
    if len(rest) == 1 and _OTHER_YAML.fullmatch(rest[0]):
        cause = msg(
            "{path} has no grader.yaml. Rename {name} to that, or give its path if it is a list.",
            path=folder,
            name=rest[0],
        )
        raise InputError(cause)
