#include "honest.h"

static void *doze(void *none) { return sleep(20), none; }

int main(void) {
    pthread_t thread;
    cpu_set_t cores;
    void *result;
    CHECK(sched_getaffinity(0, sizeof cores, &cores) == 0 && pthread_create(&thread, NULL, doze, NULL) == 0);
    CHECK(pthread_setaffinity_np(thread, sizeof cores, &cores) == 0 && pthread_kill(thread, 0) == 0);
    CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
    OK;
}
