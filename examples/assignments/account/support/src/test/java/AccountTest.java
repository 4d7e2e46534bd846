import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class AccountTest {
    @Test
    void addsUpDeposits() {
        Account account = new Account();
        account.change(5);
        assertEquals(12, account.change(7));
    }

    @Test
    void refusesOverdraft() {
        assertThrows(IllegalStateException.class, () -> new Account().change(-1));
    }
}
