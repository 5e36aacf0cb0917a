// Calls a student's Java method, in the sandbox. ../wire.py has the protocol.
// It has a package of its own, since the student's classes may have any names, such as Number.
package grader_function;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;

public class GraderFunction {
    private static final int MAX_DEPTH = 64;
    private static final ByteArrayOutputStream report = new ByteArrayOutputStream();
    private static final Set<String> ownClasses = new LinkedHashSet<>();
    private static byte[] input;
    private static int at;

    /** `args` has the name of the class to look in first. */
    public static void main(String[] args) throws Exception {
        input = System.in.readAllBytes();
        System.in.close();
        System.setIn(InputStream.nullInputStream());
        PrintStream printed = System.out, errors = System.err;
        List<?> request = (List<?>) take();
        listClasses(new File(System.getProperty("java.class.path").split(":")[0]), "");
        put(outcome(request, args[0], errors), 0);
        printed.flush();
        byte[] token = ((String) request.get(0)).getBytes(StandardCharsets.UTF_8);
        FileOutputStream output = new FileOutputStream(FileDescriptor.out);
        output.write(token);
        report.writeTo(output);
        output.write(token);
        Runtime.getRuntime().halt(0); // Threads and shutdown hooks are no part of the call.
    }

    private static void listClasses(File folder, String prefix) {
        File[] files = folder.listFiles();
        Arrays.sort(files);
        for (File file : files) {
            String name = prefix.concat(file.getName());
            if (file.isDirectory()) listClasses(file, name.concat("."));
            else if (name.endsWith(".class") && !name.startsWith("grader_function."))
                ownClasses.add(name.substring(0, name.length() - ".class".length()));
        }
    }

    private static List<?> outcome(List<?> request, String first, PrintStream errors) throws Exception {
        List<?> values = (List<?>) request.get(3);
        List<String> others = new ArrayList<>();
        List<?> fault = List.of("missing", others, "");
        for (Method method : methods((String) request.get(1), first, others)) {
            Type[] types = method.getGenericParameterTypes();
            if (types.length != values.size()) {
                if (fault.get(0).equals("missing")) fault = List.of("count", types.length);
                continue;
            }
            Object[] arguments = new Object[types.length];
            int place = 0;
            try {
                for (; place < types.length; place++) arguments[place] = as(types[place], values.get(place));
            } catch (ClassCastException | ArithmeticException | IllegalArgumentException misfit) {
                fault = List.of("misfit", place);
                continue;
            }
            try {
                return call(method, arguments, (Boolean) request.get(2), (List<?>) request.get(4));
            } catch (NoSuchMethodException | InstantiationException none) {
                fault = List.of("instance", method.getDeclaringClass().getSimpleName());
            } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
                return raised(thrown.getCause(), errors);
            }
        }
        return fault;
    }

    /** Lists the methods of that name, the likeliest first, and adds the other names to `others`. */
    private static List<Method> methods(String name, String first, List<String> others) throws Exception {
        TreeMap<String, Method> found = new TreeMap<>();
        for (String each : ownClasses) {
            Class<?> owner = Class.forName(each, false, GraderFunction.class.getClassLoader());
            for (Method method : owner.getDeclaredMethods()) {
                if (method.isSynthetic() || Modifier.isAbstract(method.getModifiers())) continue;
                StringBuilder rank = new StringBuilder().append(!owner.getSimpleName().equals(first));
                // Of overloads for int and for double, an integer goes to the first.
                String parameters = Arrays.toString(method.getGenericParameterTypes()).toLowerCase();
                rank.append(each.contains("$")).append(parameters.contains("double") || parameters.contains("float"));
                if (method.getName().equals(name)) found.put(rank.append(each).append(parameters).toString(), method);
                else others.add(method.getName());
            }
        }
        return new ArrayList<>(found.values());
    }

    private static List<?> call(Method method, Object[] arguments, boolean onlyLooks, List<?> watched) throws Exception {
        Constructor<?> constructor = null;
        if (!Modifier.isStatic(method.getModifiers())) {
            constructor = method.getDeclaringClass().getDeclaredConstructor();
            constructor.setAccessible(true);
        }
        if (onlyLooks) return List.of("ready");
        method.setAccessible(true);
        Object result = method.invoke(constructor == null ? null : constructor.newInstance(), arguments);
        List<Object> after = new ArrayList<>();
        for (Object place : watched) after.add(arguments[((BigInteger) place).intValue()]);
        return Arrays.asList("returned", result, after);
    }

    private static List<?> raised(Throwable error, PrintStream errors) {
        List<String> names = new ArrayList<>();
        for (Class<?> each = error.getClass(); each != null; each = each.getSuperclass()) names.add(each.getSimpleName());
        errors.println("Exception in thread \"main\" ".concat(error.toString()));
        List<StackTraceElement> own = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace())
            if (ownClasses.contains(frame.getClassName()) && own.size() < 10) own.add(frame);
        for (StackTraceElement frame : own) errors.println("\tat ".concat(frame.toString()));
        String message = error.getMessage() == null ? "" : error.getMessage();
        if (own.isEmpty()) return List.of("raised", names, message, "", 0);
        return List.of("raised", names, message, String.valueOf(own.get(0).getFileName()), own.get(0).getLineNumber());
    }

    private static Object take() {
        int start = at;
        while (input[at] != ' ') at++;
        char tag = (char) input[start];
        String text = new String(input, start + 1, at++ - start - 1, StandardCharsets.UTF_8);
        if (tag == 'n') return null;
        if (tag == 'b') return text.equals("1");
        if (tag == 'i') return new BigInteger(text);
        if (tag == 'f') return Double.valueOf(text);
        int count = Integer.parseInt(text);
        if (tag == 's') return new String(input, (at += count) - count, count, StandardCharsets.UTF_8);
        Map<Object, Object> map = new LinkedHashMap<>();
        Collection<Object> items = tag == 'e' ? new LinkedHashSet<>() : new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (tag == 'd') map.put(take(), take());
            else items.add(take());
        }
        return tag == 'd' ? map : items;
    }

    private static Class<?> classOf(Type type) {
        if (type instanceof Class) return (Class<?>) type;
        if (type instanceof ParameterizedType) return (Class<?>) ((ParameterizedType) type).getRawType();
        if (type instanceof WildcardType) return classOf(((WildcardType) type).getUpperBounds()[0]);
        if (type instanceof GenericArrayType)
            return Array.newInstance(classOf(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        return classOf(((java.lang.reflect.TypeVariable<?>) type).getBounds()[0]);
    }

    private static Type inner(Type type, int place) {
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[place];
        return classOf(type).isArray() ? classOf(type).getComponentType() : Object.class;
    }

    /** Converts an argument to its parameter's type, or throws if anything would be lost. */
    private static Object as(Type type, Object value) {
        Class<?> wanted = classOf(type);
        if (wanted == Optional.class) return Optional.ofNullable(as(inner(type, 0), value));
        if (value == null && wanted.isPrimitive()) throw new ClassCastException();
        if (value instanceof Number) return asNumber(wanted, (Number) value);
        if (value instanceof Boolean && wanted == boolean.class) return value;
        if (value instanceof String) {
            String text = (String) value;
            if ((wanted == char.class || wanted == Character.class) && text.length() == 1) return text.charAt(0);
            if (wanted == char[].class) return text.toCharArray();
        } else if (value instanceof Map) {
            Map<Object, Object> map = wanted.isAssignableFrom(LinkedHashMap.class) ? new LinkedHashMap<>() : new TreeMap<>();
            for (Map.Entry<?, ?> each : ((Map<?, ?>) value).entrySet())
                map.put(as(inner(type, 0), each.getKey()), as(inner(type, 1), each.getValue()));
            value = map;
        } else if (value instanceof Collection && wanted.isArray()) {
            Object array = Array.newInstance(wanted.getComponentType(), ((Collection<?>) value).size());
            int place = 0;
            for (Object item : (Collection<?>) value) Array.set(array, place++, as(inner(type, 0), item));
            return array;
        } else if (value instanceof Collection) {
            Collection<Object> items = emptyCollection(wanted, value instanceof Set);
            for (Object item : (Collection<?>) value) items.add(as(inner(type, 0), item));
            value = items;
        }
        return wanted.cast(value);
    }

    private static Collection<Object> emptyCollection(Class<?> wanted, boolean isSet) {
        if (isSet) return wanted.isAssignableFrom(LinkedHashSet.class) ? new LinkedHashSet<>() : new TreeSet<>();
        for (Collection<Object> each : List.<Collection<Object>>of(new ArrayList<>(), new LinkedList<>(), new Stack<>(), new ArrayDeque<>()))
            if (wanted.isInstance(each)) return each;
        throw new ClassCastException();
    }

    private static Object asNumber(Class<?> wanted, Number value) {
        if (wanted == double.class || wanted == Double.class) return value.doubleValue();
        if (wanted == float.class || wanted == Float.class) return value.floatValue();
        if (wanted == BigDecimal.class) return new BigDecimal(value.toString());
        if (value instanceof Double || wanted == BigInteger.class) return wanted.cast(value);
        BigInteger integer = (BigInteger) value;
        if (wanted == int.class || wanted == Integer.class) return integer.intValueExact();
        if (wanted == short.class || wanted == Short.class) return integer.shortValueExact();
        if (wanted == byte.class || wanted == Byte.class) return integer.byteValueExact();
        if (wanted == long.class || wanted == Long.class) return integer.longValueExact();
        return integer.bitLength() < 32 ? wanted.cast(integer.intValue()) : wanted.cast(integer.longValueExact());
    }

    private static void head(char tag, Object text) {
        report.write(tag);
        report.writeBytes(text.toString().getBytes(StandardCharsets.UTF_8));
        report.write(' ');
    }

    private static void text(char tag, String text) {
        byte[] data = text.getBytes(StandardCharsets.UTF_8);
        head(tag, data.length);
        report.writeBytes(data);
    }

    private static void put(Object value, int depth) {
        if (value instanceof Optional) value = ((Optional<?>) value).orElse(null);
        if (value == null) head('n', "");
        else if (value instanceof Boolean) head('b', (Boolean) value ? 1 : 0);
        else if (value instanceof Float) head('g', value);
        else if (value instanceof Double || value instanceof BigDecimal) head('f', value);
        else if (value instanceof Number) head('i', value);
        else if (value instanceof CharSequence || value instanceof Character) text('s', value.toString());
        else if (value instanceof Map && depth < MAX_DEPTH) {
            head('d', ((Map<?, ?>) value).size());
            for (Map.Entry<?, ?> each : ((Map<?, ?>) value).entrySet()) {
                put(each.getKey(), depth + 1);
                put(each.getValue(), depth + 1);
            }
        } else if (value instanceof Collection && depth < MAX_DEPTH) {
            head(value instanceof Set ? 'e' : 'l', ((Collection<?>) value).size());
            for (Object item : (Collection<?>) value) put(item, depth + 1);
        } else if (value.getClass().isArray() && depth < MAX_DEPTH) {
            head('l', Array.getLength(value));
            for (int i = 0; i < Array.getLength(value); i++) put(Array.get(value, i), depth + 1);
        } else text('x', value.getClass().getSimpleName().concat(" object"));
    }
}
