"""Hang the shirts that must clash. Then, colour by colour and the commonest first, fill every
other position, and then those between."""

from collections import Counter


def main() -> None:
    n = int(input())
    counts = Counter(map(int, input().split())).most_common()
    shirts = [colour for colour, count in counts for _ in range(count)]
    clashes = max(0, 2 * counts[0][1] - n - 1)
    middle = clashes + (n - clashes + 1) // 2
    order = shirts[:]
    order[clashes::2], order[clashes + 1 :: 2] = shirts[clashes:middle], shirts[middle:]
    print(clashes)
    print(*order)


if __name__ == "__main__":
    main()
