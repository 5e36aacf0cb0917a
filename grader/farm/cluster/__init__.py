"""Judging on many machines. Dask is loaded only once it is needed.

The coordinator (`coordinator`, `dispatch`, `member`) picks a worker for each task, and sends it the
problem first. The worker (`worker`, `station`, `shelf`) judges as a single machine would.
"""

from contextlib import AbstractContextManager
from pathlib import Path

from grader.farm.cluster.address import read_address
from grader.farm.cluster.extra import require_extra
from grader.farm.tasks import Judges
from grader.model.progress import Progress


def connect(address: str, keys: Path | None, progress: Progress) -> AbstractContextManager[Judges]:
    """Starts a scheduler if none answers and the address is ours. Once the scheduler is lost, every
    future raises JudgeError. `progress.warn` is called from another thread."""
    where = read_address(address, keys)
    require_extra()
    from grader.farm.cluster.coordinator import coordinating

    return coordinating(where, progress)
