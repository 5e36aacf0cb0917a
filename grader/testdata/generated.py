"""A place where a problem's generated files are kept: its own data/, or the cache."""

import contextlib
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from grader.context import Context
from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.problem.package import inside
from grader.storage.digests import digests_in
from grader.storage.entries import ARCHIVES, PROBLEMS, Lease, lease_new_or_old, note_added
from grader.storage.files import digest
from grader.storage.replace import replace_files
from grader.testdata.making import GeneratedFile
from grader.testdata.state import STATE_FILE, GenerationState, encode_state, read_state
from grader.workspace.folders import INSTALLED_COPIES

STAGING = ".staging"


class GeneratedData(Struct, frozen=True, kw_only=True):
    """The generated files in one place, and what they were made from."""

    folder: Path  # It holds data/.
    state: GenerationState
    found: dict[str, str]  # The checksums of the files there that concern the plan.
    lease: Lease | None  # Only for a folder in the cache.

    def intact(self, name: str) -> GeneratedFile | None:
        checksum = self.found.get(name)
        made_here = checksum is not None and checksum == self.state.files.get(name)
        return GeneratedFile(self.folder / "data" / name, self.found[name]) if made_here else None


def read_generated(folder: Path, planned: list[str], cache: Path) -> GeneratedData:
    lease = lease_new_or_old(folder) if folder.parent == cache / PROBLEMS else None
    state = read_state(folder)
    names = list(dict.fromkeys([*planned, *state.files]))
    for above in {os.path.dirname(name) for name in names}:
        inside(folder, folder / "data" / above)
    return GeneratedData(
        folder=folder, state=state, found=digests_in(folder / "data", names, cache), lease=lease
    )


def folder_to_write(problem_folder: Path, cache: Path) -> Path:
    """Return the problem's own folder, or one in the cache if that is read-only or installed."""
    folders = [problem_folder / name for name in (".", "data", "data/secret", "generators")]
    # The mode counts for root too, who could write regardless.
    writable = all(
        os.access(f, os.W_OK) and f.stat().st_mode & stat.S_IWUSR for f in folders if f.exists()
    )
    is_a_copy = any(map(problem_folder.is_relative_to, (INSTALLED_COPIES, cache / ARCHIVES)))
    if writable and not is_a_copy:
        return problem_folder
    return folder_in_cache(problem_folder, cache)


def folder_in_cache(problem_folder: Path, cache: Path) -> Path:
    return cache / PROBLEMS / f"{problem_folder.name}-{digest(str(problem_folder))[:16]}"


@contextlib.contextmanager
def staging_in(folder: Path) -> Iterator[Path]:
    """Make an empty staging folder. Hold the exclusive lock: an old one is from a killed run."""
    staging = folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def install_generated(
    context: Context,
    generated: GeneratedData,
    made: Mapping[str, GeneratedFile],
    state: GenerationState,
    recorded: Mapping[str, str],
    staging: Path,
) -> None:
    """Put the new files in place and take away ours that left the plan. `recorded` is the manifest.

    The state file goes last. If the process is killed among the moves, the next run finds files
    that differ from the state, and makes them again before anything is judged.
    """
    data = generated.folder / "data"
    changes: dict[Path, Path | None] = dict.fromkeys(_outdated(generated, state, context.progress))
    for name, new in made.items():
        if generated.found.get(name) != new.checksum:
            if not generated.lease:  # What is in the cache is nobody's work.
                _protect(context, generated, name, recorded)
            changes[data / name] = new.path
    (staging / "state").write_bytes(encode_state(state))
    replace_files({**changes, data / STATE_FILE: staging / "state"}, staging)
    if generated.lease:
        note_added(context.cache, generated.folder)
    for removed in (path for path, staged in changes.items() if staged is None):
        with contextlib.suppress(OSError):
            os.removedirs(removed.parent)  # It stops at the first folder that holds anything.


def _outdated(generated: GeneratedData, state: GenerationState, progress: Progress) -> list[Path]:
    data = generated.folder / "data"
    gone = [n for n in generated.state.files if n not in state.files and n in generated.found]
    # A test that somebody edited is theirs now, with both of its files.
    adopted = {name.rpartition(".")[0] for name in gone if not generated.intact(name)}
    for name in sorted(adopted):
        progress.warn(msg("{path} left the plan, but was edited, so it stays.", path=data / name))
    return [data / name for name in gone if name.rpartition(".")[0] not in adopted]


def _protect(
    context: Context, generated: GeneratedData, name: str, recorded: Mapping[str, str]
) -> None:
    """Before a file is replaced, copy it if it was edited, or refuse if grader did not make it."""
    path, checksum = generated.folder / "data" / name, generated.found.get(name)
    if not os.path.lexists(path) or generated.intact(name) or checksum == recorded.get(name, ""):
        return
    if checksum is None or (name not in generated.state.files and name not in recorded):
        raise InputError(
            msg(
                "{path} was not made by grader, and the plan has a test of that name. "
                "Rename one of them. No test was changed.",
                path=path,
            )
        )
    copy = context.cache / "replaced" / checksum[:16] / path.name
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, copy)
    context.progress.warn(made_again(path, copy))


def made_again(path: Path, copy: Path) -> Message:
    return msg(
        "{path} had been edited, and was made again. The edit is in {copy}.", path=path, copy=copy
    )
