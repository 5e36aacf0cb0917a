"""Prints the fewest clashes, and no second line."""

n = int(input())
shirts = input().split()
print(max(0, 2 * max(map(shirts.count, set(shirts))) - n - 1))
