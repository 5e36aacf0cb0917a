// Minimises twos and fives apart, keeping one row of results for each.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.util.Arrays;

public class Main {
    private static final int UNREACHABLE = 1_000_000_000;
    private static final int[] PRIMES = {2, 5};

    public static void main(String[] args) throws IOException {
        StreamTokenizer input =
                new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));
        int n = nextInt(input);
        int[][] fewest = new int[PRIMES.length][n + 1];
        for (int[] row : fewest) {
            Arrays.fill(row, UNREACHABLE);
            row[1] = 0; // The piece enters the first cell as if from above.
        }
        for (int r = 1; r <= n; r++) {
            for (int c = 1; c <= n; c++) {
                int value = nextInt(input);
                for (int p = 0; p < PRIMES.length; p++) {
                    int before = Math.min(fewest[p][c], fewest[p][c - 1]);
                    fewest[p][c] = value == 0 ? UNREACHABLE : before + exponent(value, PRIMES[p]);
                }
            }
        }
        System.out.println(Math.min(fewest[0][n], fewest[1][n]));
    }

    private static int exponent(int value, int prime) {
        int count = 0;
        for (; value % prime == 0; value /= prime) {
            count++;
        }
        return count;
    }

    private static int nextInt(StreamTokenizer input) throws IOException {
        input.nextToken();
        return (int) input.nval;
    }
}
