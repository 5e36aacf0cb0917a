"""`grader list`."""

from pathlib import Path

from grader.cli.terminal import TerminalProgress, shortened, show, table
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.problem.package import Problem, title_of
from grader.problem.reading import read_problem
from grader.workspace.folders import known_problems, open_workspace

_NAME_ROOM = 24


def show_problems() -> int:
    progress = TerminalProgress()
    workspace = open_workspace(Path(), progress)
    settings = workspace.settings
    header = (msg("problem"), msg("title"), msg("time"), msg("memory"), msg("scoring"), msg("from"))
    rows = [[str(name) for name in header]]
    for name, folder in known_problems(workspace).items():
        own = workspace.folder is not None and folder.parent.parent == workspace.folder
        origin = str(msg("workspace") if own else msg("shipped"))
        try:
            facts = _facts(read_problem(folder, settings.limits, settings.languages))
        except InputError as error:
            progress.warn(error.message)
            facts = ["?", "", "", ""]
        rows.append([shortened(name, _NAME_ROOM), *facts, origin])
    show(table(rows, right=[2, 3], flexible=1))
    return 0


def _facts(problem: Problem) -> list[str]:
    return [
        title_of(problem),
        str(msg("{seconds} s", seconds=problem.limits.time_limit)),
        f"{problem.limits.memory} MiB",
        str(msg("points") if problem.scoring else msg("pass-fail")),
    ]
