// Both sides of a conversation: with an argument it is the interactor, and asks for 100,000 sums.
#include <stdio.h>

int main(int argc, char **argv) {
    int number;
    if (argc == 1) {
        while (scanf("%d", &number) == 1 && number >= 0) printf("%d\n", number + 1), fflush(stdout);
        return 0;
    }
    for (int round = 0; round < 100000; round++) {
        printf("%d\n", round), fflush(stdout);
        if (scanf("%d", &number) != 1 || number != round + 1) return 1;
    }
    puts("-1");
    return 0;
}
