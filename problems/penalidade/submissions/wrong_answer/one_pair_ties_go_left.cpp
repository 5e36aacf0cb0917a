// Keeps one (twos, fives) pair a cell: that with the least penalty, or else the one from the left.
#include <algorithm>
#include <cstdio>

const int INF = 1000000000;
static int n, board[1002][1002];

static int exponent(int value, int prime) {
    int count = 0;
    for (; value % prime == 0; value /= prime) count++;
    return count;
}

struct Factors {
    int twos, fives;
    int penalty() const { return std::min(twos, fives); }
    bool operator<(const Factors& other) const { return penalty() < other.penalty(); }
};

static Factors best[1002][1002];

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    for (int i = 0; i <= n; i++) best[0][i] = best[i][0] = {INF, INF};
    best[0][1] = {0, 0};
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++) {
            Factors before = std::min(best[r][c - 1], best[r - 1][c]);
            int value = board[r][c];
            if (value == 0)
                best[r][c] = {INF, INF};
            else
                best[r][c] = {before.twos + exponent(value, 2), before.fives + exponent(value, 5)};
        }
    std::printf("%d\n", best[n][n].penalty());
}
