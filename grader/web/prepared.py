"""Queries whose SQL is written once. The ORM takes several times longer to write a small query than
the database does to answer it, and every page asks the same few. No row is ever kept."""

import copy
import secrets
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

_P = ParamSpec("_P")
_Row = TypeVar("_Row")
_SHAPES_KEPT = 256
_KEYS = range(2**30)  # The ORM itself deals with what a column might not hold.
_BLANK_TEXT = secrets.token_hex(8)


class _Statement(NamedTuple):
    queryset: QuerySet[Any, Any]
    compiler: Any
    sql: str
    parameters: tuple[object, ...]  # With `blanks` where the arguments go.
    blanks: tuple[object, ...]

    def rows(self, arguments: tuple[object, ...]) -> list[Any]:
        given = dict(zip(self.blanks, arguments, strict=True))
        parameters = tuple(given.get(each, each) for each in self.parameters)
        compiler, queryset = copy.copy(self.compiler), self.queryset.all()
        compiler.connection = connections[DEFAULT_DB_ALIAS]  # Each thread has its own.
        compiler.as_sql = lambda: (self.sql, parameters)
        vars(queryset.query)["get_compiler"] = lambda *_, **__: compiler
        return [*queryset]


def prepared(select: Callable[_P, QuerySet[Any, _Row]]) -> Callable[_P, list[_Row]]:
    """Make a function that selects rows return them, by SQL that is kept.

    Its positional arguments are keys or texts, which it may only hand to exact lookups. Whatever
    else shapes the query is a keyword argument, and each value of it has its statement."""
    build: Callable[..., QuerySet[Any, _Row]] = select

    def statement_for(kinds: tuple[type, ...], **shape: object) -> _Statement | None:
        blanks = tuple(
            _KEYS.stop + at if kind is int else f"{_BLANK_TEXT}{at}"
            for at, kind in enumerate(kinds)
        )
        queryset = build(*blanks, **shape)
        compiler = queryset.all().query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            sql, parameters = compiler.as_sql()
        except EmptyResultSet:
            return None
        return _Statement(queryset, compiler, sql, tuple(parameters), blanks)

    kept: Callable[..., _Statement | None] = lru_cache(_SHAPES_KEPT)(statement_for)

    @wraps(select)
    def rows(*arguments: _P.args, **shape: _P.kwargs) -> list[_Row]:
        are_plain = all(type(e) is str or (type(e) is int and e in _KEYS) for e in arguments)
        if are_plain and (statement := kept(tuple(map(type, arguments)), **shape)):
            return statement.rows(arguments)
        return [*select(*arguments, **shape)]

    return rows
