"""What generation made, and from what: data/.generated.json. It holds no dates and no paths, so
it too is the same everywhere."""

from pathlib import Path

import msgspec
from msgspec import Struct

from grader.storage.files import digest
from grader.testdata.manifest import read_manifest
from grader.testdata.plan import PlannedCase, is_data_name
from grader.testdata.programs import Tools
from grader.testdata.workshop import validator_args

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


def read_ledger(folder: Path) -> Ledger:
    """Where it is lost, tests.sha256 still tells which files are ours, and all are made again."""
    try:
        ledger = msgspec.json.decode((folder / "data" / LEDGER).read_bytes(), type=Ledger)
    except (OSError, ValueError, msgspec.DecodeError):
        ledger = None
    if ledger is None or ledger.format != FORMAT:
        ledger = Ledger(files=read_manifest(folder) or {})
    # It says what may be deleted, and it may have come with a downloaded package.
    return ledger if all(map(is_data_name, ledger.files)) else Ledger()


def encode_ledger(ledger: Ledger) -> bytes:
    return msgspec.json.format(msgspec.json.encode(ledger, order="sorted")) + b"\n"


def recipe_for(case: PlannedCase, tools: Tools) -> Recipe:
    maker = tools.generators[case.generator].key if case.generator else "by hand"
    return Recipe(
        input=digest(maker, case.text or "", *case.generator_args),
        validation=digest(
            *(
                digest(v.key, *validator_args(case.validator_args, v, case.solution_args))
                for v in tools.validators
            )
        ),
        answer=digest(tools.reference.key if tools.reference else "empty", *case.solution_args),
    )
