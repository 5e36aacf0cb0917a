"""The files of a folder or a zip, each read only when it is asked for."""

import os
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from grader.languages.projects.selection import MAX_DATA_MIB, is_code, is_never_own
from grader.model.errors import InputError, file_error
from grader.model.language import Language
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.storage.archive import (
    DAMAGED,
    LOCKED,
    MAX_DEPTH,
    MAX_ENTRIES,
    ZIP_ERRORS,
    bad_offsets_as_damage,
    is_link,
    is_locked,
    name_of,
    open_zip_file,
)

# One byte past every limit, so that whoever checks those sees that the file is too large.
_MOST_BYTES = MAX_DATA_MIB * MIB + 1
_MAX_WRAPPING_ZIPS = 3


class LazyFiles(Mapping[str, bytes]):
    def __init__(self, readers: Mapping[str, Callable[[], bytes]]) -> None:
        self._readers = readers

    def __getitem__(self, name: str) -> bytes:
        return self._readers[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


def folder_files(folder: Path) -> LazyFiles:
    """List a folder's regular files. A link is followed only to a file within the folder."""
    readers, seen, top = {}, 0, folder.resolve()

    def fail(error: OSError) -> None:
        raise error

    for above, folders, names in os.walk(folder, onerror=fail):
        place = Path(above).relative_to(folder)
        folders[:] = sorted(name for name in folders if not is_never_own(name))
        if (seen := seen + len(folders) + len(names)) > MAX_ENTRIES or len(place.parts) > MAX_DEPTH:
            cause = msg(
                "it passes the limits of {count} files and {depth} levels of folders. Name the "
                "folder of one program.",
                count=MAX_ENTRIES,
                depth=MAX_DEPTH,
            )
            raise file_error(folder, cause)
        for path in (Path(above, name) for name in names):
            if path.is_file() and not (
                path.is_symlink() and not path.resolve().is_relative_to(top)
            ):
                readers[str(place / path.name)] = partial(_start_of, path)
    return LazyFiles(readers)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(_MOST_BYTES)


@contextmanager
def zip_files(archive: Path) -> Iterator[LazyFiles]:
    """Open a zip, without unpacking it. Raises InputError if it, or a file in it, is unreadable."""
    try:
        with bad_offsets_as_damage(), open_zip_file(archive, MAX_ENTRIES) as opened:
            entries: dict[str, zipfile.ZipInfo] = {}
            for entry in (each for each in opened.infolist() if not is_link(each)):
                first = entries.setdefault(name := name_of(entry), entry)
                if first.CRC != entry.CRC:
                    cause = msg("it holds two things called '{name}'. Keep one.", name=name[:200])
                    raise file_error(archive, cause)

            def read(name: str) -> bytes:
                if is_locked(entries[name]):
                    raise file_error(archive, LOCKED)
                with opened.open(entries[name]) as packed:
                    return packed.read(_MOST_BYTES)

            yield LazyFiles({name: partial(read, name) for name in entries})
    except ZIP_ERRORS:
        raise file_error(archive, DAMAGED) from None


@contextmanager
def unwrapped_files(
    path: Path,
    files: Mapping[str, bytes],
    languages: Mapping[str, Language],
    zips_left: int = _MAX_WRAPPING_ZIPS,
) -> Iterator[Mapping[str, bytes]]:
    """Give the files or, where they hold no code and just one zip, the files in that zip."""
    own = [name for name in files if not any(map(is_never_own, name.split("/")))]
    zips = [name for name in own if name.lower().endswith(".zip")]
    if len(zips) != 1 or not zips_left or any(is_code(name, languages) for name in own):
        yield files
        return
    if len(data := files[zips[0]]) >= _MOST_BYTES:
        cause = msg(
            "it passes the limit of {size} MiB for a zip among other files. Unpack it.",
            size=MAX_DATA_MIB,
        )
        raise file_error(path / zips[0], cause)
    with tempfile.NamedTemporaryFile(prefix="grader-", suffix=".zip") as archive:
        archive.write(data)
        archive.flush()
        shown = path if zips[0] == path.name and len(own) == 1 else path / zips[0]
        try:
            with (
                zip_files(Path(archive.name)) as inside,
                unwrapped_files(shown, inside, languages, zips_left - 1) as innermost,
            ):
                yield innermost
        except InputError as error:
            raise type(error)(error.message.replacing(archive.name, str(shown))) from None
