"""The servers that this user has signed in to, and their tokens."""

import os
import socket
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs
from msgspec import Struct, structs

from grader.model.errors import InputError, file_error
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.remote.connection import ApiClient, RefusedError
from grader.remote.schema import ApiCaller, ApiSignIn, ApiTokenInfo
from grader.storage.files import read_capped, replacing


class Login(Struct, frozen=True):
    client: ApiClient
    token_id: int
    name: str  # The account's.


class _SavedLogins(Struct):
    format: int = 1
    logins: list[Login] = []  # The latest is first.


def saved_logins() -> list[Login]:
    if not os.path.lexists(path := _file()):
        return []
    with suppress(ValueError, RecursionError):
        if (saved := msgspec.json.decode(read_capped(path, MIB), type=_SavedLogins)).format == 1:
            return saved.logins
    cause = msg("it is damaged, or from a later version. Delete it, and sign in again.")
    raise file_error(path, cause)


def login_for(origin: str | None) -> Login:
    """Return the login to that server or, with None, the latest."""
    for each in saved_logins():
        if origin in (None, each.client.origin):
            return each
    link = origin or msg("ADDRESS")
    raise InputError(msg("You are not signed in. Run: grader login {link}", link=link))


def token_for(client: ApiClient, username: str, password: str) -> str:
    asked = ApiSignIn(username, password, f"grader login, {socket.gethostname()}"[:200])
    return client.post("tokens", asked, ApiTokenInfo).secret or ""


def log_in(client: ApiClient) -> Login:
    """Check the client's token, and keep it in place of any earlier one for that server."""
    if not (client.token.isascii() and client.token.isprintable()):
        raise InputError(msg("That is not a token. Copy all of it, from 'grader_' on."))
    caller, others = client.get("me", ApiCaller), []
    for each in saved_logins():
        if each.client.origin != client.origin:
            others.append(each)
        elif each.client.token != client.token:
            with suppress(InputError):
                _revoke(
                    structs.replace(each, client=structs.replace(client, token=each.client.token))
                )
    _save([login := Login(client, caller.token_id, caller.account.name), *others])
    return login


def log_out(login: Login) -> None:
    """Forget the token, and then revoke it. Raises InputError if the server cannot be told."""
    _save([each for each in saved_logins() if each != login])
    _revoke(login)


def _revoke(login: Login) -> None:
    with suppress(RefusedError):  # It no longer works anyway.
        login.client.delete(f"tokens/{login.token_id}")


def _file() -> Path:
    return platformdirs.user_config_path("grader") / "logins.json"


def _save(logins: list[Login]) -> None:
    with replacing(_file()) as partial:
        partial.touch(mode=0o600)
        partial.write_bytes(msgspec.json.encode(_SavedLogins(logins=logins)))
