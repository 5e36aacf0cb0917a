/* A fixed amount of work. Watching a clock instead would hide any slowdown. */
#include <stdio.h>

int main(void) {
    unsigned long long steps, state = 1;
    if (scanf("%llu", &steps) != 1) return 1;
    while (steps--) state = (state ^ state >> 29) * 6364136223846793005ULL + 1;
    printf("%llu\n", state);
}
