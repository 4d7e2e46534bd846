#include "honest.h"

int main(void) {
    CHECK(mkfifo("pipe", 0600) == 0);
    int from = open("pipe", O_RDONLY | O_NONBLOCK);
    passes_a_byte(open("pipe", O_WRONLY), from);
    OK;
}
