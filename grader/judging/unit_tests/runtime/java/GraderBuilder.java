package grader.units;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Runs in the sandbox: compiles each folder of tests against a student's classes, in one JVM.
 *
 * <p>A method that does not compile gets a body that throws its error, and any other part that does
 * not is taken out, until the rest compiles. So a missing method costs only the tests that use it.
 * Lines keep their numbers. The first error goes to the file `unbuilt`, among the classes.
 */
public final class GraderBuilder {
    static final String MARK = "grader-unbuilt: ";
    private static final int MOST_ROUNDS = 100;
    private static final Pattern SYMBOL = Pattern.compile("symbol: +\\w+ +([^\\s(]+)");
    private static final Pattern AROUND_TESTS = Pattern.compile("(.*\\.)?(Before\\w*|After\\w*|\\w*Rule|RegisterExtension)");

    private final Map<String, String> causes = new HashMap<>(); // Why each name was taken out.
    private SourcePositions positions;
    private String firstError;

    /** The arguments are the class path, and the folders. Each one's classes go to built/FOLDER. */
    public static void main(String[] args) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        for (int index = 1; index < args.length; index++) {
            new GraderBuilder().build(compiler, files, args[0], args[index]);
        }
    }

    private void build(JavaCompiler compiler, StandardJavaFileManager files, String classPath, String folder)
            throws IOException {
        Path built = Files.createDirectories(Paths.get("built", folder));
        List<String> options = List.of("-proc:none", "-nowarn", "-Xmaxerrs", "10000", "-implicit:none",
                "-cp", classPath, "-d", built.toString());
        for (int round = 0; round < MOST_ROUNDS; round++) {
            DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
            JavacTask task = (JavacTask) compiler.getTask(
                    null, files, found, options, null, files.getJavaFileObjects(new File(folder).listFiles()));
            positions = Trees.instance(task).getSourcePositions();
            Iterable<? extends CompilationUnitTree> units = task.parse();
            task.analyze();
            if (found.getDiagnostics().stream().noneMatch(each -> each.getKind() == Diagnostic.Kind.ERROR)) {
                task.generate();
                Files.writeString(built.resolve("unbuilt"), firstError == null ? "" : firstError);
                return;
            }
            boolean isMended = false;
            for (CompilationUnitTree unit : units) {
                isMended |= mend(unit, found.getDiagnostics());
            }
            if (!isMended) {
                firstError = firstError == null ? found.getDiagnostics().toString() : firstError;
                break;
            }
        }
        Files.writeString(built.resolve("unbuilt"), firstError);
    }

    private boolean mend(CompilationUnitTree unit, List<Diagnostic<? extends JavaFileObject>> found) throws IOException {
        Path file = Paths.get(unit.getSourceFile().toUri());
        String text = Files.readString(file);
        TreeMap<Integer, Edit> edits = new TreeMap<>();
        for (Diagnostic<? extends JavaFileObject> each : found) {
            if (each.getKind() == Diagnostic.Kind.ERROR && unit.getSourceFile().equals(each.getSource())) {
                String cause = causeOf(each);
                firstError = firstError == null ? file.getFileName() + ":" + each.getLineNumber() + ": " + cause : firstError;
                List<Tree> parts = new ArrayList<>(unit.getImports());
                parts.addAll(unit.getTypeDecls());
                Edit edit = editFor(unit, parts, each.getPosition(), cause, text);
                if (edit != null) {
                    edits.merge(edit.start, edit, (old, other) -> old.end >= other.end ? old : other);
                }
            }
        }
        StringBuilder mended = new StringBuilder();
        int done = 0;
        for (Edit edit : edits.values()) {
            if (edit.start >= done) {
                mended.append(text, done, edit.start).append(edit.text);
                mended.append(text.substring(edit.start, edit.end).replaceAll("[^\n]", ""));
                done = edit.end;
            }
        }
        Files.writeString(file, mended.append(text.substring(done)));
        return !edits.isEmpty();
    }

    /** Gives an error's words, or those of the error for which we took out what it misses. */
    private String causeOf(Diagnostic<?> error) {
        String words = error.getMessage(Locale.ROOT);
        Matcher symbol = SYMBOL.matcher(words);
        return symbol.find() ? causes.getOrDefault(symbol.group(1), words) : words;
    }

    /** Finds the least change that gets rid of an error at this place, or null if there is none. */
    private Edit editFor(CompilationUnitTree unit, List<? extends Tree> parts, long place, String cause, String text) {
        Tree part = holder(unit, parts, place);
        if (part instanceof ClassTree) {
            Edit inner = editFor(unit, ((ClassTree) part).getMembers(), place, cause, text);
            if (inner != null) {
                return inner;
            }
            causes.putIfAbsent(((ClassTree) part).getSimpleName().toString(), cause);
        } else if (part instanceof MethodTree) {
            MethodTree method = (MethodTree) part;
            Tree thrown = holder(unit, method.getThrows(), place);
            if (thrown != null) {
                return new Edit(unit, thrown, "java.lang.RuntimeException");
            }
            if (method.getBody() != null && holder(unit, List.of(method.getBody()), place) != null) {
                Edit stub = new Edit(unit, method.getBody(), "{ throw new java.lang.LinkageError(" + quoted(MARK + cause) + "); }");
                if (!text.substring(stub.start, stub.end).contains(MARK)) {
                    return stub;
                }
            }
            if (runsAroundTests(method.getModifiers().getAnnotations())) {
                return null; // Without it, its class's tests could pass by mistake.
            }
            causes.putIfAbsent(method.getName().toString(), cause);
        } else if (part instanceof VariableTree) {
            if (runsAroundTests(((VariableTree) part).getModifiers().getAnnotations())) {
                return null;
            }
            causes.putIfAbsent(((VariableTree) part).getName().toString(), cause);
        } else if (part == null || part.getKind() != Tree.Kind.IMPORT) {
            return null;
        }
        return new Edit(unit, part, "");
    }

    private static boolean runsAroundTests(List<? extends AnnotationTree> annotations) {
        return annotations.stream().anyMatch(each -> AROUND_TESTS.matcher(each.getAnnotationType().toString()).matches());
    }

    private Tree holder(CompilationUnitTree unit, List<? extends Tree> parts, long place) {
        for (Tree part : parts) {
            if (positions.getStartPosition(unit, part) <= place && place < positions.getEndPosition(unit, part)) {
                return part;
            }
        }
        return null;
    }

    private static String quoted(String text) {
        String start = text.substring(0, Math.min(text.length(), 1500));
        return '"' + start.replace("\\", "\\\\").replace("\"", "\\\"").replace("\r", "").replace("\n", "\\n") + '"';
    }

    private final class Edit {
        final int start;
        final int end;
        final String text;

        Edit(CompilationUnitTree unit, Tree part, String text) {
            this.start = (int) positions.getStartPosition(unit, part);
            this.end = (int) positions.getEndPosition(unit, part);
            this.text = text;
        }
    }
}
