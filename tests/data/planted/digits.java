import java.util.*;

class Main {
    static int digitSum(int value, int base) {
        int total = 0;
        while (value > 0) {
            total += value % base;
            value = value / base; // ends the loop
        }
        return total;
    }

    static int root(int value) {
        int low = 0, high = 40000;
        while (low < high) {
            int middle = (low + high + 1) >> 1;
            if (middle * middle <= value) {
                low = middle; // ends the loop
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt(), base = in.nextInt();
        int[] values = new int[count];
        for (int i = 0; i < count; i++) values[i] = in.nextInt();
        for (int i = 0; i < count; i++) {
            int total = digitSum(values[i], base);
            System.out.println(total + " " + root(values[i]));
        }
    }
}
