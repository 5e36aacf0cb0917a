"""How long work tells its caller what is going on."""

from grader.model.messages import Message


class Progress:
    """Ignores everything; a caller that shows progress overrides these."""

    def step(self, what: Message, done: int = 0, total: int | None = None) -> None:
        """What is being done now."""

    def warn(self, warning: Message) -> None:
        """Something is doubtful, and the work goes on."""
