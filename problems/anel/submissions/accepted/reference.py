"""The first reply leaves two candidates, and the second question goes to one of them."""


def ask(child: int) -> int:
    print("?", child, flush=True)
    return int(input())


def main() -> None:
    n = int(input())
    steps = ask(1)
    print("!", 1 + steps if ask(1 + steps) == 0 else n + 1 - steps, flush=True)


if __name__ == "__main__":
    main()
