"""Gives other right answers than the reference, which tries the output validator."""

n = int(input())
values = list(map(int, input().split()))
print(n - values[::-1].index(max(values)))
