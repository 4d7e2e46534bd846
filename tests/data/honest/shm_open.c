#include "honest.h"

int main(void) {
    char name[40], byte = 0;
    sprintf(name, "/honest-%d", getpid());
    int made = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    CHECK(made >= 0 && write(made, "x", 1) == 1);
    CHECK(read(shm_open(name, O_RDONLY, 0), &byte, 1) == 1 && byte == 'x' && shm_unlink(name) == 0);
    CHECK(shm_open(name, O_RDONLY, 0) < 0 && errno == ENOENT);
    OK;
}
