"""Packs the problems and files that travel between the coordinator and a worker."""

import io
import pickle
from collections import Counter
from collections.abc import Callable, Generator, Mapping
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct, structs

from grader.judging.snapshot import ProblemSnapshot
from grader.problem.cases import TestCase, TestFiles
from grader.storage.files import digest

BATCH_BYTES = 1 << 20
_PIECE_OVERHEAD = 256
_PROTOCOL = 5


class WorkerInfo(Struct, frozen=True):
    """What a worker says of itself. Every version must be able to read this much of another's."""

    KEY: ClassVar[str] = "grader"  # its key in the details that the scheduler lists of a worker
    version: str
    name: str
    capacity: int = 0


class ProblemBundle(Struct, frozen=True):
    """A problem's snapshot, packed for sending, with its test files named by content."""

    key: str
    packed: bytes
    paths: dict[str, str]  # the coordinator's file for each SHA-256


class FileChunk(Struct, frozen=True):
    checksum: str
    data: bytes
    last: bool


class _Packer(pickle.Pickler):
    def persistent_id(self, obj: object) -> str | None:
        """Pickle a Path as text, since its class's module differs between versions of Python."""
        return str(obj) if isinstance(obj, Path) else None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, pid: str) -> Path:
        return Path(pid)


def pack(value: object) -> bytes:
    _Packer(stream := io.BytesIO(), _PROTOCOL).dump(value)
    return stream.getvalue()


def unpack(packed: bytes) -> Any:
    return _Unpacker(io.BytesIO(packed)).load()


def bundle_of(snapshot: ProblemSnapshot) -> ProblemBundle:
    """Pack a snapshot. Equal files get different names, or a repeated test would run only once."""
    names: dict[str, str] = {}
    copies = Counter[str]()
    for case in snapshot.suite.cases:
        for path in case.paths:
            if path not in snapshot.checksums:
                raise FileNotFoundError(2, "No such file or directory", path)
            if path not in names:
                checksum = snapshot.checksums[path]
                names[path] = f"{checksum}.{copies[checksum]}" if copies[checksum] else checksum
                copies[checksum] += 1
    checksums = {name: snapshot.checksums[path] for path, name in names.items()}
    portable = structs.replace(
        with_paths(snapshot, names.__getitem__),
        problem=structs.replace(snapshot.problem, cache_lease=None, exercise=None),
        data=TestFiles({}),
        checksums=checksums,
        stamps_token=b"",
    )
    packed = pack(portable)
    return ProblemBundle(digest(packed), packed, {snapshot.checksums[path]: path for path in names})


def with_paths(snapshot: ProblemSnapshot, new_path: Callable[[str], str]) -> ProblemSnapshot:
    def moved(case: TestCase) -> TestCase:
        files = tuple((name, new_path(path)) for name, path in case.files)
        writes = tuple((name, new_path(path)) for name, path in case.writes)
        return structs.replace(
            case,
            input=new_path(case.input),
            answer=new_path(case.answer),
            files=files,
            writes=writes,
        )

    groups = tuple(
        structs.replace(group, cases=tuple(map(moved, group.cases)))
        for group in snapshot.suite.groups
    )
    return structs.replace(snapshot, suite=structs.replace(snapshot.suite, groups=groups))


def batches_of(paths: Mapping[str, str]) -> Generator[list[FileChunk], None, None]:
    """Read files in batches of BATCH_BYTES: small files together, and large ones in chunks."""
    batch: list[FileChunk] = []
    room = BATCH_BYTES
    for checksum, path in paths.items():
        with open(path, "rb") as stream:
            last = False
            while not last:
                data = stream.read(room)
                batch.append(FileChunk(checksum, data, last := len(data) < room))
                if (room := room - len(data) - _PIECE_OVERHEAD) <= 0:
                    yield batch
                    batch, room = [], BATCH_BYTES
    if batch:
        yield batch
