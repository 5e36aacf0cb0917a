"""Forgets that there cannot be fewer than no clashes."""

n = int(input())
shirts = input().split()
print(2 * max(map(shirts.count, set(shirts))) - n - 1)
print(*shirts)
