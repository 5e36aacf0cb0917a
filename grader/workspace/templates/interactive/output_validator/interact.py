"""The interactor: it runs beside the student's program, and plays the judge's part."""

from checker import Dialogue, interact


def talk(game: Dialogue) -> None:
    # The student never sees the test's input, only what is sent.
    n = game.input.integer()
    values = game.input.integers(n)
    game.send(n)

    # Give bounds to all that a student prints. Anything else is then a wrong answer.
    def chosen_value() -> int:
        return values[game.output.integer(1, n, "a position") - 1]

    questions = 0
    while game.output.choice(["?", "!"], "the first word of a line") == "?":
        questions += 1
        game.output.require(questions <= n - 1, "too many questions")
        first, second = chosen_value(), chosen_value()
        game.send(1 if first > second else 0)

    # On the problem's tests, only you see the message. Add team="..." to tell the student.
    game.output.require(chosen_value() == max(values), "that is not the largest")
    # Reaching the end accepts, unless the student prints more.


if __name__ == "__main__":
    interact(talk)
