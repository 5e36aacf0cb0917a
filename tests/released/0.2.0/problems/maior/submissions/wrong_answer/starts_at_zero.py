"""A mistake that a student might make. `grader verify` checks that some test catches it."""

n = int(input())
largest = 0  # Wrong if every value is negative.
for value in map(int, input().split()):
    largest = max(largest, value)
print(largest)
