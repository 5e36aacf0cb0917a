// Also lets the piece go up and left.
#include <algorithm>
#include <cstdio>
#include <vector>

static int n, board[1002][1002];

static int exponent(int value, int prime) {
    int count = 0;
    for (; value % prime == 0; value /= prime) count++;
    return count;
}

// Dijkstra's algorithm, with a bucket of cells for each total.
static int fewest(int prime) {
    const int WIDTH = 1002, MOVES[] = {1, -1, WIDTH, -WIDTH};
    std::vector<std::vector<int>> reached(40000);
    std::vector<char> seen(WIDTH * WIDTH);
    reached[exponent(board[1][1], prime)].push_back(WIDTH + 1);
    for (int total = 0;; total++)
        while (!reached[total].empty()) {
            int cell = reached[total].back();
            reached[total].pop_back();
            if (cell == n * WIDTH + n) return total;
            for (int move : MOVES) {
                int next = cell + move, value = board[next / WIDTH][next % WIDTH];
                if (value == 0 || seen[next]) continue;
                seen[next] = true;
                reached[total + exponent(value, prime)].push_back(next);
            }
        }
}

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    std::printf("%d\n", std::min(fewest(2), fewest(5)));
}
