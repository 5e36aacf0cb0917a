"""An LMS on loopback, written from LTI 1.3, Deep Linking 2.0 and Assignment and Grade Services 2.0.

It refuses whatever those do not allow, and notes that in `complaints`. Like Moodle, it answers a
login once, has a query in its line items, and compares whole seconds of a score's timestamp."""

import functools
import html
import json
import re
import secrets
import threading
import time
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from serving import form_in

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DL = "https://purl.imsglobal.org/spec/lti-dl/claim/"
AGS = "https://purl.imsglobal.org/spec/lti-ags/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"


@functools.cache
def key_pair(name):
    return rsa.generate_private_key(65537, 2048)


def self_posting(action, fields):
    inputs = "".join(
        f'<input type="hidden" name="{k}" value="{html.escape(v)}">' for k, v in fields.items()
    )
    return f'<form method="post" action="{action}">{inputs}</form><script>document.forms[0].submit()</script>'


class Lms:
    """`grades` has what its gradebook shows, by activity and user. `failing` is a reply to give to
    every score. It is at localhost, which for a browser is another site than 127.0.0.1. Given
    `tls`, it speaks HTTPS."""

    client_id, deployment = "sample-client", "7"

    def __init__(self, tls=None):
        self.grades, self.received, self.complaints, self.items, self.paths = {}, [], [], [], []
        self.failing, self._stamps, self._logins, self._tokens = None, {}, {}, set()
        lms = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                try:
                    status, text, *headers = lms.answer(urlsplit(self.path), self.headers, body)
                except Exception as error:
                    lms.complaints.append((self.path, repr(error)))
                    status, text, headers = 400, "{}", []
                self.send_response(status)
                kind = "text/html" if text.startswith("<") else "application/json"
                for header in (("Content-Type", kind), *headers):
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(text.encode())

            do_POST = do_GET

            def log_message(self, *_):
                """Keep quiet."""

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://localhost:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def register_at(self, school):
        """Do as the teacher's page says."""
        self.school, teacher = school, school.teacher
        self.page = teacher.post(school.course + "lms/", {"name": "Sample LMS"}).location
        page = teacher.get(self.page).text
        self.launch_url, self.login_url, self.keys_url = re.findall("<code>(.*?)</code>", page)
        self.values = {
            "name": "Sample LMS",
            "issuer": self.url,
            "client_id": self.client_id,
            "deployments": f"3, {self.deployment}",
            "keys_url": self.url + "/keys",
            "token_url": self.url + "/token",
            "auth_url": self.url + "/auth",
        }
        assert teacher.post(self.page, self.values).status == 303
        return self

    def claims(self, user, role="Learner", context="c1", link="a1", custom=None, **more):
        """With no `link`, those of deep linking."""
        claims = {
            "sub": user,
            "name": f"Sample {user}",
            LTI + "version": "1.3.0",
            LTI + "deployment_id": self.deployment,
            LTI + "target_link_uri": self.launch_url,
            LTI + "roles": [ROLE + role],
            LTI + "context": {"id": context, "title": f"Course {context}"},
            LTI + "message_type": "LtiResourceLinkRequest" if link else "LtiDeepLinkingRequest",
        }
        if link:
            claims[LTI + "resource_link"] = {"id": link, "title": f"Activity {link}"}
            claims[LTI + "custom"] = custom or []
            item = f"{self.url}/items/{link}?type_id=1"
            claims[AGS + "claim/endpoint"] = {"scope": [AGS + "scope/score"], "lineitem": item}
        else:
            claims[DL + "deep_linking_settings"] = {
                "deep_link_return_url": self.url + "/picked",
                "accept_types": ["ltiResourceLink"],
                "accept_presentation_document_targets": ["iframe", "window"],
                "data": "opaque",
            }
        return claims | more

    def login_fields(self, claims):
        self._logins[hint := secrets.token_hex()] = claims
        return {
            "iss": self.url,
            "client_id": self.client_id,
            "target_link_uri": self.launch_url,
            "login_hint": claims["sub"],
            "lti_message_hint": hint,
        }

    def authorise(self, query, sign=None):
        claims = self._logins.pop(query["lti_message_hint"])
        wanted = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": self.client_id,
            "redirect_uri": self.launch_url,
            "login_hint": claims["sub"],
        }
        assert wanted.items() <= query.items()
        now = int(time.time())
        usual = {"iss": self.url, "aud": self.client_id, "iat": now, "exp": now + 60}
        body = usual | {"nonce": query["nonce"]} | claims
        body = {name: value for name, value in body.items() if value is not None}
        return {"state": query["state"], "id_token": (sign or self.sign)(body)}

    def sign(self, body, key="lms"):
        return jwt.encode(body, key_pair(key), "RS256", {"kid": "k1"})

    def post(self, visitor, url, fields):
        """As a page of the LMS has a window do."""
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Origin": self.url}
        headers["Sec-Fetch-Dest"] = "document"
        return visitor.send("POST", urlsplit(url).path, urlencode(fields).encode(), headers)

    def token_for(self, visitor, claims, sign=None):
        asked = self.post(visitor, self.login_url, self.login_fields(claims)).location
        assert asked.startswith(self.url + "/auth?")
        return self.authorise(dict(parse_qsl(urlsplit(asked).query)), sign)

    def launch(self, visitor, *claims, **more):
        """The address at which the browser comes in."""
        fields = self.token_for(visitor, self.claims(*claims, **more))
        return self.post(visitor, self.launch_url, fields).location

    def student(self, *claims, **more):
        """A new browser that has launched, with no account of its own. `landed` is where."""
        visitor = self.school.server.visitor()
        reply = visitor.get(address := self.launch(visitor, *claims, **more))
        if reply.status == 200:
            reply = visitor.post(address, {"new": ""})
        visitor.landed = reply.location
        return visitor

    def add_activity(self, contest, link="a1", context="c1", school=None):
        """Have the teacher pick a list by deep linking, and open it. Return the activity's item."""
        teacher, course = (school or self.school).teacher, (school or self.school).course
        address = self.launch(teacher, "teacher", "Instructor", context, None)
        if 'name="place"' in teacher.get(address).text:
            assert teacher.post(address, {"place": course.split("/")[2]}).location == address
        answer = teacher.post(address, {"list": contest.split("/")[2]})
        self.take_items(form_in(answer, "JWT")["JWT"][0])
        opened = self.launch(
            teacher, "teacher", "Instructor", context, link, self.items[-1]["custom"]
        )
        assert teacher.get(opened).location == contest
        return self.items[-1]

    def from_tool(self, token, audience):
        key = jwt.PyJWKClient(self.keys_url).get_signing_key_from_jwt(token)
        options = {"require": ["exp", "iat"]}
        return jwt.decode(token, key, ["RS256"], options, audience=audience, issuer=self.client_id)

    def take_items(self, token):
        body = self.from_tool(token, self.url)
        wanted = {
            LTI + "message_type": "LtiDeepLinkingResponse",
            LTI + "version": "1.3.0",
            LTI + "deployment_id": self.deployment,
            DL + "data": "opaque",
        }
        assert wanted.items() <= body.items() and body["nonce"]
        [item] = body[DL + "content_items"]
        assert (item["type"], item["url"]) == ("ltiResourceLink", self.launch_url)
        self.items.append(item)

    def give_token(self, form):
        assert form["grant_type"] == "client_credentials" and form["scope"] == AGS + "scope/score"
        assert (
            form["client_assertion_type"]
            == "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
        )
        body = self.from_tool(form["client_assertion"], self.url + "/token")
        assert body["sub"] == self.client_id and body["jti"] not in self._tokens
        self._tokens |= {body["jti"], token := secrets.token_hex()}
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600}

    def take_score(self, link, headers, score):
        assert headers["Authorization"].removeprefix("Bearer ") in self._tokens
        assert headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
        assert re.fullmatch(r"[\d-]{10}T[\d:]{8}\.\d+(Z|[+-][\d:]+)", score["timestamp"])
        progress = score["activityProgress"], score["gradingProgress"]
        is_graded = "scoreGiven" in score
        assert progress == (
            ("Completed", "FullyGraded") if is_graded else ("Initialized", "NotReady")
        )
        cell, stamp = (
            (link, score["userId"]),
            int(datetime.fromisoformat(score["timestamp"]).timestamp()),
        )
        assert stamp > self._stamps.get(cell, 0)
        self._stamps[cell] = stamp
        self.grades[cell] = 100 * score["scoreGiven"] / score["scoreMaximum"] if is_graded else None
        self.received.append((*cell, self.grades[cell]))

    def answer(self, url, headers, body):
        query, form = dict(parse_qsl(url.query)), dict(parse_qsl(body))
        self.paths.append(url.path)
        match url.path.split("/")[1:]:
            case ["keys"]:
                key = jwt.algorithms.RSAAlgorithm.to_jwk(key_pair("lms").public_key(), as_dict=True)
                return 200, json.dumps({"keys": [key | {"kid": "k1"}]})
            case ["token"]:
                return 200, json.dumps(self.give_token(form))
            case ["items", link, "scores"] if query == {"type_id": "1"}:
                if failing := self.failing:
                    return failing
                self.take_score(link, headers, json.loads(body))
                return 204, ""
            case ["page"]:
                return 200, f'<iframe width="600" height="300" src="/frame?{url.query}"></iframe>'
            case ["frame"]:
                return 200, self_posting(
                    self.login_url, self.login_fields(json.loads(query["claims"]))
                )
            case ["auth"]:
                return 200, self_posting(self.launch_url, self.authorise(query))
            case ["picked"]:
                self.take_items(form["JWT"])
                return 200, f"<p>Picked in: {headers['Sec-Fetch-Dest']}"
        return 404, "{}"
