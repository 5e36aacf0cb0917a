"""The ways in which tests spell their arguments."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from grader.model.errors import InputError
from grader.problem.functions.calls import call_text, parse_call
from grader.problem.functions.literals import Value
from grader.problem.functions.signature import Signature


class CallForm(ABC):
    """What tests have in common when they differ only in their arguments."""

    is_plain = True  # It is one call and no more, so it gives nothing away of a secret test.

    @abstractmethod
    def arguments_in(self, text: str) -> list[Value] | None:
        """Return the arguments of an input, or None if it has another form."""

    @abstractmethod
    def text_of(self, arguments: Sequence[Value]) -> str:
        """Return the input that has these arguments. A student may read it."""

    def code_of(self, arguments: Sequence[Value]) -> str:
        """Return the code of the test that has these arguments, if it has any."""
        return ""


class SignatureForm(CallForm):
    """The calls of a function exercise."""

    def __init__(self, signature: Signature) -> None:
        self._signature = signature

    def arguments_in(self, text: str) -> list[Value] | None:
        try:
            return parse_call(self._signature, text)
        except InputError:
            return None

    def text_of(self, arguments: Sequence[Value]) -> str:
        return call_text(self._signature, arguments)
