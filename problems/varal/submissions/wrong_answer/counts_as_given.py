"""Counts the clashes of the order in which the shirts came."""

n = int(input())
shirts = input().split()
print(sum(shirts[i - 1] == shirts[i] for i in range(1, n)))
print(*shirts)
