"""`grader login`."""

import sys
from typing import TYPE_CHECKING

import click

from grader.cli.terminal import say
from grader.model.errors import InputError
from grader.model.messages import Message, msg

if TYPE_CHECKING:
    from grader.remote.connection import ApiClient

_HELP = msg(
    "Sign in to an online judge, for 'fetch' and 'submit'.\n\nADDRESS is the one that you open in "
    "the browser. On a shared computer, run 'grader logout' before you leave."
)


@click.command("login", help=str(_HELP))
@click.argument("address")
@click.option("--username", help=str(msg("Your user name. Without it, you are asked.")))
@click.option(
    "--token",
    "has_token",
    is_flag=True,
    help=str(msg("Ask for a token from the judge's page, in place of a password.")),
)
@click.option("--fingerprint", help=str(msg("Trust the certificate that has this SHA-256.")))
@click.option(
    "--plain-http",
    is_flag=True,
    help=str(msg("Allow an http:// address, where others on the network may read the password.")),
)
def command(
    address: str, username: str | None, has_token: bool, fingerprint: str | None, plain_http: bool
) -> int:
    from msgspec import structs

    from grader.remote.connection import is_exposed, origin_of
    from grader.remote.logins import log_in, token_for

    if is_exposed(origin := origin_of(address)) and not plain_http:
        raise InputError(
            msg(
                "{link} is not encrypted. Use https://, or add --plain-http if the judge has no "
                "other address and you trust this network.",
                link=origin,
            )
        )
    client = _trusted(origin, fingerprint)
    if has_token:
        token = _ask(msg("Token"), is_secret=True).strip()
    else:
        username = username or _ask(msg("User name"), is_secret=False)
        token = token_for(client, username, _ask(msg("Password"), is_secret=True))
    login = log_in(structs.replace(client, token=token))
    say(msg("Signed in as {name}. To see your lists, run: grader fetch", name=login.name))
    return 0


def _trusted(origin: str, given: str | None) -> "ApiClient":
    """Reach the server before anything secret is asked for, and settle whether to trust it."""
    from grader.remote.connection import ApiClient, UntrustedError
    from grader.remote.logins import saved_logins

    try:
        (client := ApiClient(origin)).check()
        return client
    except UntrustedError as error:
        found = error.fingerprint
    known = [each.client.fingerprint for each in saved_logins() if each.client.origin == origin]
    if given is None and found not in known:
        say(msg("The judge made its own certificate. Its fingerprint is:"), err=True)
        click.echo(f"  {found}", err=True)
        question = str(msg("Is that what your teacher's terminal shows?"))
        given = found if sys.stdin.isatty() and _is_yes(question) else ""
    if given is not None and _digits(given) != _digits(found):
        raise InputError(
            msg(
                "The certificate was not accepted, so nothing was sent. Ask your teacher for its "
                "fingerprint, and give it with --fingerprint."
            )
        )
    return ApiClient(origin, fingerprint=found)


def _digits(fingerprint: str) -> str:
    return "".join(filter(str.isalnum, fingerprint)).upper()


def _is_yes(question: str) -> bool:
    answer = _ask(msg("{question} (yes/no)", question=question), is_secret=False)
    return answer.strip().lower() in ("y", "yes", "s", "sim")


def _ask(label: Message, *, is_secret: bool) -> str:
    """Ask on the terminal, or else read a line, as from a script."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        return str(click.prompt(str(label), hide_input=is_secret, err=True))
    except click.Abort:
        raise KeyboardInterrupt from None
