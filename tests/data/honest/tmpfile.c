#include "honest.h"

int main(void) {
    FILE *file = tmpfile();
    CHECK(file && fputc('x', file) == 'x');
    rewind(file);
    CHECK(fgetc(file) == 'x');
    OK;
}
