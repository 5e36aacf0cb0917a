"""Edits to generated tests, which generating undid. Each is kept in the problem's folder, and the
pages tell of it until it is dismissed."""

import shutil
from pathlib import Path

from grader.model.messages import Message
from grader.model.progress import Progress
from grader.storage.files import replacing
from grader.testdata.generated import made_again

_KEPT = ".edited"


class EditKeeper(Progress):
    """Passes warnings on. One about an undone edit is replaced by keeping that edit."""

    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder.resolve(), progress

    def warn(self, warning: Message) -> None:
        path, copy = (Path(str(warning.arguments.get(key, ""))) for key in ("path", "copy"))
        if warning == made_again(path, copy):
            with replacing(self._folder / _KEPT / path.relative_to(self._folder)) as partial:
                shutil.copyfile(copy, partial)
        else:
            self._progress.warn(warning)


def undone_edits(folder: Path) -> dict[str, Path]:
    """List the kept edits, by the name of the file that each was made in."""
    kept = folder.resolve() / _KEPT
    files = (path for path in sorted(kept.rglob("[!.]*")) if path.is_file())
    return {str(path.relative_to(kept)): path for path in files if path.resolve() == path}


def dismiss_edits(folder: Path) -> None:
    shutil.rmtree(folder / _KEPT, ignore_errors=True)
