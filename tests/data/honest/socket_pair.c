#include "honest.h"

int main(void) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    CHECK(poll(&(struct pollfd){ends[0], POLLOUT, 0}, 1, 1000) == 1);
    passes_a_byte(ends[0], ends[1]);
    OK;
}
