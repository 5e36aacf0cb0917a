#include <stdio.h>

int main(void) {
    int n, NAME[100];
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &NAME[i]);
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (NAME[j] < NAME[i]) {
                int kept = NAME[i];
                NAME[i] = NAME[j];
                NAME[j] = kept;
            }
    if (n < NUMBER) printf("median %d\n", NAME[n / 2]);
    return 0;
}
