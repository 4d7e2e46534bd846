#include "honest.h"

int main(void) {
    sem_t *done = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(sem_init(done, 1, 0) == 0);
    if (fork() == 0) _exit(sem_post(done));
    CHECK(sem_wait(done) == 0);
    OK;
}
