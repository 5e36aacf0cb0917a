"""Compares the first box with its neighbours, but as text, so "10" comes before "9"."""

n = int(input())
case = [input().split() for _ in range(n)]
if case[0][0] < case[0][1]:
    print(0 if case[0][0] < case[1][0] else 3)
else:
    print(1 if case[0][0] < case[1][0] else 2)
