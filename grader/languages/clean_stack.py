"""Adding start.c to a gcc command."""

from pathlib import Path

from msgspec import structs

from grader.languages.compiler import Compilation

START, START_FLAG = "grader-start.c", "-Wl,--wrap=main"


def start_file() -> bytes:
    return Path(__file__).with_name("start.c").read_bytes()


def with_start(job: Compilation, name: str, content: bytes | Path) -> Compilation:
    """Link with start.c, or with its object."""
    return structs.replace(
        job, words=(*job.words, name, START_FLAG), given={**job.given, name: content}
    )
