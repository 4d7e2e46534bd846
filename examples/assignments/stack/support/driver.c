#include <stdio.h>

#include "stack.h"

/* A number is pushed, and 0 pops. */
int main(void) {
    for (int value; scanf("%d", &value) == 1;) {
        if (value) push(value);
        else printf("%d\n", pop());
    }
    return 0;
}
