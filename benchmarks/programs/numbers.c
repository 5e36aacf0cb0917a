/* Prints numbers of six digits. The harness defines SEPARATOR. */
#include <stdio.h>

int main(void) {
    long count, seed;
    if (scanf("%ld %ld", &count, &seed) != 2) return 1;
    for (long i = 0; i < count; i++) printf("%ld" SEPARATOR, 100000 + (seed + i * 7919) % 900000);
}
