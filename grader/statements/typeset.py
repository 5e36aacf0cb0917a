"""A script: typesets FOLDER/booklet.typ to the standard output. Typst can read only FOLDER."""

import contextlib
import resource
import sys
from pathlib import Path

MAX_BYTES = 4 << 30


def main(folder: Path) -> None:
    import typst

    with contextlib.suppress(ValueError, OSError):  # The cap is lower already, or this is macOS.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    try:
        sys.stdout.buffer.write(typst.compile(folder / "booklet.typ", root=folder))
    except typst.TypstError as error:
        sys.exit(error.message)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
