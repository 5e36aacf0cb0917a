"""Rendering a form's widgets. Most are the same on every page, and Django's templates are slow."""

import marshal
from functools import lru_cache
from typing import Any

from django.forms.renderers import DjangoTemplates
from django.utils.translation import get_language

_KEPT, _MOST_BYTES = 256, 8192


class WidgetRenderer(DjangoTemplates):
    """Keeps a widget's markup under all that it was made from, so none is ever out of date."""

    def __init__(self) -> None:
        self._kept = lru_cache(_KEPT)(self._render_packed)

    def render(self, template_name: str, context: dict[str, Any], request: Any = None) -> str:
        try:  # Only built-in types pass, so markup is never taken for text, nor text for markup.
            packed = marshal.dumps(context, 2)  # Later versions also depend on objects' identity.
        except ValueError:
            packed = b""
        if request is None and 0 < len(packed) <= _MOST_BYTES:
            return self._kept(template_name, packed, get_language())
        return super().render(template_name, context, request)

    def _render_packed(self, template_name: str, packed: bytes, _language: str) -> str:
        return super().render(template_name, marshal.loads(packed))
