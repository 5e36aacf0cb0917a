"""The reference solution. What it prints is the answer that the output validator is given."""

n = int(input())
values = list(map(int, input().split()))
print(values.index(max(values)) + 1)
