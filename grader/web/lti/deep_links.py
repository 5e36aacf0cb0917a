"""The signed answer that tells an LMS which list a teacher picked."""

import secrets

from pylti1p3.deep_link import DeepLink

from grader.web.lti.claims import LIST_PARAMETER
from grader.web.lti.launches import Launch
from grader.web.lti.links import name_of_list
from grader.web.lti.tool_keys import registration_of
from grader.web.models import Contest

_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"


def answer_with(launch: Launch, contest: Contest, most: float, launch_url: str) -> str:
    claims, platform = launch.claims, launch.platform
    assert claims.deep_linking
    item = {
        "type": "ltiResourceLink",
        "title": contest.title,
        "url": launch_url,
        "custom": {LIST_PARAMETER: name_of_list(platform, contest.pk)},
        "window": {"targetName": "_blank"},
        # Moodle's activities have a whole maximum. Each LMS scales a grade to the one that it has.
        "lineItem": {
            "label": contest.title,
            "scoreMaximum": int(most) if most >= 1 and most % 1 == 0 else 100,
        },
    }
    data = claims.deep_linking.data
    link = DeepLink(registration_of(platform), claims.deployment, {"data": data})
    # The library's nonce has the machine's hardware address in it.
    message = link.get_message_jwt([]) | {
        _CLAIM + "content_items": [item],
        "nonce": secrets.token_hex(),
    }
    if data is None:
        del message[_CLAIM + "data"]
    return str(link.encode_jwt(message))  # type: ignore[no-untyped-call]
