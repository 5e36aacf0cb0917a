"""Makes a class's download, and reads it without judging."""

import io
import zipfile
from pathlib import Path

from grader.classroom.intake.reading import read_intake
from grader.judging.task_types.batch import Batch
from grader.model.progress import Progress
from grader.problem.package import PLAIN, Problem
from grader.storage.yamlfile import absent, read_yaml
from grader.workspace.folders import open_workspace
from support import TESTS, write

C = "#include <stdio.h>\nint main() { return 0; }\n"
TITLES = {"estojo": "Estojo de lápis", "penalidade": "A Penalidade Máxima"}
SETTINGS = open_workspace(TESTS, Progress()).settings
MAPPING = Path("out/mapping.yaml")


def zipped(files, dates=None):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in as_map(files).items():
            date = (dates or {}).get(name, (2030, 3, 1, 12, 0, 0))
            archive.writestr(zipfile.ZipInfo(name, date), content)
    return stream.getvalue()


def as_map(files):
    return files if isinstance(files, dict) else dict.fromkeys(files, C)


def read(
    files=(),
    names=TITLES,
    *,
    path="turma",
    mapping=None,
    roster=None,
    gradebook=None,
    progress=None,
    **settings,
):
    for name, content in as_map(files).items():
        write(f"turma/{name}", content)
    if mapping:
        write(MAPPING, mapping)
    problems = [
        Problem(name=name, folder=Path("problems", name), format=PLAIN, yaml=absent(Path("p")), limits=SETTINGS.limits, unstated=frozenset(), titles={"pt": TITLES.get(name, name)}, **{"task": Batch.traits} | settings)
        for name in names
    ]  # fmt: skip
    return read_intake(
        Path(path),
        Path("cache").absolute(),
        problems=problems,
        languages=SETTINGS.languages,
        mapping=read_yaml(MAPPING) if MAPPING.exists() else absent(MAPPING),
        roster=roster and write("roster.csv", roster),
        gradebook=gradebook and write("gradebook.csv", gradebook),
        exclude=Path("turma/notas"),
        progress=progress or Progress(),
    )


def work(intake):
    names = {each.key: each.name for each in intake.students}
    return sorted(((names[each.student], each.problem) for each in intake.sources), key=str)


def unsettled(intake):
    return {each.path: each.student for each in intake.skipped if each.unsettled}


def everyone(intake):
    return sorted((each.name, each.id) for each in intake.students)
