class Account {
    private int balance;

    /** Gives the new balance. */
    int change(int amount) {
        return balance += amount;
    }
}
