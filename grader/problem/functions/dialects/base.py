"""What every language's dialect provides."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from grader.model.messages import NO_MESSAGE, Message, msg
from grader.problem.functions.signature import ANY, NONE, FunctionSpec


class FunctionDialect(ABC):
    """How a language spells a signature, and which ones it cannot."""

    missing_kinds: Collection[str] = ()  # Of ValueType.
    reserved: Collection[str] = ()
    has_exceptions = True
    has_big_integers = True
    can_resize = True  # A function can change the length of a list that it is given.

    @abstractmethod
    def declaration(self, spec: FunctionSpec) -> str:
        """Return the function's first line, with no brace or colon."""

    @abstractmethod
    def starter(self, spec: FunctionSpec) -> str:
        """Return a file that compiles, for the student to fill in."""

    def obstacle(self, spec: FunctionSpec) -> Message:
        """Name what the language cannot express of this function, if anything."""
        signature = spec.signature
        types = signature.types[:-1] if signature.returns == NONE else signature.types
        for each in types:
            if each.kind in self.missing_kinds:
                if each == ANY:
                    return msg("a value whose type the signature does not give")
                return msg("the type {type}", type=each)
        if signature.name in self.reserved:
            return msg("a function named {name}", name=signature.name)
        if spec.raises and not self.has_exceptions:
            return msg("the exceptions that the tests expect")
        if spec.has_big_integers and not self.has_big_integers:
            return msg("the tests' integers of over 64 bits")
        if spec.resizes and not self.can_resize:
            return msg("a change in the length of an argument")
        return NO_MESSAGE

    def usable(self, name: str) -> str:
        """Return a parameter's name, changed if the language reserves it."""
        return f"{name}_" if name in self.reserved else name
