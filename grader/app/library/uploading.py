"""Importing what a teacher uploads, into a hidden folder from which each problem is then moved."""

from functools import partial
from pathlib import Path

from msgspec import Struct

from grader.app.importing import import_with
from grader.app.library.contest_package import ContestPackage, read_contest_package
from grader.app.library.entries import LibraryEntry
from grader.app.serving.advice import for_browser
from grader.app.session import Session
from grader.model.errors import GraderError, InputError, plain_errors
from grader.model.messages import Message, joined, msg
from grader.model.progress import WarningCollector
from grader.problem.pairing import natural
from grader.storage.unpacked import as_folder
from grader.workspace.lists import LIST_ENDINGS, exercises_in, is_marked


class ImportedUpload(Struct, frozen=True, kw_only=True):
    folders: list[Path]  # One for each problem or list.
    lost: list[Message]  # What did not carry over, or changed on the way.
    left_out: list[Message]  # Each problem or question that failed, with the reason.


def import_upload(
    session: Session, file: Path, time_limit: float | None, memory_limit: int | None
) -> ImportedUpload:
    """Import a file that is alone in its folder, beside it. Raises InputError."""
    work, collector = file.parent, WarningCollector()
    target = work / ".imported" / (file.stem.lstrip(".") or "problem")
    # It has one sandbox of its own, so that the queue keeps most of the machine.
    tier = session.pool.tier.value
    new_session = partial(Session, collector, jobs=1, isolation=tier, workspace=session.workspace)

    def shown(message: Message) -> Message:
        for folder in (target.parent, work / ".list", work):
            message = message.replacing(f"{folder}/", "")
        return for_browser(message, session)

    try:
        with plain_errors():
            source = _with_lone_list_in_a_folder(session, file)
            summary = import_with(new_session, source, target, time_limit, memory_limit)
    except GraderError as error:
        raise InputError(shown(error.message)) from None
    lacking = [msg("It lacks: {what}.", what=joined([*summary.lacking], ", "))]
    lost = [*summary.lost, *collector.warnings, *lacking[: bool(summary.lacking)]]
    folders = _problems_in(target) if summary.names else [target]
    return ImportedUpload(
        folders=folders,
        lost=[*map(shown, lost)],
        left_out=[*map(shown, summary.left_out)],
    )


def contest_in(session: Session, file: Path, most_teams: int) -> ContestPackage:
    """Read what an upload says of its contest. Raises InputError."""
    with plain_errors():
        unpacked = as_folder(file, session.cache)
        try:
            return read_contest_package(unpacked.folder, most_teams)
        except InputError as error:
            raise InputError(error.message.replacing(str(unpacked.folder), file.name)) from None


def _with_lone_list_in_a_folder(session: Session, file: Path) -> Path:
    """Return what to import. A list such as lista1.yaml becomes a folder's grader.yaml."""
    unpacked = as_folder(file, session.cache)
    top = unpacked.folder
    files = [top] if top.is_file() else [] if is_marked(top) else sorted(top.glob("[!.]*"))
    lists = [each for each in files if each.suffix.lower() in LIST_ENDINGS and each.is_file()]
    try:
        lists = [each for each in lists if not each.is_symlink() and _is_a_list(each)]
        if len(lists) != 1:
            return file
        entry = LibraryEntry(name=file.stem, path=lists[0], workspace=session.workspace)
        entry.copy_to(folder := file.parent / ".list" / lists[0].stem, as_folder=True)
    except InputError as error:
        raise InputError(error.message.replacing(str(top), file.name)) from None
    return folder


def _is_a_list(file: Path) -> bool:
    """Look before reading, since another judge's YAML may be such as we refuse."""
    with file.open("rb") as stream:
        return b"exercises" in stream.read(2**20).replace(b"\0", b"") and bool(exercises_in(file))


def _problems_in(folder: Path) -> list[Path]:
    """List the problems of a collection, which may hold further collections."""
    inner = sorted(folder.glob("[!.]*"), key=lambda each: natural(each.name))
    is_a_collection = not is_marked(folder) and all(each.is_dir() for each in inner)
    if is_a_collection and any(map(is_marked, folder.rglob("*"))):
        return [found for each in inner for found in _problems_in(each)]
    return [folder]
