// Starts the minimum at 0, so no corner is ever less.
#include <stdio.h>

static int box[50][50];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (scanf("%d", &box[r][c]) != 1) return 1;
    int corners[] = {box[0][0], box[0][n - 1], box[n - 1][n - 1], box[n - 1][0]};
    int turns = 0, least = 0;
    for (int i = 0; i < 4; i++)
        if (corners[i] < least) {
            least = corners[i];
            turns = i;
        }
    printf("%d\n", turns);
    return 0;
}
