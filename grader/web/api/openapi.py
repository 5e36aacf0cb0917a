"""The OpenAPI description, made from the endpoints' annotations and docstrings."""

import inspect
import re
from collections.abc import Sequence
from functools import cache
from types import NoneType
from typing import Any, get_origin

import msgspec

from grader._version import __version__
from grader.remote.schema import PREFIX, ApiFault, ApiFile, ApiPage
from grader.web.api.calls import KEY_HEADER, LARGEST_KEY, LONGEST_KEY, Endpoint
from grader.web.api.dispatch import JSON, types_of
from grader.web.limits import API_PAGE, LARGEST_API_PAGE

_Json = dict[str, Any]
_BLANK = re.compile(r"<(key:)?(\w+)>")
_KEY = {"type": "integer", "minimum": 0, "maximum": LARGEST_KEY}
_LIMIT = {"type": "integer", "minimum": 1, "maximum": LARGEST_API_PAGE, "default": API_PAGE}
_FAULTS = {
    "400": "The request is malformed, or its files are not taken.",
    "401": "The token or the password is wrong.",
    "403": "Your role, or the time, does not allow it.",
    "404": "It does not exist, or is not open to you.",
    "409": "It cannot be done as things stand.",
    "413": "The request is too large.",
    "429": "Too many requests.",
}


@cache
def description_of(endpoints: Sequence[Endpoint]) -> _Json:
    used = (types_of(each).get(key) for each in endpoints for key in ("body", "return"))
    kinds = [*dict.fromkeys([ApiFault, *filter(None, used)])]
    references, components = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    components[ApiFile.__name__]["oneOf"] = [  # Its type cannot say that it has just one of them.
        {"required": [key], "properties": {key: {"type": "string"}}} for key in ("text", "data")
    ]
    contents = {k: {JSON: {"schema": each}} for k, each in zip(kinds, references, strict=True)}
    paths: dict[str, _Json] = {}
    for each in endpoints:
        address = PREFIX + _BLANK.sub(r"{\2}", each.pattern)
        paths.setdefault(address, {})[each.method.lower()] = _operation(each, contents)
    return {
        "openapi": "3.1.0",
        "info": {"title": "grader", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(endpoint: Endpoint, contents: dict[Any, _Json]) -> _Json:
    types = types_of(endpoint)
    done = {} if types["return"] is NoneType else {"content": contents[types["return"]]}
    faults = {k: {"description": v, "content": contents[ApiFault]} for k, v in _FAULTS.items()}
    operation: _Json = {
        "operationId": endpoint.run.__name__,
        "description": inspect.getdoc(endpoint.run),
        "parameters": _parameters(endpoint),
        "responses": {str(endpoint.status): {"description": "Done.", **done}, **faults},
    }
    if body := types.get("body"):
        operation["requestBody"] = {"required": True, "content": contents[body]}
    return operation | ({"security": []} if endpoint.is_open else {})


def _parameters(endpoint: Endpoint) -> list[_Json]:
    text = {"type": "string", "minLength": 1}
    found = [
        {"name": name, "in": "path", "required": True, "schema": _KEY if is_key else text}
        for is_key, name in _BLANK.findall(endpoint.pattern)
    ]
    if get_origin(types_of(endpoint)["return"]) is ApiPage:
        found.append({"name": "limit", "in": "query", "schema": _LIMIT})
        found.append({"name": "after", "in": "query", "schema": _KEY})
    if endpoint.is_idempotent:
        schema = {"type": "string", "maxLength": LONGEST_KEY}
        found.append({"name": KEY_HEADER, "in": "header", "schema": schema})
    return found
