"""Forgets that there cannot be fewer than no clashes."""

from collections import Counter

n = int(input())
counts = Counter(input().split()).most_common()
shirts = [colour for colour, count in counts for _ in range(count)]
order = shirts[:]
order[::2], order[1::2] = shirts[: (n + 1) // 2], shirts[(n + 1) // 2 :]
print(2 * counts[0][1] - n - 1)
print(*order)
