"""Making and keeping passwords."""

import secrets

from django.contrib.auth.hashers import Argon2PasswordHasher

from grader.web.limits import SHORTEST_PASSWORD

_CODE_LENGTH = 8
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


class Hasher(Argon2PasswordHasher):
    """Argon2 at OWASP's least costs. Django's own would keep a class waiting as it signs in."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1


def new_password() -> str:
    return _random_word(SHORTEST_PASSWORD)


def new_join_code() -> str:
    return _random_word(_CODE_LENGTH)


def _random_word(length: int) -> str:
    return "".join(secrets.choice(_UNMISTAKABLE) for _ in range(length))
