package grader_start;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** javac, which first compiles a sample in memory. It is forked as it opens its file of arguments. */
public final class GraderJavac {
    private static final int ROUNDS = 2;
    private static final String SAMPLE = "import java.io.*; import java.util.*;"
        + "public class Sample { private final List<String> names = new ArrayList<>();"
        + "public static void main(String[] args) throws IOException {"
        + "Scanner in = new Scanner(System.in); int[] all = new int[in.nextInt()]; double sum = 0;"
        + "for (int i = 0; i < all.length; i++) if (i % 2 == 0) sum += all[i] = in.nextInt(); else break;"
        + "Sample sample = new Sample(); sample.names.sort((a, b) -> a.length() - b.length());"
        + "for (String name : sample.names) switch (name) { case \"a\": sum++; default: }"
        + "try { while (sum > 1) sum = Math.sqrt(sum); } catch (RuntimeException e) { throw e; }"
        + "System.out.println(\"a\" + sum); System.out.printf(\"%f\", sum); } }";

    public static void main(String[] args) throws Exception {
        // With this, as under the javac command, the class path is the working folder and not ours.
        System.setProperty("application.home", System.getProperty("java.home"));
        for (int round = 0; round < ROUNDS; round++) compileSample();
        try (InputStream file = new FileInputStream(args[0])) {
            System.exit(com.sun.tools.javac.Main.compile(new String(file.readAllBytes(), "UTF-8").split("\0")));
        }
    }

    private static void compileSample() throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        JavaFileObject sample = new SimpleJavaFileObject(URI.create("memory:/Sample.java"), JavaFileObject.Kind.SOURCE) {
            @Override public CharSequence getCharContent(boolean lenient) { return SAMPLE; }
            @Override public OutputStream openOutputStream() { return new ByteArrayOutputStream(); }
        };
        try (JavaFileManager files = new ForwardingJavaFileManager<>(compiler.getStandardFileManager(null, null, null)) {
            @Override public JavaFileObject getJavaFileForOutput(
                    Location place, String name, JavaFileObject.Kind kind, FileObject source) {
                return sample;
            }
        }) {
            compiler.getTask(null, files, null, List.of("-proc:none"), null, List.of(sample)).call();
        }
    }
}
