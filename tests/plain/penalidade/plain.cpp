#include <iostream>
#include <vector>
using namespace std;
int n;
vector<vector<int>> board;
int fewest(int prime) {
    vector<vector<int>> best(n + 1, vector<int>(n + 1, 1e9));
    best[0][1] = 0;
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++) {
            if (!board[i][j]) continue;
            best[i][j] = min(best[i - 1][j], best[i][j - 1]);
            for (int v = board[i][j]; v % prime == 0; v /= prime) best[i][j]++;
        }
    return best[n][n];
}
int main() {
    cin >> n;
    board.assign(n + 1, vector<int>(n + 1));
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++) cin >> board[i][j];
    cout << min(fewest(2), fewest(5)) << endl;
}
