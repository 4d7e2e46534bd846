#include "honest.h"

int main(void) {
    struct { long kind; char text[2]; } sent = {1, "x"}, got;
    int queue = msgget(IPC_PRIVATE, 0600), set = semget(IPC_PRIVATE, 1, 0600);
    CHECK(msgsnd(queue, &sent, 2, 0) == 0 && msgrcv(queue, &got, 2, 0, 0) == 2);
    CHECK(semop(set, &(struct sembuf){0, 1, 0}, 1) == 0 && semctl(set, 0, GETVAL) == 1);
    CHECK(msgctl(queue, IPC_RMID, NULL) == 0 && semctl(set, 0, IPC_RMID) == 0);
    OK;
}
