"""The reference solution. What it prints becomes the answer of each secret test."""

n = int(input())
values = list(map(int, input().split()))
print(max(values))
