/** Starts a Java solver, and notes the calls in progress every few milliseconds. */
public class HarnessWatch {
    public static void main(java.lang.String[] args) throws Throwable {
        java.io.PrintStream notes = new java.io.PrintStream("harness-notes.txt", "UTF-8");
        java.lang.Thread sampler = new java.lang.Thread(() -> {
            while (true) {
                java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
                notes.println(sample());
            }
        });
        sampler.setDaemon(true);
        sampler.start();
        java.lang.reflect.Method main = Class.forName("HARNESS_CLASS").getMethod("main", java.lang.String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) args);
    }

    private static java.lang.String sample() {
        java.lang.Thread[] threads = new java.lang.Thread[16];
        StackTraceElement[] calls = {};
        for (int nth = 0, count = java.lang.Thread.enumerate(threads); nth < count; nth++) {
            boolean works = threads[nth].getState() == java.lang.Thread.State.RUNNABLE;
            if (!threads[nth].isDaemon() && (works || calls.length == 0)) {
                StackTraceElement[] own = threads[nth].getStackTrace();
                calls = own.length > 0 ? own : calls;
            }
        }
        StringBuilder line = new StringBuilder();
        for (int nth = 0; nth < calls.length && nth < 48; nth++) {
            line.append('\t').append(calls[nth]);
        }
        return line.toString();
    }
}
