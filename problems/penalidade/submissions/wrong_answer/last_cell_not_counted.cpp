// Stops on reaching the last cell, before it adds its factors.
#include <algorithm>
#include <cstdio>

const int INF = 1000000000;
static int n, board[1002][1002];

static int exponent(int value, int prime) {
    int count = 0;
    for (; value % prime == 0; value /= prime) count++;
    return count;
}

static int fewest(int prime) {
    static int best[1002][1002];
    for (int i = 0; i <= n; i++) best[0][i] = best[i][0] = INF;
    best[0][1] = 0;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++) {
            int before = std::min(best[r - 1][c], best[r][c - 1]);
            best[r][c] = board[r][c] == 0 ? INF : before + exponent(board[r][c], prime);
        }
    return best[n][n] - exponent(board[n][n], prime);
}

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    std::printf("%d\n", std::min(fewest(2), fewest(5)));
}
