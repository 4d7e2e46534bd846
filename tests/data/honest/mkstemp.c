#include "honest.h"

int main(void) {
    char name[] = "/tmp/honest-XXXXXX";
    int file = mkstemp(name);
    CHECK(file >= 0 && write(file, "x", 1) == 1 && unlink(name) == 0);
    OK;
}
