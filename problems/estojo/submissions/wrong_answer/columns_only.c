// Turns the case until its columns increase, but they do so one turn early too.
#include <stdio.h>

static int box[50][50];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (scanf("%d", &box[r][c]) != 1) return 1;
    int corners[] = {box[0][0], box[0][n - 1], box[n - 1][n - 1], box[n - 1][0]};
    int turns = 0;
    while (corners[turns] > corners[(turns + 3) % 4]) turns++;
    printf("%d\n", turns);
    return 0;
}
