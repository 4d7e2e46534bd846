class Account {
    int change(int amount) {
        for (long start = System.nanoTime(); System.nanoTime() - start < 30e9;) {}
        return 0;
    }
}
