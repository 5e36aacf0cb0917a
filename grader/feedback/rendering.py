"""The Jinja environment of every page: it escapes each value, and translates messages."""

import base64
import gettext
import hashlib
import math
from collections.abc import MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, pass_context
from markupsafe import Markup, escape

from grader.feedback import repairs
from grader.feedback.panes import NOT_WHOLE, panes_of
from grader.feedback.rows import rows_of
from grader.feedback.template_cache import template_cache
from grader.feedback.verdict_names import VERDICT_NAMES
from grader.feedback.visible import visible
from grader.model.messages import DOMAIN, LOCALE_FOLDER, Message, msg


class _Pages(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Share the globals: Jinja's chain of them is slow to copy for each page and import."""
        return super().make_globals(d) if d else self.globals


def environment(package: str, language: str) -> Environment:
    """Return `package`'s templates in one language. They may import this package's templates."""
    catalogue = gettext.translation(DOMAIN, LOCALE_FOLDER, [language], fallback=True)
    point = msg("{number}", number=0.5).render(language)[1]

    @cache
    def without_blanks(template: str) -> str:
        return Message(template).render(language)

    def as_text(value: object) -> object:
        if type(value) is Markup:
            return value
        if isinstance(value, Message):
            value = value.render(language) if value.arguments else without_blanks(value.template)
        return visible(value) if isinstance(value, str) else value

    def with_text_blanks(translate: Any) -> object:
        """Pass a message's blanks through `as_text`: once filled, it is markup, and left alone."""
        return pass_context(
            lambda *given, **blanks: translate(
                *given, **{name: as_text(value) for name, value in blanks.items()}
            )
        )

    @cache
    def translated(text: str) -> Markup:
        # Jinja takes a translation for markup. Ours are text, and some stand in attributes.
        return escape(catalogue.gettext(text))

    @cache
    def without_filling(text: str) -> Markup:
        return translated(text) % {}

    def translate(text: str, /, **blanks: object) -> Markup:
        """Do what Jinja's `gettext` does, which takes four calls through its context."""
        if not blanks:
            return without_filling(text)
        return translated(text) % {name: as_text(value) for name, value in blanks.items()}

    def number(value: float, decimals: int = 2) -> str:
        return f"{value:.{decimals}f}".rstrip("0").rstrip(".").replace(".", point)

    def out_of(points: float, most: float) -> str:
        return number(points) if math.isinf(most) else f"{number(points)} / {number(most)}"

    pages = _Pages(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("grader.feedback")]),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        finalize=as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=template_cache(package, language, Path(__file__).read_bytes()),
    )
    pages.install_gettext_callables(  # type: ignore[attr-defined]
        translated,
        lambda one, many, count: escape(catalogue.ngettext(one, many, count)),
        newstyle=True,
    )
    pages.globals.update(
        _=translate, gettext=translate, ngettext=with_text_blanks(pages.globals["ngettext"])
    )
    pages.filters.update(number=number, out_of=out_of)
    pages.globals.update(
        panes_of=panes_of,
        rows_of=rows_of,
        repairs=repairs,
        not_whole=NOT_WHOLE,
        verdict_names={verdict: name.render(language) for verdict, name in VERDICT_NAMES.items()},
        language="pt-BR" if language == "pt" else language,
    )
    return pages


def inline(pages: Environment, *names: str) -> tuple[Markup, str]:
    """Return our own style or script files as one text, and its name in a content policy."""
    assert pages.loader
    text = "".join(pages.loader.get_source(pages, name)[0] for name in names)
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return Markup(text), f"'sha256-{digest}'"
