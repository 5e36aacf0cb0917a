"""Solves the first subtask: takes every shirt that is not 1 for a 2."""

n = int(input())
ones = input().split().count("1")
(few, rare), (many, common) = sorted([(ones, 1), (n - ones, 2)])
print(max(0, many - few - 1))
print(*[common, rare] * few, *[common] * (many - few))
