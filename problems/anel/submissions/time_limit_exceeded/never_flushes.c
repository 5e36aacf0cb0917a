// The right idea, but its first question stays in the buffer while it waits for the reply.
#include <stdio.h>

int main(void) {
    int n, first, second;
    if (scanf("%d", &n) != 1) return 1;
    printf("? 1\n");
    if (scanf("%d", &first) != 1) return 1;
    printf("? %d\n", 1 + first);
    if (scanf("%d", &second) != 1) return 1;
    printf("! %d\n", second == 0 ? 1 + first : n + 1 - first);
    return 0;
}
