import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;

/** Names are spelled in full, since the solver's own classes share this package. */
public class HarnessCall {
    static String input;
    static int at;

    public static void main(String[] unused) throws Throwable {
        java.io.PrintStream result = System.out;
        System.setOut(System.err);
        input = new java.util.Scanner(System.in, "UTF-8").useDelimiter("\\A").next() + "\0";
        for (String name : "HARNESS_CLASSES".split(" ")) {
            for (java.lang.reflect.Method method : methods(Class.forName(name))) {
                Object[] arguments = arguments(method);
                if (arguments == null) continue;
                java.lang.reflect.Constructor<?> maker = method.getDeclaringClass().getDeclaredConstructor();
                maker.setAccessible(true);
                method.setAccessible(true);
                try {
                    result.println(store(new StringBuilder(), method.invoke(maker.newInstance(), arguments)));
                } catch (InvocationTargetException wrapped) {
                    throw wrapped.getCause();
                }
                return;
            }
        }
        System.err.println("the solver has no method HARNESS_FUNCTION whose parameters fit the input's values");
        System.exit(1);
    }

    /** The public ones first, since a helper may have the same name. */
    static java.lang.reflect.Method[] methods(Class<?> owner) {
        return java.util.Arrays.stream(owner.getDeclaredMethods())
            .filter(method -> method.getName().equals("HARNESS_FUNCTION"))
            .sorted((one, other) -> (other.getModifiers() & 1) - (one.getModifiers() & 1))
            .toArray(java.lang.reflect.Method[]::new);
    }

    static Object[] arguments(java.lang.reflect.Method method) {
        java.lang.reflect.Type[] types = method.getGenericParameterTypes();
        Object[] values = new Object[types.length];
        at = 0;
        try {
            for (int nth = 0; nth < types.length; nth++) values[nth] = load(types[nth]);
        } catch (RuntimeException misfit) {
            return null;
        }
        return take('\0') ? values : null;
    }

    static boolean take(char sign) {
        while (Character.isWhitespace(input.charAt(at))) at++;
        return input.charAt(at) == sign && ++at > 0;
    }

    static Object load(java.lang.reflect.Type type) {
        if (take('[')) {
            boolean isList = type instanceof ParameterizedType;
            java.lang.reflect.Type inner = isList ? ((ParameterizedType) type).getActualTypeArguments()[0] : ((Class<?>) type).getComponentType();
            java.util.List<Object> items = new java.util.ArrayList<>();
            for (; !take(']'); take(',')) items.add(load(inner));
            if (isList) return items;
            Object array = Array.newInstance((Class<?>) inner, items.size());
            for (int nth = 0; nth < items.size(); nth++) Array.set(array, nth, items.get(nth));
            return array;
        }
        if (type == String.class) return text();
        if (type == char.class || type == Character.class) return text().charAt(0);
        int start = at;
        while (",] \t\r\n\0".indexOf(input.charAt(at)) < 0) at++;
        String word = input.substring(start, at);
        if (type == int.class || type == Integer.class) return Integer.valueOf(word);
        if (type == long.class || type == Long.class) return Long.valueOf(word);
        if (type == double.class || type == Double.class) return Double.valueOf(word);
        if (type == float.class || type == Float.class) return Float.valueOf(word);
        if ((type == boolean.class || type == Boolean.class) && word.matches("true|false")) return Boolean.valueOf(word);
        throw new IllegalArgumentException(word);
    }

    static String text() {
        if (!take('"')) throw new IllegalArgumentException();
        StringBuilder text = new StringBuilder();
        for (char letter; (letter = input.charAt(at++)) != '"'; text.append(letter)) {
            if (letter != '\\') continue;
            letter = input.charAt(at++);
            int named = "ntrbf".indexOf(letter);
            if (letter == 'u') letter = (char) Integer.parseInt(input.substring(at, at += 4), 16);
            else if (named >= 0) letter = "\n\t\r\b\f".charAt(named);
        }
        return text.toString();
    }

    static StringBuilder store(StringBuilder out, Object value) {
        if (value instanceof java.util.Collection) value = ((java.util.Collection<?>) value).toArray();
        if (value != null && value.getClass().isArray()) {
            out.append('[');
            for (int nth = 0; nth < Array.getLength(value); nth++) store(out.append(nth > 0 ? ", " : ""), Array.get(value, nth));
            return out.append(']');
        }
        if (!(value instanceof CharSequence || value instanceof Character)) return out.append(value);
        out.append('"');
        for (char letter : value.toString().toCharArray()) {
            if (letter < ' ') out.append(String.format("\\u%04x", (int) letter));
            else out.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
        }
        return out.append('"');
    }
}
