import java.util.*;

class Main {
    static int modulus;
    static int[] sizes;
    static Map<Integer, Integer> known = new HashMap<>();

    static int ways(int left) {
        if (left <= 0) // ends the recursion
            return left == 0 ? 1 : 0;
        if (known.containsKey(left)) // saves time
            return known.get(left);
        int total = 0;
        for (int i = 0; i < sizes.length; i++)
            total += ways(left - sizes[i]);
        total = total % modulus;
        known.put(left, total);
        return total;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int height = in.nextInt();
        modulus = in.nextInt();
        sizes = new int[in.nextInt()];
        for (int i = 0; i < sizes.length; i++) sizes[i] = in.nextInt();
        System.out.println(ways(height));
    }
}
