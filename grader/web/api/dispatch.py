"""Turning a request into a call of an endpoint, and its value or error into a reply."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, get_type_hints

import msgspec
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.csrf import csrf_exempt

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.web.api.calls import ApiCall, Endpoint
from grader.web.errors import HttpError, not_found
from grader.web.services.tokens import authenticate
from grader.web.site import SITE
from grader.web.views.errors import FAILED, fault, report_failure

JSON = "application/json"


def view_of(endpoints: Mapping[str, Endpoint]) -> Callable[..., HttpResponseBase]:
    """Make the view for one address, from its endpoints by method."""

    @csrf_exempt  # No cookie is read here, so another site has nothing to ride on.
    def view(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            if not endpoints:
                raise not_found()
            if not (endpoint := endpoints.get(request.method or "")):
                reply = fault(405, msg("This address is not for that kind of request."))
                reply["Allow"] = ", ".join(endpoints)
                return reply
            return _run(endpoint, request, arguments)
        except InputError as error:
            return fault(error.status if isinstance(error, HttpError) else 400, error.message)
        except Exception:
            report_failure(request)
            return fault(500, FAILED)

    return view


@cache
def types_of(endpoint: Endpoint) -> dict[str, Any]:
    return get_type_hints(endpoint.run)


def _run(endpoint: Endpoint, request: HttpRequest, arguments: dict[str, Any]) -> HttpResponseBase:
    call = ApiCall(request, None, None)
    if not endpoint.is_open:
        header = request.headers.get("Authorization", "")
        token = authenticate(request.META[SITE], header, call.now)
        call = ApiCall(request, token.account, token)
    if kind := types_of(endpoint).get("body"):
        arguments["body"] = _body(request, kind)
    value = endpoint.run(call, **arguments)
    return HttpResponse(b"" if value is None else msgspec.json.encode(value), JSON, endpoint.status)


def _body(request: HttpRequest, kind: type[object]) -> object:
    try:
        return msgspec.json.decode(request.body, type=kind)
    except (ValueError, RecursionError) as error:
        why = msg("The body is not the JSON that this address takes: {detail}", detail=str(error))
        raise HttpError(400, why) from None
