void push(int value);
/* Gives -1 if the stack is empty. */
int pop(void);
