package grader.units;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Loads the tests from memory and the student's classes from their folder. One loader has both, so
 * that the tests can use what is not public. JUnit's classes and the tests' come first.
 */
final class TestLoader extends URLClassLoader {
    private final Path program;
    private final Map<String, byte[]> undefined;
    private final Set<String> tests;

    TestLoader(Path program, Map<String, byte[]> tests) throws MalformedURLException {
        super(new URL[] {program.toUri().toURL()}, TestLoader.class.getClassLoader());
        this.program = program;
        this.undefined = tests;
        this.tests = new HashSet<>(tests.keySet());
    }

    /** Defines all the tests' classes, without running them, and forgets their bytes. */
    List<Class<?>> defineTests() throws ClassNotFoundException {
        List<Class<?>> defined = new ArrayList<>();
        for (String name : new ArrayList<>(undefined.keySet())) {
            defined.add(loadClass(name));
        }
        return defined;
    }

    boolean isTest(String name) {
        return tests.contains(name);
    }

    boolean isStudents(String name) {
        return !isTest(name) && Files.isRegularFile(program.resolve(name.replace('.', '/') + ".class"));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] code = undefined.remove(name);
        return code == null ? super.findClass(name) : defineClass(name, code, 0, code.length);
    }

    /** A student's files must not name an engine, a listener or an extension for JUnit. */
    @Override
    public java.util.Enumeration<URL> findResources(String name) throws IOException {
        return name.startsWith("META-INF") ? java.util.Collections.emptyEnumeration() : super.findResources(name);
    }
}
