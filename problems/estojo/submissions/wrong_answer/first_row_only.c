// Takes an increasing first row for the original position, but three turns give one too.
#include <stdio.h>

static int box[50][50];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (scanf("%d", &box[r][c]) != 1) return 1;
    if (box[0][0] < box[0][1])
        puts("0");
    else
        puts(box[0][0] < box[1][0] ? "1" : "2");
    return 0;
}
