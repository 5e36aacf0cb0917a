// Transposes where it should rotate, so a turned case never becomes sorted.
#include <stdio.h>

static int box[50][50];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (scanf("%d", &box[r][c]) != 1) return 1;
    // Volatile keeps the compiler from assuming that the loop ends.
    volatile int turns = 0;
    while (box[0][0] > box[0][1] || box[0][0] > box[1][0]) {
        for (int r = 0; r < n; r++)
            for (int c = 0; c < r; c++) {
                int value = box[r][c];
                box[r][c] = box[c][r];
                box[c][r] = value;
            }
        turns = (turns + 1) % 4;
    }
    printf("%d\n", turns);
    return 0;
}
