"""What the commands call. Each sets Django up, and only then loads what needs it."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from grader._api.setup import open_isolated_pool, require_between, require_cluster_for
from grader.model.errors import InputError
from grader.model.extras import command_to_install
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.storage.cache import cache_folder
from grader.web.address import Address, django_settings_for, listen, read_origin
from grader.web.folder import claimed, secret_in, server_folder
from grader.workspace.folders import Workspace, known_problems, open_workspace

if TYPE_CHECKING:
    from grader.web.database import Database

_REQUIREMENTS = {
    "argon2": "argon2-cffi>=23",
    "django": "Django>=5.2,<6",
    "waitress": "waitress>=3.0.2,<4",
}


class Request(Struct, frozen=True, kw_only=True):
    """The options of `grader serve`; docs/serve.md explains them."""

    host: str
    port: int
    url: str | None
    database: str | None
    cluster: str | None
    keys: Path | None
    jobs: int | None
    isolation: str | None


def serve(request: Request, progress: Progress, tell: Callable[[Message], None]) -> None:
    """Until it is interrupted."""
    require_between("--port", request.port, 0, 65535)
    require_cluster_for(request.keys, request.cluster)
    public = read_origin(request.url)
    workspace, database = _open(request.database, progress)
    from grader.web.database import migrate, plain_database_errors, set_up_django, whole_afterwards

    folder, cache = server_folder(workspace), cache_folder()
    keys = [request.keys.resolve()] if request.keys else []
    pool = open_isolated_pool(
        workspace,
        isolation=request.isolation,
        jobs=request.jobs,
        private=[cache, folder, *keys, *known_problems(workspace).values()],
        progress=progress,
        refusal=msg(
            "The online judge needs isolation: namespaces or landlock. "
            "Run 'grader doctor' to see what works."
        ),
    )
    with pool, claimed(folder), closing(listen(request.host, request.port)) as listener:
        host, port, *_ = listener.getsockname()
        address = Address(host, port, public)
        set_up_django(database, SECRET_KEY=secret_in(folder), **django_settings_for(address))
        from grader.web.running import run

        with plain_database_errors(database), whole_afterwards(database):
            migrate(database)
            run(workspace, pool, listener, address, request.cluster, request.keys, progress, tell)


def backup(out: Path, url: str | None, progress: Progress) -> None:
    database = _existing(url, progress)
    from grader.web.backup import back_up

    back_up(database, out)


def reset_password(username: str, url: str | None, progress: Progress) -> str:
    database = _existing(url, progress)
    from grader.web.database import migrate, plain_database_errors, set_up_django

    set_up_django(database)
    from grader.web.accounts import give_password_to

    with plain_database_errors(database):
        migrate(database)
        return give_password_to(username)


def _open(url: str | None, progress: Progress) -> tuple[Workspace, "Database"]:
    if command := command_to_install(_REQUIREMENTS):
        raise InputError(
            msg("The online judge needs grader's 'web' extra. Run: {command}", command=command)
        )
    from grader.web.database import database_at

    workspace = open_workspace(Path(), progress)
    return workspace, database_at(server_folder(workspace), url)


def _existing(url: str | None, progress: Progress) -> "Database":
    _, database = _open(url, progress)
    if not database.postgres and not database.file.exists():
        raise InputError(
            msg(
                "{path} does not exist. Run this where 'grader serve' runs, with the same "
                "--database.",
                path=database.file,
            )
        )
    return database
