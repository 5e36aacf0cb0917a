// Always steps to the cheaper neighbour from which the end can still be reached.
#include <algorithm>
#include <cstdio>

const int INF = 1000000000;
static int n, board[1002][1002];

static int exponent(int value, int prime) {
    int count = 0;
    for (; value % prime == 0; value /= prime) count++;
    return count;
}

static bool leads_to_end[1002][1002];

static int fewest(int prime) {
    int r = 1, c = 1, total = exponent(board[1][1], prime);
    while (r < n || c < n) {
        int down = leads_to_end[r + 1][c] ? exponent(board[r + 1][c], prime) : INF;
        int right = leads_to_end[r][c + 1] ? exponent(board[r][c + 1], prime) : INF;
        total += std::min(down, right);
        (down < right ? r : c)++;
    }
    return total;
}

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    leads_to_end[n][n] = true;
    for (int r = n; r >= 1; r--)
        for (int c = n; c >= 1; c--)
            if (board[r][c] != 0 && (leads_to_end[r + 1][c] || leads_to_end[r][c + 1]))
                leads_to_end[r][c] = true;
    std::printf("%d\n", std::min(fewest(2), fewest(5)));
}
