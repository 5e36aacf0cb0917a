"""Translatable messages, kept as a template and arguments until the reader's language is known."""

import gettext
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from msgspec import Struct

DOMAIN = "grader"
LOCALE_FOLDER = Path(__file__).parent.parent / "locale"
_READER = ContextVar("reader", default="")


@contextmanager
def reading_in(language: str) -> Iterator[None]:
    """Override the locale's language for this thread alone: a server has many readers at once."""
    token = _READER.set(language)
    try:
        yield
    finally:
        _READER.reset(token)


def reader_language() -> str:
    """Return `en` or `pt`. Left to itself, gettext would read LANGUAGE=en:pt as Portuguese."""
    settings = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    codes = (_READER.get() or next(filter(None, settings), "")).split(":")
    return next((code[:2] for code in codes if code.startswith(("en", "pt"))), "en")


class Message(Struct, frozen=True):
    """A text for people, which is translated when it is shown."""

    template: str
    arguments: "dict[str, str | int | float | Message]" = {}
    versions: dict[str, str] = {}  # Translations that came with the text, by language.

    def __str__(self) -> str:
        """Render it in the reader's language."""
        return self.render()

    def __bool__(self) -> bool:
        return bool(self.template)

    def replacing(self, old: str, new: str) -> "Message":
        """Return it with a text, such as a path, replaced in every argument."""
        arguments = dict(self.arguments)
        for name, value in arguments.items():
            if isinstance(value, Message):
                arguments[name] = value.replacing(old, new)
            elif isinstance(value, str):
                arguments[name] = value.replace(old, new)
        return Message(self.template, arguments, self.versions)

    def render(self, language: str | None = None) -> str:
        if not self.template:
            return ""
        chosen = (language or reader_language()).replace("-", "_")
        if chosen == "en":
            return self._render(chosen, gettext.NullTranslations())
        catalogue = gettext.translation(DOMAIN, LOCALE_FOLDER, [chosen], fallback=True)
        return self._render(chosen[:2], catalogue)

    def _render(self, language: str, catalogue: gettext.NullTranslations) -> str:
        if language in self.versions:
            return self.versions[language]

        def shown(value: str | float | Message) -> str:
            if isinstance(value, Message):
                return value._render(language, catalogue) if value else ""
            if isinstance(value, float):
                whole, _, fraction = f"{value:.3f}".rstrip("0").partition(".")
                if not fraction:
                    return whole
                number = msg("{whole}.{fraction}", whole=whole, fraction=fraction)
                return number._render(language, catalogue)
            return str(value)

        arguments = {name: shown(value) for name, value in self.arguments.items()}
        return catalogue.gettext(self.template).format_map(arguments)


def msg(template: str, /, **arguments: object) -> Message:
    """Make a message. `template` must be a literal: the tests look for its translation."""
    return Message(
        template,
        {
            name: value if isinstance(value, int | float | Message) else str(value)
            for name, value in arguments.items()
        },
    )


def joined(messages: list[Message], separator: str = "\n") -> Message:
    arguments = {f"m{number}": message for number, message in enumerate(messages)}
    return Message(separator.join(f"{{{name}}}" for name in arguments), dict(arguments))


def verbatim(text: str) -> Message:
    """Make a message of a text that is not ours, and so is not translated."""
    return Message("{text}", {"text": text})


def in_languages(texts: dict[str, str]) -> Message:
    """Make a message of translations, by codes such as `pt-BR`. The first is the fallback."""
    versions = {code[:2].lower(): text for code, text in texts.items()}
    return Message("{text}", {"text": next(iter(texts.values()))}, versions)


NO_MESSAGE = Message("")
