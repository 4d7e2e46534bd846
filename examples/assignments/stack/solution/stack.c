#include "stack.h"

static int values[1000], size;

void push(int value) { values[size++] = value; }

int pop(void) { return size ? values[--size] : -1; }
