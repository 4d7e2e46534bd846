number: number.c
	$(CC) -O2 -o $@ number.c
