// Follows a solver's source in its build with sanitizers. The linker sends each `cin >> an_int` here.
#line 1 "harness-read.h"
#include <cstdio>
#include <istream>
#ifdef __GLIBCXX__
extern "C" void __sanitizer_print_stack_trace();
extern "C" std::istream &__real__ZNSirsERi(std::istream &, signed &);
extern "C" std::istream &__wrap__ZNSirsERi(std::istream &harness_in, signed &harness_n) {
    bool harness_was_good = harness_in.good();
    __real__ZNSirsERi(harness_in, harness_n);
    // Only a number that is out of range leaves one of the limits behind. The input's end leaves the old value.
    bool harness_is_limit = harness_n == __INT_MAX__ || harness_n == -__INT_MAX__ - 1;
    if (harness_was_good && harness_in.fail() && !harness_in.eof() && harness_is_limit) {
        fputs("harness-read.h: runtime error: this read fails, and so does each one after it, since the number is too large for an int\n", stderr);
        __sanitizer_print_stack_trace();
    }
    return harness_in;
}
#endif
