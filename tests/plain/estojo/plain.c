#include <stdio.h>
int main(void) {
    int n, box[2500], turns = 0;
    scanf("%d", &n);
    for (int i = 0; i < n * n; i++) scanf("%d", &box[i]);
    int corners[] = {box[0], box[n - 1], box[n * n - 1], box[n * n - n]};
    for (int i = 1; i < 4; i++) if (corners[i] < corners[turns]) turns = i;
    printf("%d\n", turns);
}
