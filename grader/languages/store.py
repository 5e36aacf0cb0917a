"""Built programs in the cache, one folder to a key."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from msgspec import structs

from grader.languages.commands import Program

_RECORD = "build.json"
_FILES = "program"


def find_build(cache: Path, key: str, unbuilt: Program) -> Program | None:
    """None where there is none, or where its files are not as they were stored."""
    folder = cache / "builds" / key
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        if record["files"] == _stamps(folder / _FILES, record["files"]):
            return structs.replace(
                unbuilt, folder=folder / _FILES, blanks=record["blanks"], log=record["log"]
            )
    except (OSError, ValueError, LookupError, TypeError):
        pass
    return None


def store_build(cache: Path, key: str, built: Program, files: Mapping[str, bytes]) -> Program:
    folder = cache / "builds" / key
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as temporary:
        staged = Path(temporary, "build")
        (staged / _FILES).mkdir(parents=True)
        for name, data in files.items():
            path = staged / _FILES / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            path.chmod(0o555)
        record = {
            "blanks": built.blanks,
            "log": built.log,
            "files": _stamps(staged / _FILES, files),
        }
        (staged / _RECORD).write_text(json.dumps(record))
        for _attempt in range(2):
            try:
                staged.rename(folder)
                break
            except OSError:
                if other := find_build(cache, key, built):  # Somebody built it meanwhile.
                    return other
                shutil.rmtree(folder, ignore_errors=True)
        else:
            staged.rename(folder)
    return structs.replace(built, folder=folder / _FILES)


def _stamps(folder: Path, names: Mapping[str, object]) -> dict[str, list[int]]:
    facts = {name: (folder / name).stat() for name in names}
    return {name: [each.st_size, each.st_mtime_ns, each.st_mode] for name, each in facts.items()}
