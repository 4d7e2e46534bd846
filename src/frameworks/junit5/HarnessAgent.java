import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Runs the tests that the harness wants, and tells it of each. JUnit's types are empty when this is
 * compiled, so their methods are called by name.
 */
public class HarnessAgent {
    private static final Set<String> IDS = new HashSet<>();
    /** The unique ids of the unwanted runs of parameterised tests, which no filter sees. */
    private static final Set<Object> UNWANTED = new HashSet<>();
    private static boolean isOnly;
    private static volatile String running;

    /** Being an agent puts this jar on the class path, where JUnit finds the services in it. */
    public static void premain(String options) throws IOException {
        List<String> lines = Files.readAllLines(Paths.get(System.getenv("HARNESS_FILES"), "wanted"));
        isOnly = lines.get(0).equals("only");
        IDS.addAll(lines.subList(1, lines.size()));
        // Maven may take longer than a test's limit to notice that its JVM has gone.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (running != null) {
                tell("ended", "id", running, "outcome", "error", "message", "System.exit was called during the test");
            }
        }));
    }

    static boolean isWanted(String id) {
        return id.endsWith("harness_must_fail") || IDS.contains(id) == isOnly;
    }

    /** `target` may be a class, for a static method. An empty `Optional` comes back as null. */
    static Object call(Object target, String name, Object... arguments) {
        for (Method method : (target instanceof Class ? (Class<?>) target : target.getClass()).getMethods()) {
            Class<?>[] types = method.getParameterTypes();
            if (method.getName().equals(name) && types.length == arguments.length
                    && (types.length == 0 || types[0].isInstance(arguments[0]))) {
                try {
                    method.setAccessible(true);
                    Object value = method.invoke(target, arguments);
                    return value instanceof Optional ? ((Optional<?>) value).orElse(null) : value;
                } catch (ReflectiveOperationException error) {
                    throw new IllegalStateException(error);
                }
            }
        }
        throw new IllegalStateException("this JUnit has no method " + name);
    }

    static boolean isClass(Object node) {
        Object source = call(node, "getSource");
        return source != null && source.getClass().getSimpleName().equals("ClassSource");
    }

    /** As JUnit's XML reports name it. */
    static String idOf(Object node, Function<Object, Object> parentOf) {
        Object owner = node;
        while (owner != null && !isClass(owner)) {
            owner = parentOf.apply(owner);
        }
        String className = owner == null ? "" : (String) call(call(owner, "getSource"), "getClassName");
        String name = (String) call(node, "getLegacyReportingName");
        return owner == node ? className : className + "/" + name.replaceAll("\\(\\)$", "").replaceAll("[\r\n]", " ");
    }

    static void tell(String event, String... fields) {
        StringBuilder line = new StringBuilder("{\"event\":\"" + event + "\"");
        for (int at = 0; at < fields.length; at += 2) {
            line.append(",\"").append(fields[at]).append("\":\"");
            fields[at + 1].chars().limit(8000).forEach(letter -> line.append(
                    letter < ' ' || letter == '"' || letter == '\\' ? String.format("\\u%04x", letter) : (char) letter));
            line.append('"');
        }
        try (FileOutputStream events = new FileOutputStream(System.getenv("HARNESS_EVENTS"), true)) {
            events.write(line.append("}\n").toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    public static class Filter implements PostDiscoveryFilter {
        public FilterResult apply(Object descriptor) {
            boolean isTest = (Boolean) call(descriptor, "isTest");
            boolean runs = !isTest || isWanted(idOf(descriptor, node -> call(node, "getParent")));
            return (FilterResult) call(FilterResult.class, runs ? "included" : "excluded", "");
        }
    }

    public static class Condition implements ExecutionCondition {
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            boolean runs = !UNWANTED.contains(call(context, "getUniqueId"));
            return (ConditionEvaluationResult) call(ConditionEvaluationResult.class, runs ? "enabled" : "disabled", "");
        }
    }

    public static class Listener implements TestExecutionListener {
        private TestPlan plan;

        private String id(TestIdentifier test) {
            return idOf(test, node -> call(plan, "getParent", node));
        }

        public void testPlanExecutionStarted(TestPlan plan) {
            this.plan = plan;
        }

        public void dynamicTestRegistered(TestIdentifier test) {
            if ((Boolean) call(test, "isTest") && !isWanted(id(test))) {
                UNWANTED.add(call(test, "getUniqueId"));
            }
        }

        public void executionSkipped(TestIdentifier test, String reason) {
            if ((Boolean) call(test, "isTest") && isWanted(id(test))) {
                tell("ended", "id", id(test), "outcome", "skipped");
            }
        }

        public void executionStarted(TestIdentifier test) {
            String id = id(test);
            if ((Boolean) call(test, "isTest") && isWanted(id)) {
                running = id;
                tell("began", "id", id);
            } else if (!id.startsWith("/")) {
                // A factory's tests can't be skipped, so an unwanted one stands for its whole method.
                tell("loading", "scope", id.replaceAll("\\(.*", ""));
            }
        }

        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            String id = id(test);
            running = null;
            String status = call(result, "getStatus").toString();
            Throwable error = (Throwable) call(result, "getThrowable");
            String message = error == null ? "" : error instanceof AssertionError ? "" + error.getMessage() : "" + error;
            StringWriter log = new StringWriter();
            if (error != null) {
                error.printStackTrace(new PrintWriter(log));
            }
            if (!(Boolean) call(test, "isTest")) {
                if (status.equals("FAILED")) {
                    String scope = id.startsWith("/") ? "" : id.replaceAll("\\(.*", "");
                    tell("broken", "scope", scope, "message", message, "log", log.toString());
                }
            } else if (isWanted(id)) {
                String outcome = status.equals("SUCCESSFUL") ? "passed" : status.equals("ABORTED") ? "skipped"
                        : error instanceof AssertionError ? "failed" : "error";
                tell("ended", "id", id, "outcome", outcome, "message", message, "log", log.toString());
            }
        }
    }
}
