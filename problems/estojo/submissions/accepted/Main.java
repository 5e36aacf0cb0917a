// The largest value starts at the bottom right, and each clockwise turn moves it one corner on.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.StringTokenizer;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(input.readLine().trim());
        int[][] box = new int[n][n];
        for (int[] row : box) {
            StringTokenizer values = new StringTokenizer(input.readLine());
            for (int c = 0; c < n; c++) {
                row[c] = Integer.parseInt(values.nextToken());
            }
        }
        int[] corners = {box[n - 1][n - 1], box[n - 1][0], box[0][0], box[0][n - 1]};
        int turns = 0;
        for (int i = 1; i < corners.length; i++) {
            if (corners[i] > corners[turns]) {
                turns = i;
            }
        }
        System.out.println(turns);
    }
}
