// Asks children 1 and 2: the ring is on the side of child 2 if that child is the nearer.
#include <stdio.h>

static int ask(int child) {
    int steps = 0;
    printf("? %d\n", child);
    fflush(stdout);
    return scanf("%d", &steps) == 1 ? steps : 0;
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    int first = ask(1), second = ask(2);
    printf("! %d\n", second < first ? 1 + first : (n - first) % n + 1);
    return 0;
}
