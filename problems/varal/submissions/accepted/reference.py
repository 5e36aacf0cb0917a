"""Colour by colour, the commonest first: fill every other position, and then those between."""

from collections import Counter


def main() -> None:
    n = int(input())
    counts = Counter(map(int, input().split())).most_common()
    shirts = [colour for colour, count in counts for _ in range(count)]
    half = (n + 1) // 2
    order = [0] * n
    order[::2], order[1::2] = shirts[:half], shirts[half:]
    print(max(0, 2 * counts[0][1] - n - 1))
    print(*order)


if __name__ == "__main__":
    main()
