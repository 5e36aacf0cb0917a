package grader_loops;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Runs a class, counts the turns of its loops, and reports them as loop_reports.py describes. */
public final class GraderLoops {
    private static final int SLOTS = 4096;
    private static final long TICK_NS = 40_000_000;
    private static final String[] files = new String[SLOTS];
    private static final int[] lines = new int[SLOTS];
    private static final long[] entries = new long[SLOTS], turns = new long[SLOTS];
    private static final long[] oldTurns = new long[SLOTS];
    private static final OutputStream report = new FileOutputStream(FileDescriptor.err);
    // Read in each turn, so that the compiler cannot keep the counts in registers.
    private static volatile boolean never;

    public static boolean enter(int slot, String file, int line) {
        if (entries[slot]++ == 0) {
            lines[slot] = line;
            files[slot] = file;
        }
        return never;
    }

    public static boolean turn(int slot) {
        turns[slot]++;
        return never;
    }

    public static void main(String[] words) throws Exception {
        PrintStream nowhere = new PrintStream(new OutputStream() {
            public void write(int each) {}

            public void write(byte[] all, int from, int count) {}
        });
        System.setOut(nowhere);
        System.setErr(nowhere);
        ThreadMXBean clocks = ManagementFactory.getThreadMXBean();
        Thread watcher = new Thread() {
            public void run() {
                try {
                    watch(clocks);
                } catch (InterruptedException | IOException error) {
                    Runtime.getRuntime().halt(1);
                }
            }
        };
        watcher.setDaemon(true);
        watcher.start();
        Method main = Class.forName(words[0]).getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) Arrays.copyOfRange(words, 1, words.length));
        } catch (InvocationTargetException thrown) {
            StringBuilder text = new StringBuilder();
            if (thrown.getCause() instanceof StackOverflowError)
                addRecursion(text, "overflow", thrown.getCause().getStackTrace());
            report.write(text.toString().getBytes("UTF-8"));
            Runtime.getRuntime().halt(1);
        }
    }

    private static void watch(ThreadMXBean clocks) throws InterruptedException, IOException {
        for (long next = 0; ; Thread.sleep(10)) {
            long busiest = 0, most = 0;
            for (long id : clocks.getAllThreadIds()) {
                long used = clocks.getThreadCpuTime(id);
                if (used > most && id != Thread.currentThread().getId()) {
                    most = used;
                    busiest = id;
                }
            }
            if (most < next) continue;
            next = most + TICK_NS;
            StringBuilder text = new StringBuilder();
            addLoops(text);
            ThreadInfo thread = clocks.getThreadInfo(busiest, 2000);
            if (thread != null) addRecursion(text, "calls", thread.getStackTrace());
            report.write(text.append("@tick\n").toString().getBytes("UTF-8"));
        }
    }

    private static void addLoops(StringBuilder text) {
        for (int slot = 0; slot < SLOTS; slot++) {
            if (turns[slot] == oldTurns[slot]) continue;
            oldTurns[slot] = turns[slot];
            text.append("@loop ").append(slot).append(' ').append(entries[slot]).append(' ');
            text.append(turns[slot]).append(' ').append(lines[slot]).append(' ');
            text.append(files[slot]).append('\n');
        }
    }

    private static void addRecursion(StringBuilder text, String event, StackTraceElement[] stack) {
        Map<StackTraceElement, Integer> counts = new HashMap<>();
        StackTraceElement commonest = null;
        int most = 1;
        for (StackTraceElement frame : stack) {
            int count = counts.getOrDefault(frame, 0) + 1;
            counts.put(frame, count);
            if (count > most) {
                most = count;
                commonest = frame;
            }
        }
        if (commonest == null) return;
        text.append('@').append(event).append(" 0 0 ").append(most).append(' ');
        text.append(commonest.getLineNumber()).append(' ').append(commonest.getFileName()).append('\n');
    }
}
