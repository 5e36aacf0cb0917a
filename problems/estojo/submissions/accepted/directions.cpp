// Whether rows increase, and whether columns do, tells the four positions apart.
#include <cstdio>

int main() {
    int n, box[50][50];
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (std::scanf("%d", &box[r][c]) != 1) return 1;
    bool rows_increase = box[0][0] < box[0][1];
    bool columns_increase = box[0][0] < box[1][0];
    if (rows_increase)
        std::puts(columns_increase ? "0" : "3");
    else
        std::puts(columns_increase ? "1" : "2");
}
