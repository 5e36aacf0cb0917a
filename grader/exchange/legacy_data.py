"""Writing data/ in the legacy format."""

from collections.abc import Sequence
from pathlib import Path

from grader.exchange.bundle import Bundle, Content
from grader.exchange.icpc_data import (
    INTERACTION,
    PICTURES,
    REMARKS,
    companions,
    is_scoring,
    lone_interactions,
)
from grader.exchange.legacy_validator import LegacyValidation
from grader.exchange.nesting import LegacyTree
from grader.exchange.parts import LEGACY_FORMAT, cannot_hold, number, pair_of, under, yaml_bytes
from grader.judging.snapshot import ProblemSnapshot
from grader.model.messages import msg
from grader.model.results import UNBOUNDED
from grader.problem.cases import LEGACY_GROUP_FILE, TestCase, TestFiles
from grader.problem.groups import Branch
from grader.storage.yamlfile import read_yaml

_DECIMALS = 6  # Kattis's grader prints so many.


def legacy_data(
    snapshot: ProblemSnapshot,
    tree: LegacyTree,
    old_names: dict[str, str],
    input_validator: str,
    validation: LegacyValidation,
) -> Bundle:
    """Lay the tree out. Where input validators differ, `input_validator`'s arguments are used."""
    data, files = snapshot.data, lone_interactions(snapshot.data)
    for name, case in tree.tests.items():
        files |= pair_of(case, f"{name}.in", f"{name}.ans")
        files |= companions(data, old_names[case.name], name, (INTERACTION, *PICTURES))
        files |= _remarks(data, old_names[case.name], name)
    for branch in tree.root.walk():
        settings = _scoring(branch) if is_scoring(snapshot) else {}
        if isinstance(first := branch.children[0], str):
            case = tree.tests[first]
            flags = {
                "input_validator_flags": joined_flags(input_args(case, input_validator)),
                "output_validator_flags": joined_flags(validation.group_flags.get(first, ())),
            }
            settings |= {key: value for key, value in flags.items() if value}
        if validation.scores:
            settings.pop("accept_score", None)
        if settings:
            files[f"{branch.name}/{LEGACY_GROUP_FILE}".lstrip("/")] = yaml_bytes(settings)
    return under("data", Bundle(files=files))


def input_args(case: TestCase, validator: str) -> tuple[str, ...]:
    given = case.input_validator_args
    return ((given[Path(validator).stem] or given[validator]) if given.is_map else given).texts()


def joined_flags(words: Sequence[str]) -> str:
    for word in (word for word in words if word.split() != [word]):
        what = msg("the argument '{word}', since spaces separate its flags", word=word)
        raise cannot_hold(LEGACY_FORMAT, what)
    return " ".join(words)


def _scoring(branch: Branch) -> dict[str, object]:
    """Return a folder's scoring settings, all of them: any that is left out would be inherited."""
    settings: dict[str, object] = {
        "on_reject": "break" if branch.stops else "continue",
        "grader_flags": " ".join(branch.flags),
    }
    if isinstance(branch.children[0], str):
        settings["accept_score"] = number(branch.accept_score)
    if branch.max_score != UNBOUNDED:  # DOMjudge refuses a range that ends in inf.
        settings["range"] = f"0 {number(round(branch.max_score, _DECIMALS))}"
    return settings


def _remarks(data: TestFiles, old: str, new: str) -> dict[str, Content]:
    if f"{old}.yaml" not in data.files:
        return {}
    own = read_yaml(Path(data.files[f"{old}.yaml"]))
    return {
        new + end: f"{own[key].text().strip()}\n".encode()
        for end, key in REMARKS.items()
        if own[key]
    }
