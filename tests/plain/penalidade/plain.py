def factors(value, prime):
    count = 0
    while value % prime == 0:
        value //= prime
        count += 1
    return count


def fewest(prime):
    best = [[float("inf")] * n for _ in range(n)]
    for i in range(n):
        for j in range(n):
            if board[i][j] == 0:
                continue
            before = 0 if i == j == 0 else float("inf")
            if i > 0:
                before = min(before, best[i - 1][j])
            if j > 0:
                before = min(before, best[i][j - 1])
            best[i][j] = before + factors(board[i][j], prime)
    return best[n - 1][n - 1]


n = int(input())
board = [list(map(int, input().split())) for _ in range(n)]
print(min(fewest(2), fewest(5)))
