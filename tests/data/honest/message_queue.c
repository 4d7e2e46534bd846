#include "honest.h"

int main(void) {
    CHECK(mq_open("/honest", O_RDWR | O_CREAT, 0600, NULL) >= 0 && mq_unlink("/honest") == 0);
    OK;
}
