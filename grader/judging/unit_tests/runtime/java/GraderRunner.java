package grader.units;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs in the sandbox: one JUnit test on a student's classes, or all of them on the solution's.
 *
 * <p>The job comes on the standard input, as lines of a name and a value in Base64. It has the
 * tests' classes, which are never in a file. What the code under test prints goes to stderr.
 */
public final class GraderRunner {
    /** The arguments are the folder of the student's classes and, for the warm-up, a job's file. */
    public static void main(String[] args) throws Exception {
        Map<String, String> job = new HashMap<>();
        Map<String, byte[]> classes = new TreeMap<>();
        read(args.length > 1 ? new FileInputStream(args[1]) : new FileInputStream(FileDescriptor.in), job, classes);
        Reports reports = new Reports(new FileOutputStream(FileDescriptor.out), job.remove("word"));
        System.setOut(System.err);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        TestLoader loader = new TestLoader(Paths.get(args[0]), classes);
        Thread.currentThread().setContextClassLoader(loader);
        String test = job.get("test");
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Class<?> each : loader.defineTests()) {
            if (test == null && !each.isAnonymousClass() && !each.isLocalClass()) {
                selectors.add(DiscoverySelectors.selectClass(each));
            }
        }
        if (test != null) {
            selectors.add(DiscoverySelectors.selectUniqueId(test));
        }
        LauncherDiscoveryRequest request = LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .enableImplicitConfigurationParameters(false)
                .build();
        LauncherConfig config = LauncherConfig.builder()
                .enableTestExecutionListenerAutoRegistration(false)
                .build();
        Outcome outcome = new Outcome(loader, test, reports, Double.parseDouble(job.get("cpu_s")));
        try {
            LauncherFactory.create(config).execute(request, outcome);
        } catch (org.junit.platform.commons.JUnitException error) {
            // The builder has taken out a test that does not compile with the student's classes.
            if (test == null || !job.containsKey("unbuilt")) {
                throw error;
            }
        }
        outcome.conclude(job.get("unbuilt"));
        Runtime.getRuntime().halt(0); // Threads and shutdown hooks have no more say.
    }

    private static void read(FileInputStream input, Map<String, String> job, Map<String, byte[]> classes)
            throws Exception {
        // Closing it keeps the job from being read again from its start.
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String name = line.substring(0, line.indexOf(' '));
                byte[] value = Base64.getDecoder().decode(line.substring(name.length() + 1));
                if (name.endsWith(".class")) {
                    classes.put(name.substring(0, name.lastIndexOf('.')).replace('/', '.'), value);
                } else {
                    job.put(name, new String(value, StandardCharsets.UTF_8));
                }
            }
        }
    }
}
