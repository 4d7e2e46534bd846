void push(int value) {}
