"""The tasks that a contest.yaml lists."""

import os
from pathlib import Path

from msgspec import Struct

from grader.exchange.cms.task import TASK
from grader.exchange.importing.draft import within
from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.storage.text import path_text
from grader.storage.yamlfile import Node, read_yaml

CONTEST = "contest.yaml"


class CmsContest(Struct, frozen=True):
    tasks: list[Path]
    faults: list[Message]  # Why each of its other tasks cannot be imported.
    notes: list[Message]


def contest_tasks(folder: Path) -> CmsContest | None:
    """Read a CMS contest, if the folder is one. ICPC's contests have a file of the same name."""
    if not (listed := _listed(folder)):
        return None
    note = msg("Only the tasks were taken from contest.yaml: not its users, languages or rules.")
    contest = CmsContest([], [], [note])
    for name, node in {node.text(): node for node in listed}.items():
        if os.path.exists((path := within(folder, name)) / TASK) and path.resolve() != folder:
            contest.tasks.append(path)
        elif os.path.exists(within(folder, f"{name}.yaml")):
            cause = msg("move {name}.yaml to {name}/task.yaml, and import again.", name=name)
            contest.faults.append(node.at(cause))
        else:
            cause = msg("{path} does not exist. Check its name.", path=f"{name}/{TASK}")
            contest.faults.append(node.at(cause))
    others = sorted({path.parent for path in folder.glob(f"*/{TASK}")} - set(contest.tasks))
    if names := ", ".join(path_text(path.name) for path in others):
        note = msg("contest.yaml does not list these, so they were left out: {names}.", names=names)
        contest.notes.append(note)
    return contest


def _listed(folder: Path) -> list[Node]:
    if not (folder / CONTEST).is_file() or (folder / TASK).exists():
        return []
    has_tasks = any(folder.glob(f"*/{TASK}"))
    if not has_tasks and any(folder.glob("*/problem.yaml")):
        return []
    try:
        root = read_yaml(within(folder, CONTEST))
        return (root["tasks"] or root["problemi"]).items()
    except InputError:
        if has_tasks:
            raise
        return []
