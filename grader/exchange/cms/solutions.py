"""The folder sol/: the official solutions, and the files that are compiled with a submission."""

from grader.exchange.cms.task import CmsTask
from grader.exchange.importing.draft import Draft, ImportSource
from grader.exchange.importing.programs import source_bytes
from grader.model.errors import file_error
from grader.model.messages import msg
from grader.storage.text import path_text

SOLUTIONS = ("sol/solution", "sol/soluzione")
# From the extension of a grader to its folder in include/, and the ending of its headers.
_LANGUAGES = {
    ".c": ("c", ".h"),
    ".cpp": ("cpp", ".h"),
    ".pas": ("pascal", "lib.pas"),
    ".py": ("python", ""),
    ".java": ("java", ""),
    ".rs": ("rust", ""),
    ".go": ("go", ""),
    ".cs": ("csharp", ""),
    ".hs": ("haskell", ""),
    ".php": ("php", ""),
}


def linked_files(task: CmsTask) -> dict[str, dict[str, bytes]]:
    """Read the graders or the stubs, each with its headers, by language."""
    found = {}
    for path in () if task.output_only else task.files_in(f"sol/{task.linked_name}.*"):
        if path.stem == task.linked_name and path.suffix in _LANGUAGES:
            language, ending = _LANGUAGES[path.suffix]
            headers = task.files_in(f"sol/[!.]*{ending}") if ending else []
            found[language] = {each.name: source_bytes(each) for each in (path, *headers)}
    return found


def add_solutions(origin: ImportSource, task: CmsTask, draft: Draft) -> list[str]:
    """Add the solutions and the graders. Return the languages that have a grader, if any has."""
    linked = linked_files(task)
    for language, files in linked.items():
        draft.files |= {f"include/{language}/{name}": data for name, data in files.items()}
    usable = [language for language in linked if language in origin.context.languages]
    if linked and not usable:
        cause = msg("it has no grader in a language of config.yaml. Add one.")
        raise file_error(task.folder / "sol", cause)
    left_out = []
    for path in task.files_in("sol/[!.]*.*"):
        if path.suffix not in _LANGUAGES or any(path.name in files for files in linked.values()):
            continue
        can_run = _LANGUAGES[path.suffix][0] in (usable or origin.context.languages)
        if can_run and f"sol/{path.stem}" in SOLUTIONS:
            draft.files[f"submissions/accepted/{path.name}"] = path
        else:
            left_out.append(path_text(path.name))
    if left_out:
        note = msg(
            "Of sol/, only the official solutions that can be run were taken. Left out: {names}.",
            names=", ".join(left_out),
        )
        draft.lost.append(note)
    return usable
