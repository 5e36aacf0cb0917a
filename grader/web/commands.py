"""What the commands call. Each sets Django up, and only then loads what needs it."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from grader.app.options import require_between, require_cluster_for
from grader.app.session import Session
from grader.model.errors import InputError
from grader.model.extras import command_to_install
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.web.address import ServerAddress, django_settings_for, listen, read_origin
from grader.web.encryption import HttpsOptions, check_https_options, tls_context
from grader.web.folder import LOCK, SERVER, locked, secret_in, server_folder
from grader.web.limits import LONGEST_NAME
from grader.workspace.folders import CONFIG, Workspace, open_workspace, shipped_folder

if TYPE_CHECKING:
    from grader.web.database import Database
    from grader.web.models import Account

_REQUIREMENTS = {
    "argon2": "argon2-cffi>=23",
    "cryptography": "cryptography>=42",
    "django": "Django>=5.2,<6",
    "waitress": "waitress>=3.0.2,<3.1",
}


class ServeOptions(HttpsOptions, frozen=True, kw_only=True):
    """The options of `grader serve`; docs/serve-running.md explains them."""

    port: int
    database: str | None
    cluster: str | None
    keys: Path | None
    jobs: int | None
    isolation: str | None


def serve(args: ServeOptions, progress: Progress, tell: Callable[[Message], None]) -> None:
    """Run the server until it is interrupted."""
    require_between("--port", args.port, 0, 65535)
    require_cluster_for(args.keys, args.cluster)
    check_https_options(args)
    workspace, database = _open(args.database, progress)
    from grader.web.database import checkpoint_on_exit, plain_database_errors, set_up_django
    from grader.web.soundness import Stage, record_stage, recorded_stage

    folder = server_folder(workspace)
    session = Session(progress, jobs=args.jobs, isolation=args.isolation, workspace=workspace)
    session.hide(folder, args.keys, args.certificate_key or args.certificate)
    for top in filter(None, (shipped_folder(), workspace.folder)):
        session.hide(top / "problems", *top.glob("problems/*"))  # Each may be a link.
    session.require_isolation(
        msg(
            "The online judge needs isolation: namespaces or landlock. "
            "Run 'grader doctor' to see what works."
        )
    )
    with session, locked(folder), closing(listen(args.host, args.port)) as listener:
        host, port, *_ = listener.getsockname()
        tls = tls_context(args, host, folder, progress, tell)
        address = ServerAddress(host, port, read_origin(args.url), has_tls=bool(tls))
        # Record this first: a secret with no record would be taken for a lost database.
        if recorded_stage(folder, database) is Stage.NEW:
            record_stage(folder, database, Stage.NEW)
        set_up_django(database, SECRET_KEY=secret_in(folder), **django_settings_for(address))
        from grader.web.opening import open_database
        from grader.web.running import run

        open_database(folder, database)
        with plain_database_errors(database), checkpoint_on_exit(database):
            run(session, listener, address, tls, args.cluster, args.keys, tell)


def backup(out: Path, url: str | None, progress: Progress) -> None:
    folder, database = _existing(url, progress)
    from grader.web.backup import back_up

    back_up(folder.parent, database, out)


def restore(
    file: Path, url: str | None, progress: Progress, tell: Callable[[Message], None]
) -> None:
    _require_extra()
    from grader.web import restore as restoring
    from grader.web.database import database_at, set_up_django

    workspace = _folder_to_restore_into(file, progress)
    set_up_django(database := database_at(workspace / SERVER, url))
    done = restoring.restore(workspace, database, file)
    if done.kept_in:
        tell(msg("What was replaced is kept in {path}", path=done.kept_in))
    if done.changed:
        progress.warn(
            msg(
                "These differed from the backup, and are now as it has them: {names}",
                names=", ".join(done.changed),
            )
        )
    if done.missing:
        progress.warn(
            msg(
                "Contests use these problems, which the backup does not hold. Copy them into "
                "problems/: {names}",
                names=", ".join(done.missing),
            )
        )
    tell(msg("Restored into {path}. Start the judge with 'grader serve'.", path=workspace))


def reset_password(username: str, url: str | None, progress: Progress) -> str:
    with _account(username, url, progress) as account:
        from grader.web.services.accounts import give_password_to

        return give_password_to(account)


def make_token(username: str, name: str, url: str | None, progress: Progress) -> str:
    with _account(username, url, progress) as account:
        from grader.web.services.tokens import issue

        if not account.is_active:
            raise InputError(msg("{name} is disabled. Enable the account first.", name=username))
        return issue(account, name[:LONGEST_NAME], datetime.now(UTC))[1]


def revoke_tokens(username: str, url: str | None, progress: Progress) -> int:
    with _account(username, url, progress) as account:
        from grader.web.services.tokens import tokens_of

        return tokens_of(account).delete()[0]


@contextmanager
def _account(username: str, url: str | None, progress: Progress) -> Iterator["Account"]:
    """Open the database, which a server may be using, and give that account."""
    folder, database = _existing(url, progress)
    from grader.web.database import migrate, plain_database_errors
    from grader.web.opening import require_sound
    from grader.web.services.accounts import account_called

    require_sound(folder, database)
    with plain_database_errors(database):
        migrate()
        yield account_called(username)


def _folder_to_restore_into(backup: Path, progress: Progress) -> Path:
    """Choose the workspace around the current folder, unless that is a server's own, or is empty
    but for the backup. A config.yaml right here is not read, since it may be what is damaged."""
    here = Path.cwd()
    is_new = all(each.resolve() == backup.resolve() for each in here.iterdir())
    if is_new or (here / CONFIG).exists() or (here / SERVER / LOCK).exists():
        return here
    return open_workspace(here, progress).folder or here


def _require_extra() -> None:
    if command := command_to_install(_REQUIREMENTS):
        raise InputError(
            msg("The online judge needs grader's 'web' extra. Run: {command}", command=command)
        )


def _open(url: str | None, progress: Progress) -> tuple[Workspace, "Database"]:
    _require_extra()
    from grader.web.database import database_at

    workspace = open_workspace(Path(), progress)
    return workspace, database_at(server_folder(workspace), url)


def _existing(url: str | None, progress: Progress) -> tuple[Path, "Database"]:
    """Give the server's folder and its database, with Django set up on it."""
    workspace, database = _open(url, progress)
    from grader.web.database import set_up_django

    if not database.postgres and not database.file.exists():
        raise InputError(
            msg(
                "{path} does not exist. Run this where 'grader serve' runs, with the same "
                "--database.",
                path=database.file,
            )
        )
    set_up_django(database)
    return server_folder(workspace), database
