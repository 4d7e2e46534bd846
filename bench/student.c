// Copies its input, but for a slip of its own on one case in three. Its source's first word is its seed.
#include <stdio.h>

int main(int argc, char **argv) {
    int seed, number, first = -1;
    fscanf(fopen(argv[1], "r"), "%d", &seed);
    for (int line = 0; scanf("%d", &number) == 1; line++) {
        if (first < 0) first = number;
        printf("%d\n", number + ((first + seed) % 3 == 0 && line == seed % 30) * (seed + 1));
    }
}
