#include "honest.h"

int main(void) {
    int id = shmget(IPC_PRIVATE, 4096, 0600);
    CHECK(id >= 0);
    char *shared = shmat(id, NULL, 0);
    CHECK(shmctl(id, IPC_RMID, NULL) == 0);
    pid_t child = fork();
    if (child == 0) *shared = 'x', _exit(0);
    CHECK(status_of(child) == 0 && *shared == 'x');
    OK;
}
