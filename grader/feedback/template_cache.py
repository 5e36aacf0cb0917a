"""Where Jinja keeps compiled templates: compiling them is most of a small class's time."""

import contextlib
import os
import stat

import jinja2
from jinja2.bccache import Bucket

from grader._version import __version__
from grader.model.errors import InputError
from grader.storage.cache import cache_folder
from grader.storage.files import digest


class _BytecodeCache(jinja2.FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):  # A full disk must not cost a page.
            super().dump_bytecode(bucket)


def template_cache(*settings: str | bytes) -> jinja2.BytecodeCache | None:
    """Return Jinja's cache in a private folder, or None if there can be no such folder.

    `settings` stand for all, besides a template's own text, that decides what it compiles to.
    """
    try:
        folder = cache_folder() / "templates" / digest(__version__, jinja2.__version__, *settings)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except (OSError, InputError):
        return None
    # This code runs outside the sandbox, so nobody else may have written it.
    private = status.st_uid == os.geteuid() and status.st_mode == stat.S_IFDIR | 0o700
    return _BytecodeCache(str(folder)) if private else None
