package grader_start;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;
import java.util.stream.Collectors;

/** Uses parts of the library on data of its own, before a program's main class is loaded. */
public final class GraderAgent {
    private static final PrintStream NOWHERE = new PrintStream(new ByteArrayOutputStream());

    public static void premain(String parts) throws Throwable {
        for (String part : parts.split(",")) {
            switch (part) {
                case "scanner": scan(); break;
                case "format": format(); break;
                case "lambda": sort(3); break;
                case "stream": stream(); break;
                default: concatenate(part);
            }
        }
    }

    private static void scan() {
        try (Scanner in = new Scanner(new ByteArrayInputStream("1 a\nb c\n".getBytes()))) {
            NOWHERE.println(in.nextInt());
            NOWHERE.println(in.next());
            while (in.hasNextLine()) NOWHERE.println(in.nextLine());
        }
    }

    private static void format() {
        NOWHERE.printf("%d %5s %c %.2f%n", 1, "a", 'c', 0.5);
        NOWHERE.print(String.format(Locale.US, "%02d %.1f", 1L, 0.5f));
    }

    /** The JVM makes classes for each list of types that a string is joined from. Each is a letter. */
    private static void concatenate(String letters) throws Throwable {
        Class<?>[] known = {int.class, long.class, double.class, float.class, char.class, boolean.class, Object.class};
        Object[] samples = {1, 1L, 0.5, 0.5f, 'c', true, "a"};
        MethodType type = MethodType.methodType(String.class);
        List<Object> values = new ArrayList<>();
        for (char letter : letters.toCharArray()) {
            int at = "IJDFCZL".indexOf(letter);
            type = type.appendParameterTypes(known[at]);
            values.add(samples[at]);
        }
        String recipe = "a\1".repeat(values.size());
        StringConcatFactory.makeConcatWithConstants(MethodHandles.lookup(), "join", type, recipe)
            .getTarget().invokeWithArguments(values);
    }

    private static void sort(int shift) {
        List<Integer> numbers = new ArrayList<>(Arrays.asList(2, 1));
        numbers.sort((a, b) -> a - b + shift);
        numbers.sort(Comparator.comparing(Integer::intValue));
        numbers.forEach(NOWHERE::println);
    }

    private static void stream() {
        NOWHERE.println(Arrays.stream("1 2".split(" ")).mapToInt(Integer::parseInt).filter(n -> n > 0).sum());
        NOWHERE.println(Arrays.asList(1, 2).stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }
}
