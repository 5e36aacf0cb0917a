"""A mistake that a student might make. `grader verify` checks that some test catches it."""

n = int(input())
largest, where = 0, 1  # Wrong if every value is negative.
for position, value in enumerate(map(int, input().split()), start=1):
    if value > largest:
        largest, where = value, position
print(where)
