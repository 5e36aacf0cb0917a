// For each cell and each exact number of fives, keeps the fewest twos: right, but O(N^3).
#include <algorithm>
#include <cstdio>
#include <vector>

const int INF = 1000000000;
static int n, board[1002][1002];

static int exponent(int value, int prime) {
    int count = 0;
    for (; value % prime == 0; value /= prime) count++;
    return count;
}

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    const int most_fives = 8 * (2 * n - 1);
    const std::vector<int> nothing(most_fives + 1, INF);
    std::vector<std::vector<int>> twos(n + 1, nothing);
    twos[1][0] = 0;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++) {
            std::vector<int> here = nothing;
            if (board[r][c] != 0) {
                int two = exponent(board[r][c], 2), five = exponent(board[r][c], 5);
                for (int fives = five; fives <= most_fives; fives++)
                    here[fives] = std::min(twos[c][fives - five], twos[c - 1][fives - five]) + two;
            }
            twos[c].swap(here);
        }
    int answer = INF;
    for (int fives = 0; fives <= most_fives; fives++)
        if (twos[n][fives] < INF) answer = std::min({answer, twos[n][fives], fives});
    std::printf("%d\n", answer);
}
