"""Recurses once for each cell of a path, and Python stops at a depth of 1000."""

from functools import cache

INF = 10**9

n = int(input())
board = [list(map(int, input().split())) for _ in range(n)]


def exponent(value, prime):
    count = 0
    while value % prime == 0:
        value //= prime
        count += 1
    return count


@cache
def fewest(r, c, prime):
    if r == n or c == n or board[r][c] == 0:
        return INF
    rest = 0 if r == c == n - 1 else min(fewest(r + 1, c, prime), fewest(r, c + 1, prime))
    return rest + exponent(board[r][c], prime)


print(min(fewest(0, 0, 2), fewest(0, 0, 5)))
