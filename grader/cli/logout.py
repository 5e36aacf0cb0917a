"""`grader logout`."""

import click

from grader.cli.terminal import TerminalProgress, say
from grader.model.errors import InputError
from grader.model.messages import msg


@click.command("logout", help=str(msg("Sign out of every online judge, and revoke the tokens.")))
def command() -> int:
    from grader.remote.logins import log_out, saved_logins

    with TerminalProgress() as progress:
        for login in saved_logins():
            try:
                log_out(login)
            except InputError:
                why = msg(
                    "The token is gone from here, but {link} could not be told. Revoke it on the "
                    "page 'Terminal and API'.",
                    link=login.client.origin,
                )
                progress.warn(why)
    say(msg("Signed out."))
    return 0
