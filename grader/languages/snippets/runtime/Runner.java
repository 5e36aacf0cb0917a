package grader.snippets;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Runs one of the snippets that were compiled with a student's code. See ../base.py. */
public class Runner {
    public static void main(String[] args) throws Throwable {
        Path path = Paths.get(".grader-job");
        String[] job = new String(Files.readAllBytes(path), "UTF-8").split("\\s", 3);
        Files.delete(path);
        Method snippet = Class.forName("HOST").getDeclaredMethod("grader$run".concat(job[1]));
        snippet.setAccessible(true);
        say(job[0].concat("<"));
        try {
            snippet.invoke(null);
        } catch (InvocationTargetException error) {
            throw error.getCause();
        }
        say(job[0].concat(">"));
    }

    private static void say(String mark) throws java.io.IOException {
        System.out.flush();
        new FileOutputStream(FileDescriptor.out).write(mark.getBytes("UTF-8"));
    }
}
