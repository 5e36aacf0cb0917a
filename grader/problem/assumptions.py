"""The advice that goes with a limit which was assumed."""

from grader.model.messages import Message, msg


def with_option(assumption: Message, option: str) -> Message:
    return msg("{assumption} {option} sets another.", assumption=assumption, option=option)


def without_option(assumption: Message) -> Message:
    """Drop the advice to use an option, for a reader who has no command line."""
    plain = assumption.arguments.get("assumption")
    return plain if isinstance(plain, Message) else assumption
