// Fills the first row and column with running sums that carry on past a wall.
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
    int along = 0, down = 0;
    for (int i = 1; i <= n; i++) {
        best[1][i] = board[1][i] == 0 ? INF : along += exponent(board[1][i], prime);
        best[i][1] = board[i][1] == 0 ? INF : down += exponent(board[i][1], prime);
    }
    for (int r = 2; r <= n; r++)
        for (int c = 2; c <= n; c++) {
            int before = std::min(best[r - 1][c], best[r][c - 1]);
            best[r][c] = board[r][c] == 0 ? INF : before + exponent(board[r][c], prime);
        }
    return best[n][n];
}

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    std::printf("%d\n", std::min(fewest(2), fewest(5)));
}
