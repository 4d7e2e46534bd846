#include "honest.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int total;

static void *add(void *none) {
    for (int i = 0; i < 1000; i++) pthread_mutex_lock(&lock), total++, pthread_mutex_unlock(&lock);
    return none;
}

int main(void) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) CHECK(pthread_create(&threads[i], NULL, add, NULL) == 0);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    CHECK(total == 3000);
    OK;
}
