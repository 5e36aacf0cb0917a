"""What every reply carries, and the language in which it is written."""

from collections.abc import Iterable

from django.utils.translation.trans_real import parse_accept_lang_header

from grader.app.serving.handout import LANGUAGES
from grader.model.messages import reader_language

LANGUAGE_COOKIE = "grader_language"


def content_policy(forms_to: Iterable[str] = (), framed_by: str = "'none'") -> str:
    forms = " ".join(("'self'", *forms_to))
    return (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        f"img-src data:; form-action {forms}; base-uri 'none'; frame-ancestors {framed_by}"
    )


HEADERS = {
    "Content-Security-Policy": content_policy(),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",  # The next student at this machine has a back button.
}


def language_for(accept_language: str, *chosen: str) -> str:
    """Return the first language that we have: of those chosen, and then of the browser's."""
    accepted = (code[:2] for code, _ in parse_accept_lang_header(accept_language))
    return next((each for each in (*chosen, *accepted) if each in LANGUAGES), reader_language())
