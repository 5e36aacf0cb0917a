// Compares opposite corners, as if the top right were always less than the bottom left.
#include <stdio.h>

static int box[50][50];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (scanf("%d", &box[r][c]) != 1) return 1;
    int falls = box[0][0] > box[n - 1][n - 1];
    if (box[0][n - 1] < box[n - 1][0])
        puts(falls ? "1" : "0");
    else
        puts(falls ? "2" : "3");
    return 0;
}
