"""LTI against a platform that we did not write: the consumer classes of Open edX's
lti-consumer-xblock. The suite does not collect this. docs/serve-lti.md has its command."""

import json
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import django
import pytest
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from django.conf import settings

from lms import AGS, Lms, key_pair
from serving import judged, only_for
from support import PYTHON_SUM, wait_for

_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "config_models", "lti_consumer"]
_ROLES = {"Learner": "student", "Instructor": "instructor"}


class OpenEdx(Lms):
    """Has Open edX's classes make and check every message. They need Django to be set up."""

    def __init__(self):
        super().__init__()
        self._last_scores = {}

    def consumer(self):
        from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer

        key = key_pair("edx").private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        consumer = LtiAdvantageConsumer(
            *(self.url, self.login_url, self.launch_url, self.client_id, self.deployment),
            *(key.decode(), "edx-key", [self.launch_url]),
            tool_keyset_url=self.keys_url,
        )
        consumer.enable_ags(self.url + "/items", self.url + "/items/a1")
        consumer.enable_deep_linking(self.launch_url, self.url + "/picked")
        return consumer

    def launch(self, visitor, user, role="Learner", context="c1", link="a1", custom=None):
        from lti_consumer.data import Lti1p3LaunchData

        consumer = self.consumer()
        kind = "LtiResourceLinkRequest" if link else "LtiDeepLinkingRequest"
        data = Lti1p3LaunchData(user, _ROLES[role], "sample", link or "a1", message_type=kind)
        login = urlsplit(consumer.prepare_preflight_url(data))
        asked = visitor.send(
            "GET", f"{login.path}?{login.query}", None, {"Sec-Fetch-Dest": "document"}
        ).location
        consumer.set_user_data(user, _ROLES[role], f"Sample {user}")
        consumer.set_resource_link_claim(link or "a1")
        consumer.set_context_claim(context, context_title="Sample course")
        if link and self.items:
            item = self.items[-1]
            consumer.set_dl_content_launch_parameters(item["url"], item["custom"])
        fields = consumer.generate_launch_request(dict(parse_qsl(urlsplit(asked).query)))
        return self.post(visitor, self.launch_url, fields).location

    def take_items(self, token):
        self.items += self.consumer().check_and_decode_deep_linking_token(token)

    def answer(self, url, headers, body):
        from lti_consumer.lti_1p3.extensions.rest_framework.serializers import LtiAgsScoreSerializer

        consumer = self.consumer()
        if url.path == "/keys":
            return 200, json.dumps(consumer.get_public_keyset())
        if url.path == "/token":
            return 200, json.dumps(consumer.access_token(dict(parse_qsl(body))))
        assert url.path == "/items/a1/scores"
        assert consumer.check_token(headers["Authorization"].split()[1], [AGS + "scope/score"])
        sent = json.loads(body)
        checker = LtiAgsScoreSerializer(self._last_scores.get(sent["userId"]), data=sent)
        checker.is_valid(raise_exception=True)
        score = self._last_scores[sent["userId"]] = SimpleNamespace(**checker.validated_data)
        self.received.append((score.user_id, score.score_given))
        return 201, "{}"


@pytest.mark.filterwarnings("ignore")  # Its dependencies use deprecated modules.
def test_a_launch_deep_linking_and_grades(school, stack):
    settings.configure(
        INSTALLED_APPS=_APPS,
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        PLATFORM_NAME="Sample edX",
        SECRET_KEY="sample",
    )
    django.setup()
    lms = stack.enter_context(closing(OpenEdx())).register_at(school)
    lms.add_activity(contest := school.contest(problems=["partes"]))
    ana = lms.student("Ana")
    assert ana.landed == contest
    judged(ana, contest, only_for(2), "partes")
    assert wait_for(lambda: lms.received), lms.complaints
    judged(ana, contest, PYTHON_SUM, "partes")
    assert wait_for(lambda: lms.received[1:]), lms.complaints
    ana.name = "Sample Ana"
    excuse = {"is_excused": "on", "reason": "Sample"}
    school.teacher.post(f"{contest}grades/{school.key_of(ana)}", excuse)
    wait_for(lambda: lms.received[2:])
    assert (lms.received, lms.complaints) == ([("Ana", 30), ("Ana", 100), ("Ana", None)], [])
