"""The brute force: turn the case counter-clockwise until every row and column increases."""


def is_sorted(case):
    n = len(case)
    return all(
        case[i][j - 1] < case[i][j] and case[j - 1][i] < case[j][i]
        for i in range(n)
        for j in range(1, n)
    )


n = int(input())
case = [list(map(int, input().split())) for _ in range(n)]
turns = 0
while not is_sorted(case):
    case = [[case[c][n - 1 - r] for c in range(n)] for r in range(n)]
    turns += 1
print(turns)
