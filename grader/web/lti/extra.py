"""The libraries that LTI needs, which are an extra."""

from grader.model.extras import command_to_install
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.web.errors import HttpError

_REQUIREMENTS = {
    "pylti1p3": "pylti1p3next>=2.0.2,<3",
    "jwt": "PyJWT>=2.10",
    "urllib3": "urllib3>=2.2",
}


def what_is_missing() -> Message:
    if not (command := command_to_install(_REQUIREMENTS)):
        return NO_MESSAGE
    return msg(
        "LTI is not installed. On the server, run this, and restart it: {command}", command=command
    )


def require_extra() -> None:
    if why := what_is_missing():
        raise HttpError(503, why)
