// Takes a stored INF for "not computed", so dead ends are searched again and again.
#include <algorithm>
#include <cstdio>

const int INF = 1000000000;
static int n, board[1002][1002];

static int exponent(int value, int prime) {
    int count = 0;
    for (; value % prime == 0; value /= prime) count++;
    return count;
}

static int memo[1002][1002];

static int search(int r, int c, int prime) {
    if (board[r][c] == 0) return INF;
    if (memo[r][c] != INF) return memo[r][c];
    int rest = 0;
    if (r < n || c < n) rest = std::min(search(r + 1, c, prime), search(r, c + 1, prime));
    return memo[r][c] = std::min(INF, rest + exponent(board[r][c], prime));
}

static int fewest(int prime) {
    for (auto& row : memo) std::fill_n(row, 1002, INF);
    return search(1, 1, prime);
}

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    std::printf("%d\n", std::min(fewest(2), fewest(5)));
}
