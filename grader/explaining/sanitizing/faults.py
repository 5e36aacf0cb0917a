"""The faults that we can name, and our words for them."""

from enum import Enum, auto

from grader.model.messages import Message, msg


class Fault(Enum):
    """Where one line has several, the earliest here says the most."""

    EMPTY_CONTAINER = auto()
    END_ITERATOR = auto()
    CONTAINER_INDEX = auto()
    GLOBAL_INDEX = auto()
    LOCAL_INDEX = auto()
    INDEX = auto()
    NULL_POINTER = auto()
    USE_AFTER_FREE = auto()
    HEAP_INDEX = auto()
    BAD_SIZE = auto()
    BAD_FREE = auto()
    BAD_ADDRESS = auto()
    DIVISION_BY_ZERO = auto()
    SIGNED_OVERFLOW = auto()
    RECURSION = auto()
    FULL_STACK = auto()
    NO_RETURN = auto()
    OUT_OF_RANGE = auto()
    NOT_A_NUMBER = auto()
    EXCEPTION = auto()
    ASSERTION = auto()
    ABORT = auto()


def words_for(fault: Fault) -> tuple[Message, Message]:
    """A label, and a cause that follows "On line 7, "."""
    index = msg("an index is out of range")
    exception = msg("an exception is not caught")
    return {
        Fault.EMPTY_CONTAINER: (
            msg("an empty container is used"),
            msg("the program reads or removes an element of an empty container"),
        ),
        Fault.END_ITERATOR: (
            msg("end() is used as an element"),
            msg("the program uses end(), which is no element, as after a find that found nothing"),
        ),
        Fault.CONTAINER_INDEX: (
            index,
            msg("an index is out of range for a vector, string or other container"),
        ),
        Fault.GLOBAL_INDEX: (index, msg("the program goes outside a global array")),
        Fault.LOCAL_INDEX: (index, msg("the program goes outside a local array")),
        Fault.INDEX: (index, msg("an index is out of range for its array")),
        Fault.HEAP_INDEX: (
            index,
            msg("the program goes outside the memory that it got from malloc, new or a container"),
        ),
        Fault.NULL_POINTER: (msg("a null pointer is used"), msg("the program uses a null pointer")),
        Fault.USE_AFTER_FREE: (
            msg("freed memory is used"),
            msg("the program uses memory that was freed, or a variable that no longer exists"),
        ),
        Fault.BAD_SIZE: (
            msg("an array has an impossible size"),
            msg("an array or container is given a size that is not positive, or is far too large"),
        ),
        Fault.BAD_FREE: (
            msg("memory is freed wrongly"),
            msg("the program frees memory that is already free, or that was never allocated"),
        ),
        Fault.BAD_ADDRESS: (
            msg("an invalid address is used"),
            msg(
                "the program uses memory that is not its own, as with a pointer that is null or "
                "was never set, an index far out of range, or a scanf without &"
            ),
        ),
        Fault.DIVISION_BY_ZERO: (
            msg("division by zero"),
            msg("the program divides by zero, or takes a remainder by zero"),
        ),
        Fault.SIGNED_OVERFLOW: (
            msg("an integer overflows"),
            msg("a result does not fit in its integer type"),
        ),
        Fault.RECURSION: (
            msg("the recursion is endless or too deep"),
            msg("a recursion never ends, or goes too deep"),
        ),
        Fault.FULL_STACK: (
            msg("the local arrays are too large"),
            msg("the local arrays do not fit in the stack"),
        ),
        Fault.NO_RETURN: (
            msg("a function returns no value"),
            msg("there is a function that should return a value, but ends without a return"),
        ),
        Fault.OUT_OF_RANGE: (
            exception,
            msg(
                "a position, key or number is out of range, as in at, substr or stoi, and the "
                "exception is not caught"
            ),
        ),
        Fault.NOT_A_NUMBER: (
            exception,
            msg(
                "an argument is invalid, as when stoi is given text that is no number, and the "
                "exception is not caught"
            ),
        ),
        Fault.EXCEPTION: (exception, msg("an exception is thrown, and nothing catches it")),
        Fault.ASSERTION: (msg("an assert fails"), msg("the condition of an assert is false")),
        Fault.ABORT: (msg("the program aborts"), msg("the program aborts")),
    }[fault]
