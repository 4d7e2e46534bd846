#include <time.h>

void push(int value) {
    while (clock() < 20 * CLOCKS_PER_SEC) {}
}

int pop(void) { return 0; }
