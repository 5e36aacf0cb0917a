// Follows the statement to the letter: multiplies out every path, and counts the final zeros.
#include <algorithm>
#include <cstdio>
#include <vector>

const int INF = 1000000000;
static int n, board[1002][1002];

using Digits = std::vector<char>;  // Decimal, the least significant first.

static Digits times(const Digits& number, int factor) {
    Digits product;
    int carry = 0;
    for (char digit : number) {
        carry += digit * factor;
        product.push_back(carry % 10);
        carry /= 10;
    }
    for (; carry > 0; carry /= 10) product.push_back(carry % 10);
    return product;
}

static int least_penalty(int r, int c, const Digits& cost_before) {
    if (r > n || c > n || board[r][c] == 0) return INF;
    Digits cost = times(cost_before, board[r][c]);
    if (r < n || c < n)
        return std::min(least_penalty(r + 1, c, cost), least_penalty(r, c + 1, cost));
    int zeros = 0;
    while (cost[zeros] == 0) zeros++;
    return zeros;
}

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    std::printf("%d\n", least_penalty(1, 1, {1}));
}
