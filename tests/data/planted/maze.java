import java.util.*;

class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int rows = in.nextInt(), columns = in.nextInt();
        int[] walls = new int[rows * columns], steps = new int[rows * columns], queue = new int[rows * columns];
        int[] down = {-1, 1, 0, 0}, right = {0, 0, -1, 1};
        for (int i = 0; i < rows * columns; i++) walls[i] = in.nextInt();
        Arrays.fill(steps, 1, steps.length, -1);
        int head = 0, tail = 1;
        while (head < tail) {
            int at = queue[head];
            head++; // ends the loop
            int row = at / columns, column = at % columns;
            for (int d = 0; d < 4; d++) {
                int r = row + down[d], c = column + right[d], to = r * columns + c;
                if (r < 0 || r >= rows || c < 0 || c >= columns) continue;
                if (walls[to] == 0 && steps[to] < 0) {
                    steps[to] = steps[at] + 1;
                    queue[tail++] = to;
                }
            }
        }
        System.out.println(steps[steps.length - 1]);
    }
}
