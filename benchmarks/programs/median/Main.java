import java.util.Arrays;
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int[] NAME = new int[n];
        for (int i = 0; i < n; i++) NAME[i] = in.nextInt();
        Arrays.sort(NAME);
        if (n < NUMBER) System.out.println("median " + NAME[n / 2]);
    }
}
