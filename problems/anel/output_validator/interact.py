"""Plays the children of Passa-anel."""

from checker import Dialogue, interact

MAX_QUESTIONS = 2


def talk(game: Dialogue) -> None:
    n, ring = game.input.integers(2)
    game.send(n)
    questions = 0
    while game.output.choice(["?", "!"], "the first word of a line") == "?":
        questions += 1
        game.output.require(questions <= MAX_QUESTIONS, f"more than {MAX_QUESTIONS} questions")
        steps = abs(game.output.integer(1, n, "the child asked") - ring)
        game.send(min(steps, n - steps))
    guess = game.output.integer(1, n, "the child named")
    game.output.require(guess == ring, f"child {ring} has the ring, not child {guess}")


if __name__ == "__main__":
    interact(talk)
