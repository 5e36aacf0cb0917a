"""Forgets that the shorter way may go through child N."""

input()
print("? 1", flush=True)
print("!", 1 + int(input()), flush=True)
