"""What generation made, and from what: data/.generated.json. It holds no dates and no paths, so
it too is the same everywhere."""

from pathlib import Path

import msgspec
from msgspec import Struct

from grader.storage.files import digest
from grader.testdata.plan import PlannedCase, is_data_name
from grader.testdata.programs import Tool, Tools

FORMAT = 1
LEDGER = ".generated.json"


class Recipe(Struct, frozen=True):
    """Keys for the three steps that make a test."""

    input: str
    validation: str
    answer: str


class Ledger(Struct, frozen=True, kw_only=True):
    """`files` maps a name under data/ to its SHA-256."""

    format: int = FORMAT
    recipes: dict[str, Recipe] = {}
    files: dict[str, str] = {}


def read_ledger(data: Path) -> Ledger:
    """Without a sound one, everything is made again and nothing is deleted."""
    try:
        ledger = msgspec.json.decode((data / LEDGER).read_bytes(), type=Ledger)
    except (OSError, msgspec.DecodeError):
        return Ledger()
    # It says what may be deleted, and it may have come with a downloaded package.
    names_are_ours = all(map(is_data_name, ledger.files))
    return ledger if ledger.format == FORMAT and names_are_ours else Ledger()


def encode_ledger(ledger: Ledger) -> bytes:
    return msgspec.json.format(msgspec.json.encode(ledger, order="sorted")) + b"\n"


def validator_args(case: PlannedCase, validator: Tool) -> tuple[str, ...]:
    node, path = case.validator_args, validator.source.path
    own = (node[path.stem] or node[path.name]) if node.is_map else node
    return (*own.texts(), *case.solution_args)


def recipe_for(case: PlannedCase, tools: Tools) -> Recipe:
    maker = tools.generators[case.generator].key if case.generator else "by hand"
    return Recipe(
        input=digest(maker, case.text or "", *case.generator_args),
        validation=digest(*(digest(v.key, *validator_args(case, v)) for v in tools.validators)),
        answer=digest(tools.reference.key, *case.solution_args),
    )
