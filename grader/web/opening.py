"""Opening the server's database: check it, migrate it, and record how far it has come."""

from pathlib import Path

from django.db import transaction
from django.db.models.signals import post_save

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.web.database import Database, migrate, plain_database_errors
from grader.web.folder import RESTORED
from grader.web.models import Account, LtiLink
from grader.web.soundness import DamagedError, Stage, examine, record_stage, recorded_stage


def open_database(folder: Path, database: Database) -> None:
    stage = require_sound(folder, database)
    with plain_database_errors(database):
        migrate()
        if (folder / RESTORED).exists():  # An LMS may have newer grades than the backup.
            LtiLink.objects.update(is_held=True)
            (folder / RESTORED).unlink()
    record_stage(folder, database, max(stage, Stage.HAS_TABLES))

    def record_instructor(instance: Account, **_: object) -> None:
        if instance.is_instructor:
            transaction.on_commit(
                lambda: record_stage(folder, database, Stage.HAS_INSTRUCTOR), robust=True
            )

    post_save.connect(record_instructor, Account, weak=False)


def require_sound(folder: Path, database: Database) -> Stage:
    """Refuse a database that has lost something, so that it is never set up as a new one."""
    try:
        return examine(database, recorded_stage(folder, database))
    except DamagedError as error:
        raise InputError(
            msg(
                "{database} cannot be used: {why}. Bring it back with 'grader restore FILE', or "
                "give the --database that this server had. To begin again with no accounts, "
                "rename the folder {folder}, and with PostgreSQL name an empty database.",
                database=database,
                why=error.message,
                folder=folder,
            )
        ) from None
