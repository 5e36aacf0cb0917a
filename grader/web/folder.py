"""server/, in the workspace: the database, the secret and the certificate."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.storage.files import replacing, write_atomically
from grader.workspace.folders import Workspace

SERVER = "server"
LOCK = "lock"
RESTORED = "restored"  # A restore leaves this file for the next start.
SECRET = "secret"
CERTIFICATE = "certificate.pem"
_SECRET_BYTES = 48


def server_folder(workspace: Workspace) -> Path:
    if workspace.folder is None:
        raise InputError(
            msg("This is not a workspace. Make one with 'grader init DIR', and run this in it.")
        )
    return workspace.folder / SERVER


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create and lock the folder, which only one server may use at a time."""
    folder.mkdir(mode=0o700, exist_ok=True)
    with (folder / LOCK).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                msg("Another 'grader serve' is using {path}. Stop it first.", path=folder)
            ) from None
        os.chmod(folder, 0o700)  # One that was restored by hand may be open to all.
        if not (folder / ".gitignore").exists():
            write_atomically(folder / ".gitignore", b"*\n")
        yield


def secret_in(folder: Path) -> str:
    """Read or make the key that signs the sessions. A new one only signs everybody out."""
    path = folder / SECRET
    if not path.exists() or path.stat().st_size < _SECRET_BYTES:
        with replacing(path) as partial:
            partial.touch(mode=0o600)
            partial.write_text(secrets.token_urlsafe(_SECRET_BYTES))
    return path.read_bytes().decode("latin-1")
