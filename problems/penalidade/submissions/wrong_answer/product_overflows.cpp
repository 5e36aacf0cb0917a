// Looks for the smallest product, and keeps it in 64 bits.
#include <algorithm>
#include <cstdio>

static int n, board[1002][1002];

// A product of 0 marks a cell that cannot be reached.
static unsigned long long product[1002][1002];

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    product[0][1] = 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++) {
            unsigned long long above = product[r - 1][c], left = product[r][c - 1];
            product[r][c] = (above && left ? std::min(above, left) : above + left) * board[r][c];
        }
    int zeros = 0;
    for (auto cost = product[n][n]; cost != 0 && cost % 10 == 0; cost /= 10) zeros++;
    std::printf("%d\n", zeros);
}
