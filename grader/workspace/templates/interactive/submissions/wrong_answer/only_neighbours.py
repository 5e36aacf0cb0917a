"""A mistake that a student might make. `grader verify` checks that some test catches it."""

n = int(input())
best = 1
for position in range(2, n + 1):
    print("?", position, position - 1, flush=True)  # It should compare with the best so far.
    if int(input()) == 1:
        best = position
print("!", best, flush=True)
