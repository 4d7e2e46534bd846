#include <cstdio>
int digit_sum(int value, int base) {
    int total = 0;
    while (value > 0) {
        total += value % base;
        value = value / base; // ends the loop
    }
    return total;
}
int root(int value) {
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
int main() {
    int count, base;
    int values[10];
    scanf("%d %d", &count, &base);
    for (int i = 0; i < count; i++) scanf("%d", &values[i]);
    for (int i = 0; i < count; i++) {
        int total = digit_sum(values[i], base);
        printf("%d %d\n", total, root(values[i]));
    }
}
