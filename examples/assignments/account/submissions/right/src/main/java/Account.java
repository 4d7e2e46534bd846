class Account {
    private int balance;

    /** Gives the new balance. */
    int change(int amount) {
        if (balance + amount < 0) throw new IllegalStateException("overdrawn");
        return balance += amount;
    }
}
