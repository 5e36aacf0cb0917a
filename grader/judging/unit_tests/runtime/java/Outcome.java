package grader.units;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Follows a run. A test passes only if JUnit says so, and nothing around it has failed. */
final class Outcome implements TestExecutionListener {
    private static final int LONGEST_TEXT = 1500;
    private static final int MOST_CAUSES = 10;
    private static final long WATCH_MS = 50;

    private final TestLoader loader;
    private final String test; // Null if all are run, to list them.
    private final Reports reports;
    private final double limitSeconds;
    private TestPlan plan;
    private boolean hasStarted;
    private boolean hasPassed;
    private Map<String, Object> fault;

    Outcome(TestLoader loader, String test, Reports reports, double limitSeconds) {
        this.loader = loader;
        this.test = test;
        this.reports = reports;
        this.limitSeconds = limitSeconds;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        start();
    }

    /** Starts the student's clock, and a thread that ends the run when its time is up. */
    private void start() {
        com.sun.management.OperatingSystemMXBean system =
                (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        double before = system.getProcessCpuTime() / 1e9;
        hasStarted = true;
        reports.write("started", Map.of("cpu_s", before));
        Thread watch = new Thread(new ThreadGroup("grader"), () -> {
            while (system.getProcessCpuTime() / 1e9 - before < limitSeconds) {
                java.util.concurrent.locks.LockSupport.parkNanos(WATCH_MS * 1_000_000);
            }
            Runtime.getRuntime().halt(1);
        });
        watch.setDaemon(true);
        watch.start();
    }

    @Override
    public void executionSkipped(TestIdentifier skipped, String reason) {
        if (test != null) {
            note(new HashMap<>(Map.of("outcome", "skipped")));
            return;
        }
        list(skipped, true);
        plan.getDescendants(skipped).forEach(each -> list(each, true));
    }

    @Override
    public void executionFinished(TestIdentifier finished, TestExecutionResult result) {
        boolean isAborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
        if (test == null && (finished.isTest() || isAborted)) {
            list(finished, isAborted);
        } else if (isAborted) {
            note(new HashMap<>(Map.of("outcome", "skipped")));
        } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            note(described(result.getThrowable().orElse(new AssertionError())));
        } else if (finished.getUniqueId().equals(test)) {
            hasPassed = true;
        }
    }

    /** Ends the reports. `unbuilt` is the first error of the tests' build, if it had any. */
    void conclude(String unbuilt) {
        if (!hasStarted) {
            start();
        }
        if (fault == null && !hasPassed && test != null && unbuilt != null) {
            note(described(new LinkageError(GraderBuilder.MARK + unbuilt)));
        }
        reports.write("ended", fault != null ? fault : Map.of("outcome", hasPassed || test == null ? "passed" : "absent"));
    }

    private void note(Map<String, Object> fields) {
        fault = fault == null ? fields : fault;
    }

    private void list(TestIdentifier listed, boolean isSkipped) {
        TestIdentifier own = listed; // Becomes the method, where `listed` is one of its cases.
        for (TestIdentifier each = listed; each != null; each = plan.getParent(each).orElse(null)) {
            own = each.getSource().orElse(null) instanceof MethodSource ? each : own;
        }
        if (!(own.getSource().orElse(null) instanceof MethodSource)) {
            return;
        }
        MethodSource source = (MethodSource) own.getSource().get();
        Method method = source.getJavaMethod();
        List<String> path = new ArrayList<>(Arrays.asList(simple(source.getClassName()).split("\\$")));
        path.add(method.getName());
        String shown = own.getDisplayName();
        boolean isOwnName = !shown.equals(method.getName()) && !shown.startsWith(method.getName() + "(");
        reports.write("listed", Map.of(
                "id", List.of(listed.getUniqueId()),
                "path", path,
                "case", own == listed ? "" : " " + listed.getDisplayName(),
                "description", isOwnName ? shown : "",
                "definer", method.getDeclaringClass().getSimpleName(),
                "function", method.getName(),
                "is_skipped", isSkipped));
    }

    private static String simple(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private Map<String, Object> described(Throwable thrown) {
        Throwable error = thrown, cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            if (isUnbuilt(cause) || error instanceof ExceptionInInitializerError) {
                error = cause;
            }
        }
        Map<String, Object> fields = new HashMap<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            String prefix = loader.isTest(frame.getClassName()) ? "test_" : "";
            boolean isKnown = !prefix.isEmpty() || loader.isStudents(frame.getClassName());
            if (isKnown && frame.getFileName() != null && !fields.containsKey(prefix + "file")) {
                fields.put(prefix + "file", frame.getFileName());
                fields.put(prefix + "line", Math.max(frame.getLineNumber(), 0));
            }
        }
        String kind = "error", text = error.toString();
        if (isUnbuilt(error)) {
            kind = "unbuilt";
            text = error.getMessage().substring(GraderBuilder.MARK.length());
            fields.clear();
        } else if (error instanceof OutOfMemoryError) {
            kind = "out_of_memory";
        } else if (text.matches("(?s).*(Time(out|dOut)Exception: .*timed out after|: execution (timed out after|exceeded timeout of)) \\d.*")) {
            kind = "timed_out";
            text = error.getMessage();
        } else if (error instanceof AssertionError && !fields.containsKey("file")) {
            kind = "failed";
            text = error.getMessage() == null ? "" : error.getMessage().strip();
        }
        fields.put("outcome", kind);
        fields.put("text", text.substring(0, Math.min(text.length(), LONGEST_TEXT)));
        return fields;
    }

    private static boolean isUnbuilt(Throwable error) {
        return error instanceof LinkageError && String.valueOf(error.getMessage()).startsWith(GraderBuilder.MARK);
    }
}
