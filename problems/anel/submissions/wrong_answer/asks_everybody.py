"""Asks one child after another, which takes too many questions."""

for child in range(1, int(input()) + 1):
    print("?", child, flush=True)
    if int(input()) == 0:
        print("!", child, flush=True)
        break
