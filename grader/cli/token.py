"""`grader token`."""

import click

from grader.cli.options import database_option
from grader.cli.terminal import TerminalProgress, say, show
from grader.model.messages import msg

_HELP = msg(
    "Print a new token for the online judge's API.\n\nIt has that account's rights. Run this where "
    "the server runs."
)


@click.command("token", help=str(_HELP))
@click.argument("username")
@click.option("--name", default="grader token", help=str(msg("What the token is for.")))
@click.option("--revoke", is_flag=True, help=str(msg("Revoke all the account's tokens instead.")))
@database_option
def command(username: str, name: str, revoke: bool, database: str | None) -> int:
    from grader.web.commands import make_token, revoke_tokens

    with TerminalProgress() as progress:
        if revoke:
            say(msg("Tokens revoked: {count}.", count=revoke_tokens(username, database, progress)))
        else:
            show([make_token(username, name, database, progress)])
    return 0
