"""generators/plan.yaml: which tests exist, and how each is made."""

import os
import re
from pathlib import Path

import yaml
from msgspec import Struct

from grader.model.errors import suggestion
from grader.model.messages import msg
from grader.problem.listing import VALID_NAME
from grader.problem.package import inside, optional_yaml
from grader.problem.suite import GROUP_FILE, GROUP_KEYS, SAMPLE, SECRET, nearest
from grader.storage.yamlfile import Node, read_yaml

FORMAT = 1
PLAN = "generators/plan.yaml"
_DEFAULT_REFERENCE = "submissions/accepted/reference.py"
_TEST_KEYS = ("name", "input", "generator", "args", "seed")
_MAX_NAME = 200


class PlannedCase(Struct, frozen=True, kw_only=True):
    """Either written by hand, or printed by a generator. `node` is its place in the plan."""

    name: str
    node: Node
    text: str | None
    generator: Path | None
    generator_args: tuple[str, ...]
    validator_args: Node
    solution_args: tuple[str, ...]


class Plan(Struct, frozen=True, kw_only=True):
    """`group_files` holds the test_group.yaml files, by their names under data/. `settings` holds
    their places in the plan."""

    reference: Path
    cases: tuple[PlannedCase, ...]
    group_files: dict[str, bytes]
    settings: dict[str, Node]


def has_plan(folder: Path) -> bool:
    return os.path.lexists(folder / PLAN)


def is_data_name(name: str) -> bool:
    parts = name.split("/")
    return parts[0] in (SAMPLE, SECRET) and all(map(VALID_NAME.fullmatch, parts))


def read_plan(folder: Path) -> Plan:
    root = read_yaml(inside(folder, folder / PLAN))
    root.require_format(FORMAT)
    root.refuse_unknown_keys(("format", "reference", "groups"))
    groups = root["groups"].entries()

    def settings_of(group: str) -> Node:
        planned = groups[group]["settings"] if group in groups else None
        return planned or optional_yaml(folder, folder / "data" / group / GROUP_FILE)

    cases: dict[str, PlannedCase] = {}
    settings = {}
    for group, node in groups.items():
        parts = group.split("/")
        if not is_data_name(group):
            cause = msg(
                "'{name}' must be sample, secret, or a folder such as secret/1-small.", name=group
            )
            raise node.error(cause)
        node.refuse_unknown_keys(("settings", "tests"))
        if node["settings"]:
            node["settings"].refuse_unknown_keys(GROUP_KEYS)
            settings[f"{group}/{GROUP_FILE}"] = node["settings"]
        layers = [settings_of("/".join(parts[:depth])) for depth in range(len(parts), 0, -1)]
        for test in node["tests"].items():
            case = _read_case(folder, group, test, layers)
            # Compared without case, as some file systems do.
            if cases.setdefault(case.name.lower(), case) is not case:
                raise test.error(msg("'{key}' appears twice. Keep one.", key=case.name))
    if not cases:
        raise root["groups"].error(msg("the plan has no tests. List some under 'groups'."))
    named = root["reference"]
    if not named and not os.path.isfile(folder / _DEFAULT_REFERENCE):
        raise named.error(
            msg(
                "there is no {path}. Write it, or name another solution with 'reference:'.",
                path=_DEFAULT_REFERENCE,
            )
        )
    reference = _program(folder, folder, named.text() if named else _DEFAULT_REFERENCE, named)
    return Plan(
        reference=reference,
        cases=tuple(cases.values()),
        group_files={name: _group_file(node) for name, node in settings.items()},
        settings=settings,
    )


def _read_case(folder: Path, group: str, test: Node, layers: list[Node]) -> PlannedCase:
    test.refuse_unknown_keys(_TEST_KEYS)
    name = test["name"].text()
    if not VALID_NAME.fullmatch(name) or len(name) > _MAX_NAME or name == "test_group":
        cause = msg(
            "'{name}' cannot name a test. Use ASCII letters, digits, '-' and '_'.", name=name
        )
        raise test["name"].error(cause)
    by_hand = test["input"]
    if bool(by_hand) == bool(test["generator"]) or (by_hand and (test["args"] or test["seed"])):
        raise test.error(
            msg("a test needs either 'input', or 'generator' with its 'args' and 'seed'.")
        )
    seed = [f"seed={test['seed'].integer(0, 2**53)}"] if test["seed"] else []
    layers = [optional_yaml(folder, folder / "data" / group / f"{name}.yaml"), *layers]
    generator = test["generator"]
    return PlannedCase(
        name=f"{group}/{name}",
        node=test,
        text=_with_final_newline(by_hand.text()) if by_hand else None,
        generator=(
            _program(folder, folder / "generators", generator.text(), generator)
            if generator
            else None
        ),
        generator_args=(*test["args"].texts(), *seed),
        validator_args=nearest(layers, "input_validator_args"),
        solution_args=nearest(layers, "args").texts(),
    )


def _with_final_newline(text: str) -> str:
    return text if not text or text.endswith("\n") else f"{text}\n"


def _program(folder: Path, base: Path, name: str, node: Node) -> Path:
    path = inside(folder, base / name)
    if not os.path.isfile(path):
        hint = suggestion(path.name, [other.name for other in path.parent.glob("*")])
        raise node.error(msg("there is no file {path}.{hint}", path=path, hint=hint))
    return path


def _group_file(settings: Node) -> bytes:
    """Scalars are text to us, but other tools want a score as a number and a flag as a boolean."""

    def typed(key: str, node: Node) -> object:
        value = node.plain()
        if key == "max_score" and isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value):
            return int(value)
        return node.choice(("true", "false")) == "true" if key == "full_feedback" else value

    values = {key: typed(key, node) for key, node in settings.entries().items() if node}
    return yaml.safe_dump(values, sort_keys=False, width=1_000_000).encode()
