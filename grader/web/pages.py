"""The templates, and the one style sheet and scripts that they load."""

import json
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from importlib.resources import files
from pathlib import Path

from django.urls import reverse
from jinja2 import Environment

from grader.app.serving.handout import LANGUAGES, statement_style
from grader.feedback.rendering import environment
from grader.storage.files import digest
from grader.web.limits import REQUEST_BYTES, REQUEST_FILES, SHORTEST_PASSWORD, SLIPS_MINUTES
from grader.web.script_words import words_in

_STATIC = Path(__file__).with_name("static")
_DAYS = {"en": "%Y-%m-%d", "pt": "%d/%m/%Y"}


def assets() -> dict[str, bytes]:
    """Return the style sheet and the scripts, by file name. Each name has a digest in it, so that
    browsers may keep the file for ever.

    The files in static/ are joined, judge.css and judge.js first, and every page loads them. Each
    folder there is one more script, for the pages that ask for it."""
    own, feedback = _STATIC, files("grader.feedback") / "templates"
    styles = (feedback / "feedback.css").read_bytes() + statement_style()
    contents = {"css": styles + _joined(own, ".css"), "js": _preamble() + _joined(own, ".js")}
    for folder in filter(Path.is_dir, own.iterdir()):
        contents[f"{folder.name}.js"] = _joined(folder, ".js")
    return {f"{digest(content)[:12]}.{kind}": content for kind, content in contents.items()}


def _preamble() -> bytes:
    """Write what the scripts need from the server, as the constant `fromServer`."""
    words = {language: words_in(language) for language in LANGUAGES}
    given = {"words": words, "mostBytes": REQUEST_BYTES, "mostFiles": REQUEST_FILES}
    return f'"use strict";\nconst fromServer = {json.dumps(given)};\n'.encode()


def _joined(folder: Path, suffix: str) -> bytes:
    paths = sorted(folder.glob(f"*{suffix}"), key=lambda path: (path.stem != "judge", path.name))
    return b"\n".join(path.read_bytes() for path in paths)


def environments(assets: Mapping[str, bytes]) -> dict[str, Environment]:
    """Return the server's templates in each language, by the language's code."""
    found = {language: environment("grader.web", language) for language in LANGUAGES}
    for language, pages in found.items():
        pages.filters.update(moment=partial(_moment, _DAYS[language]), zone=_zone)
        pages.globals.update(url=url, asset={name.partition(".")[2]: name for name in assets})
        pages.globals.update(shortest_password=SHORTEST_PASSWORD, slips_minutes=SLIPS_MINUTES)
        pages.globals.update(request_bytes=REQUEST_BYTES, request_files=REQUEST_FILES)
    return found


def url(route: str, *arguments: object) -> str:
    return reverse(route, args=arguments)


def _moment(day: str, when: datetime, seconds: bool = False) -> str:
    return when.astimezone().strftime(f"{day} %H:%M:%S" if seconds else f"{day} %H:%M")


def _zone(when: datetime) -> str:
    offset = when.astimezone().strftime("%z")
    return f"UTC{offset[:3]}:{offset[3:5]}"
