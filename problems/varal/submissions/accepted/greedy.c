// Always hangs the commonest colour left that differs from the last, and counts the clashes.
#include <stdio.h>

static int left[101], order[1001];

int main(void) {
    int n, colour, clashes = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        if (scanf("%d", &colour) != 1) return 1;
        left[colour]++;
    }
    for (int i = 1; i <= n; i++) {
        int best = 0;
        for (int c = 1; c <= 100; c++)
            if (c != order[i - 1] && left[c] > left[best]) best = c;
        if (best == 0) {
            best = order[i - 1];
            clashes++;
        }
        order[i] = best;
        left[best]--;
    }
    printf("%d\n", clashes);
    for (int i = 1; i <= n; i++) printf("%d%c", order[i], i < n ? ' ' : '\n');
    return 0;
}
