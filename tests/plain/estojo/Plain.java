import java.util.*;

public class Plain {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int[] box = new int[n * n];
        for (int i = 0; i < n * n; i++) box[i] = in.nextInt();
        List<Integer> corners = List.of(box[0], box[n - 1], box[n * n - 1], box[n * n - n]);
        System.out.println(corners.indexOf(Collections.min(corners)));
    }
}
