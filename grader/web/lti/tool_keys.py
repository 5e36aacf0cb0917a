"""Our key for a platform, and the platform as pylti1p3 takes it."""

import secrets

from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)
from pylti1p3.registration import Registration

from grader.web.models import Account, LtiPlatform


def new_platform(owner: Account, name: str) -> LtiPlatform:
    """Make a platform with a new key, without saving it. That is slow for a transaction."""
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    public = key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    return LtiPlatform(
        owner=owner,
        name=name,
        slug=secrets.token_hex(8),
        private_key=private.decode(),
        public_key=public.decode(),
    )


def registration_of(platform: LtiPlatform) -> Registration:
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_token_url(platform.token_url)
        .set_tool_private_key(platform.private_key)
        .set_tool_public_key(platform.public_key)
    )
