// Counts rows and columns from 1 in an array of 50.
#include <array>
#include <cstdio>

int main() {
    int n;
    std::array<std::array<int, 50>, 50> box{};
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &box.at(r).at(c)) != 1) return 1;
    if (box[1][1] < box[1][2])
        std::puts(box[1][1] < box[2][1] ? "0" : "3");
    else
        std::puts(box[1][1] < box[2][1] ? "1" : "2");
}
