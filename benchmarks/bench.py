"""What a section is given to work with."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Bench:
    folder: Path  # The section's own, so each starts with a cold cache.
    quick: bool
    peers: Path | None  # their virtual environment

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def repetitions(self, full: int) -> int:
        return 1 if self.quick else full

    def environment(self) -> dict[str, str]:
        # Without bytecode on disk, every start would compile the Python sources again.
        kept = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        return kept | {"XDG_CACHE_HOME": str(self.folder / "cache")}

    def settle(self) -> None:
        """Real tests are not being written back to disk, nor too young for a digest to be kept."""
        if not self.quick:
            os.sync()
            time.sleep(2.1)
