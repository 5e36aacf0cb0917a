"""The reference solution. It flushes each line, or the interactor would never get it."""

n = int(input())
best = 1
for position in range(2, n + 1):
    print("?", position, best, flush=True)
    if int(input()) == 1:
        best = position
print("!", best, flush=True)
