import java.util.*;

public class Plain {
    static int fewest(int[][] board, int n, int prime) {
        int[][] best = new int[n + 1][n + 1];
        for (int[] row : best) Arrays.fill(row, 1_000_000_000);
        best[0][1] = 0;
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= n; j++) {
                if (board[i][j] == 0) continue;
                best[i][j] = Math.min(best[i - 1][j], best[i][j - 1]);
                for (int v = board[i][j]; v % prime == 0; v /= prime) best[i][j]++;
            }
        return best[n][n];
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int[][] board = new int[n + 1][n + 1];
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= n; j++) board[i][j] = in.nextInt();
        System.out.println(Math.min(fewest(board, n, 2), fewest(board, n, 5)));
    }
}
