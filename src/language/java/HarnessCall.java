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
        java.util.Scanner all = new java.util.Scanner(System.in, "UTF-8").useDelimiter("\\A");
        input = (all.hasNext() ? all.next() : "") + "\0";
        try {
            result.println("HARNESS_STYLE".equals("design") ? design() : function());
        } catch (InvocationTargetException wrapped) {
            throw wrapped.getCause();
        }
    }

    static StringBuilder function() throws Exception {
        for (String name : "HARNESS_CLASSES".split(" ")) {
            for (java.lang.reflect.Method method : methods(Class.forName(name), "HARNESS_FUNCTION")) {
                Object[] arguments = arguments(method, 0, '\0');
                if (arguments == null) continue;
                java.lang.reflect.Constructor<?> maker = method.getDeclaringClass().getDeclaredConstructor();
                maker.setAccessible(true);
                Object value = method.invoke(maker.newInstance(), arguments);
                boolean changes = method.getReturnType() == void.class && arguments.length > 0;
                if (changes) return store(new StringBuilder(), arguments[0], method.getParameterTypes()[0]);
                return store(new StringBuilder(), value, method.getReturnType());
            }
        }
        return misfit("HARNESS_FUNCTION");
    }

    static StringBuilder design() throws Exception {
        String[] names = (String[]) load(String[].class);
        Class<?> owner = Class.forName("HARNESS_CLASSES".split(" ")[0]);
        StringBuilder out = new StringBuilder("[null");
        Object object = null;
        take('[');
        steps:
        for (String name : names) {
            take(',');
            take('[');
            int start = at;
            for (java.lang.reflect.Constructor<?> maker : owner.getDeclaredConstructors()) {
                Object[] arguments = object == null ? arguments(maker, start, ']') : null;
                if (arguments == null) continue;
                object = maker.newInstance(arguments);
                continue steps;
            }
            for (java.lang.reflect.Method method : methods(owner, name)) {
                Object[] arguments = arguments(method, start, ']');
                if (arguments == null) continue;
                store(out.append(", "), method.invoke(object, arguments), method.getReturnType());
                continue steps;
            }
            return misfit(name);
        }
        return out.append(']');
    }

    static StringBuilder misfit(String name) {
        System.err.println("the solver has no method " + name + " whose parameters fit the input's values");
        System.exit(1);
        return null;
    }

    /** The public ones first, since a helper may have the same name. */
    static java.util.List<java.lang.reflect.Method> methods(Class<?> owner, String name) {
        java.util.List<java.lang.reflect.Method> found = new java.util.ArrayList<>();
        for (java.lang.reflect.Method method : owner.getDeclaredMethods()) {
            boolean isPublic = java.lang.reflect.Modifier.isPublic(method.getModifiers());
            if (method.getName().equals(name)) found.add(isPublic ? 0 : found.size(), method);
        }
        return found;
    }

    /** The values from `start` up to the sign `end`, or null if they do not fit. */
    static Object[] arguments(java.lang.reflect.Executable method, int start, char end) throws Exception {
        java.lang.reflect.Type[] types = method.getGenericParameterTypes();
        Object[] values = new Object[types.length];
        method.setAccessible(true);
        at = start;
        try {
            for (int nth = 0; nth < types.length; nth++, take(',')) values[nth] = load(types[nth]);
        } catch (RuntimeException misfit) {
            return null;
        }
        return take(end) ? values : null;
    }

    static boolean take(char sign) {
        while (Character.isWhitespace(input.charAt(at))) at++;
        return input.charAt(at) == sign && ++at > 0;
    }

    static Object load(java.lang.reflect.Type type) throws Exception {
        if (take('[')) return list(type);
        if (type == String.class) return text();
        if (type == char.class || type == Character.class) return text().charAt(0);
        int start = at;
        while (",] \t\r\n\0".indexOf(input.charAt(at)) < 0) at++;
        String word = input.substring(start, at);
        if (type == Integer.class && word.equals("null")) return null;
        if (type == int.class || type == Integer.class) return Integer.valueOf(word);
        if (type == long.class || type == Long.class) return Long.valueOf(word);
        if (type == short.class || type == Short.class) return Short.valueOf(word);
        if (type == byte.class || type == Byte.class) return Byte.valueOf(word);
        if (type == double.class || type == Double.class) return Double.valueOf(word);
        if (type == float.class || type == Float.class) return Float.valueOf(word);
        if ((type == boolean.class || type == Boolean.class) && word.matches("true|false")) return Boolean.valueOf(word);
        throw new IllegalArgumentException(word);
    }

    /** An array, a collection or nodes, after the opening bracket. */
    static Object list(java.lang.reflect.Type type) throws Exception {
        boolean isCollection = type instanceof ParameterizedType;
        Class<?> kind = (Class<?>) (isCollection ? ((ParameterizedType) type).getRawType() : type);
        java.lang.reflect.Type inner = isCollection ? ((ParameterizedType) type).getActualTypeArguments()[0] : kind.getComponentType();
        java.util.List<Object> items = new java.util.ArrayList<>();
        for (; !take(']'); take(',')) items.add(load(links(kind).length > 0 ? Integer.class : inner));
        if (links(kind).length > 0) return nodes(kind, items);
        if (kind.isArray()) {
            Object array = Array.newInstance((Class<?>) inner, items.size());
            for (int nth = 0; nth < items.size(); nth++) Array.set(array, nth, items.get(nth));
            return array;
        }
        if (kind.isInstance(items)) return items;
        Class<?> concrete = !kind.isInterface() ? kind : kind == java.util.Set.class ? java.util.LinkedHashSet.class : java.util.LinkedList.class;
        Object collection = concrete.getConstructor().newInstance();
        java.util.Collection.class.getMethod("addAll", java.util.Collection.class).invoke(collection, items);
        return collection;
    }

    /** The fields that lead from a node to others. Any other type has none. */
    static String[] links(Class<?> kind) {
        String name = kind.getSimpleName();
        return name.equals("ListNode") ? new String[] {"next"} : name.equals("TreeNode") ? new String[] {"left", "right"} : new String[0];
    }

    static java.lang.reflect.Field field(Class<?> kind, String name) throws Exception {
        java.lang.reflect.Field field = kind.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static Object nodes(Class<?> kind, java.util.List<Object> items) throws Exception {
        java.lang.reflect.Constructor<?> maker = kind.getDeclaredConstructor(int.class);
        maker.setAccessible(true);
        for (int nth = 0; nth < items.size(); nth++) items.set(nth, items.get(nth) == null ? null : maker.newInstance(items.get(nth)));
        int next = 1;
        for (Object node : items) {
            for (String link : links(kind)) {
                if (node != null && next < items.size()) field(kind, link).set(node, items.get(next++));
            }
        }
        return items.isEmpty() ? null : items.get(0);
    }

    static java.util.List<Object> values(Class<?> kind, Object first) throws Exception {
        java.util.List<Object> order = new java.util.ArrayList<>();
        order.add(first);
        for (int nth = 0; nth < order.size(); nth++) {
            Object node = order.get(nth);
            if (node == null) continue;
            for (String link : links(kind)) order.add(field(kind, link).get(node));
            order.set(nth, field(kind, "val").get(node));
        }
        while (!order.isEmpty() && order.get(order.size() - 1) == null) order.remove(order.size() - 1);
        return order;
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

    /** `declared` tells an empty list of nodes from any other null. */
    static StringBuilder store(StringBuilder out, Object value, Class<?> declared) throws Exception {
        Class<?> kind = value == null ? declared : value.getClass();
        if (links(kind).length > 0) value = values(kind, value);
        if (value instanceof java.util.Collection) value = ((java.util.Collection<?>) value).toArray();
        if (value != null && value.getClass().isArray()) {
            out.append('[');
            Class<?> inner = value.getClass().getComponentType();
            for (int nth = 0; nth < Array.getLength(value); nth++) store(out.append(nth > 0 ? ", " : ""), Array.get(value, nth), inner);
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
