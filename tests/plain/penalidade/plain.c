#include <stdio.h>
int best[2][1001][1001], primes[2] = {2, 5};
int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i <= n; i++)
        for (int j = 0; j <= n; j++) {
            int value = 0;
            if (i && j) scanf("%d", &value);
            for (int p = 0; p < 2; p++) {
                best[p][i][j] = 1000000000;
                if (!value) continue;
                int up = best[p][i - 1][j], left = best[p][i][j - 1];
                int total = i == 1 && j == 1 ? 0 : up < left ? up : left;
                for (int v = value; v % primes[p] == 0; v /= primes[p]) total++;
                best[p][i][j] = total;
            }
        }
    printf("%d\n", best[0][n][n] < best[1][n][n] ? best[0][n][n] : best[1][n][n]);
}
