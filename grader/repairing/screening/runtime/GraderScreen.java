// Builds and runs Java candidates in one JVM, in the sandbox. ../worker.py has the protocol.
// `build NAME` compiles the files packed in .sources, and prints the file and line of each error.
package grader_screen;

import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

public class GraderScreen {
    // What a candidate's text is changed to use.
    public static int variant;
    public static byte[] lines = new byte[1 << 16];
    public static FileDescriptor in, out;

    private static final long LAST_RESORT_NS = 300_000_000; // for a run that no guard can stop
    private static final String KEPT = "kept";
    private static final Error STOP = new Error(null, null, false, false) {};
    private static final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager library = javac.getStandardFileManager(null, null, null);
    private static final ThreadMXBean clocks = ManagementFactory.getThreadMXBean();
    private static final Map<String, Map<String, ByteArrayOutputStream>> programs = new HashMap<>();
    private static final OutputStream replies = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
    private static volatile String ending; // Set once the run is to stop.
    private static volatile boolean crashed;
    private static volatile long mainNs;
    private static final ThreadGroup group = new ThreadGroup("candidate") {
        @Override public void uncaughtException(Thread thread, Throwable error) {}
    };

    /** Called in each loop and each method. */
    public static void guard() {
        if (ending != null) throw STOP;
    }

    public static void exit(int status) {
        if (ending == null) ending = status == 0 ? "returned" : "exited";
        throw STOP;
    }

    /** `args` has the flags for javac, then "--", the main class, and its arguments. */
    public static void main(String[] args) throws Exception {
        List<String> all = List.of(args), flags = all.subList(0, all.indexOf("--"));
        List<String> start = all.subList(flags.size() + 1, args.length);
        InputStream requests = System.in;
        String.format("%d %.1f", new Scanner("1").nextInt(), 1.5); // No candidate should pay for loading these.
        for (;;) {
            StringBuilder line = new StringBuilder();
            for (int next; (next = requests.read()) != '\n'; line.append((char) next))
                if (next < 0) Runtime.getRuntime().halt(0);
            String[] words = line.toString().split(" ");
            if (words[0].equals("build")) build(words[1], flags);
            else if (words[0].equals("run")) run(words, start);
            else try (OutputStream file = new FileOutputStream(words[1])) {
                file.write(requests.readNBytes(Integer.parseInt(words[2])));
            }
        }
    }

    private static byte[] read(String name, int most) throws IOException {
        try (InputStream file = new FileInputStream(name)) {
            return file.readNBytes(most);
        }
    }

    private static void reply(String word, long ns, byte[] output, String reached) throws IOException {
        StringBuilder head = new StringBuilder(word).append(' ').append(ns / 1000).append(' ');
        replies.write(head.append(output.length).append(' ').append(reached.length()).append('\n').toString().getBytes());
        replies.write(output);
        replies.write(reached.getBytes());
        replies.flush();
    }

    private static void build(String name, List<String> flags) throws Exception {
        String[] packed = new String(read(".sources", Integer.MAX_VALUE), StandardCharsets.UTF_8).split("\0", -1);
        List<JavaFileObject> sources = new ArrayList<>();
        for (int at = 0; at + 1 < packed.length; at += 2) {
            String text = packed[at + 1];
            sources.add(new SimpleJavaFileObject(new URI("source", null, "/".concat(packed[at]), null), JavaFileObject.Kind.SOURCE) {
                @Override public CharSequence getCharContent(boolean ignoresErrors) { return text; }
            });
        }
        Map<String, ByteArrayOutputStream> classes = new HashMap<>();
        JavaFileManager inMemory = new ForwardingJavaFileManager<JavaFileManager>(library) {
            @Override public JavaFileObject getJavaFileForOutput(Location place, String type, JavaFileObject.Kind kind, FileObject source) {
                return new SimpleJavaFileObject(URI.create("class:///output"), kind) {
                    @Override public OutputStream openOutputStream() {
                        classes.put(type, new ByteArrayOutputStream());
                        return classes.get(type);
                    }
                };
            }
        };
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        boolean compiles = javac.getTask(Writer.nullWriter(), inMemory, found, flags, null, sources).call();
        StringBuilder errors = new StringBuilder();
        for (Diagnostic<? extends JavaFileObject> each : found.getDiagnostics())
            if (each.getKind() == Diagnostic.Kind.ERROR && each.getSource() != null)
                errors.append(each.getSource().getName()).append(':').append(each.getLineNumber()).append('\n');
        programs.put(name, classes);
        reply(compiles ? "returned" : "invalid", 0, errors.toString().getBytes(StandardCharsets.UTF_8), "");
    }

    /** A new loader gives each run its own static fields. */
    private static ClassLoader loaderOf(Map<String, ByteArrayOutputStream> classes) {
        return new ClassLoader(ClassLoader.getPlatformClassLoader()) {
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.equals(GraderScreen.class.getName())) return GraderScreen.class;
                ByteArrayOutputStream code = classes.getOrDefault(name, programs.getOrDefault(KEPT, classes).get(name));
                if (code == null) throw new ClassNotFoundException(name);
                return defineClass(name, code.toByteArray(), 0, code.size());
            }
        };
    }

    private static void run(String[] words, List<String> start) throws Exception {
        variant = Integer.parseInt(words[2]);
        long limitNs = 1000 * Long.parseLong(words[4]);
        int mostBytes = Integer.parseInt(words[5]);
        boolean covers = words[6].equals("1");
        if (covers) Arrays.fill(lines, (byte) 0);
        ClassLoader loader = loaderOf(programs.get(words[1]));
        Locale locale = Locale.getDefault();
        Properties properties = (Properties) System.getProperties().clone();
        long usedNs;
        try (FileInputStream input = new FileInputStream(words[3]); FileOutputStream output = new FileOutputStream(".output")) {
            PrintStream printed = new PrintStream(new BufferedOutputStream(output), false, "UTF-8");
            in = input.getFD();
            out = output.getFD();
            System.setIn(new BufferedInputStream(input));
            System.setOut(printed);
            System.setErr(new PrintStream(OutputStream.nullOutputStream()));
            ending = null;
            crashed = false;
            mainNs = 0;
            new Thread(group, () -> callMain(loader, start), "main").start();
            usedNs = watch(limitNs);
            printed.flush();
        }
        Locale.setDefault(locale);
        System.setProperties(properties);
        StringBuilder reached = new StringBuilder(covers ? " " : "");
        for (int probe = 0; covers && probe < lines.length; probe++)
            if (lines[probe] != 0) reached.append(probe).append(' ');
        byte[] output = read(".output", mostBytes + 1);
        String word = output.length > mostBytes ? "flooded" : ending != null ? ending : crashed ? "crashed" : "returned";
        reply(word, usedNs, output, reached.toString());
    }

    private static void callMain(ClassLoader loader, List<String> start) {
        try {
            Method main = loader.loadClass(start.get(0)).getDeclaredMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) start.subList(1, start.size()).toArray(new String[0]));
        } catch (Throwable error) {
            crashed = true;
        }
        mainNs = clocks.getCurrentThreadCpuTime();
    }

    /** Waits for the run's threads, stops them when their time is up, and returns that time. */
    private static long watch(long limitNs) throws InterruptedException {
        Thread[] threads = new Thread[64];
        long othersNs = 0;
        for (int count; (count = group.enumerate(threads)) > 0; ) {
            threads[0].join(1);
            long usedNs = 0;
            for (int at = 0; at < count; at++) usedNs += Math.max(clocks.getThreadCpuTime(threads[at].getId()), 0);
            othersNs = Math.max(othersNs, usedNs);
            if (usedNs > limitNs && ending == null) ending = "timeout";
            if (usedNs > limitNs + LAST_RESORT_NS) Runtime.getRuntime().halt(1);
            if (ending != null) group.interrupt();
        }
        return Math.max(mainNs, othersNs);
    }
}
