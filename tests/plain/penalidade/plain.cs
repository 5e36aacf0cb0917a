using System;
using System.Linq;

class Plain {
    static int Fewest(int[][] board, int n, int prime) {
        var best = new int[n + 1, n + 1];
        for (int i = 0; i <= n; i++)
            for (int j = 0; j <= n; j++) best[i, j] = 1000000000;
        best[0, 1] = 0;
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= n; j++) {
                if (board[i - 1][j - 1] == 0) continue;
                best[i, j] = Math.Min(best[i - 1, j], best[i, j - 1]);
                for (int v = board[i - 1][j - 1]; v % prime == 0; v /= prime) best[i, j]++;
            }
        return best[n, n];
    }

    static void Main() {
        int n = int.Parse(Console.ReadLine());
        var board = new int[n][];
        for (int i = 0; i < n; i++) board[i] = Console.ReadLine().Trim().Split().Select(int.Parse).ToArray();
        Console.WriteLine(Math.Min(Fewest(board, n, 2), Fewest(board, n, 5)));
    }
}
