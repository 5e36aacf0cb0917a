"""The advice that goes with a limit which was assumed."""

from grader.model.messages import Message, msg


def with_option(assumption: Message, option: str) -> Message:
    return msg("{assumption} {option} sets another.", assumption=assumption, option=option)
