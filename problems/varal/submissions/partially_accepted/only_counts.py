"""Knows the formula, and leaves the shirts as they came."""

n = int(input())
shirts = input().split()
print(max(0, 2 * max(map(shirts.count, set(shirts))) - n - 1))
print(*shirts)
