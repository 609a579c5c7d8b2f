package dev.regretless.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;

/**
 * Runs a reader against every interleaving with a writer's updates, on one thread.
 *
 * <p>As an extension, it runs each test in a class loader in which {@link Slot}'s array accesses call {@link #load} and
 * {@link #store}. The writer's stores are recorded first. The reader then runs once for each way in which its loads can
 * fall between them. Both keep their program order, so this checks the order of accesses, and not the fences that keep
 * it. State outside the table is seen as the last update left it.
 */
public final class Interleavings implements InvocationInterceptor {
    private static final List<Store> STORES = new ArrayList<>();

    /** For each load of the current run, which of the word's remaining versions it sees. */
    private static final List<Integer> CHOICES = new ArrayList<>();

    private static final List<Integer> OPTIONS = new ArrayList<>();
    private static Mode mode = Mode.PLAIN;
    private static Runnable interruption;

    /** How many of the stores have happened, as the reader sees it. */
    private static int now;

    private enum Mode {
        PLAIN,
        RECORDING,
        PAUSED,
        INTERLEAVING
    }

    private record Store(long[] words, int at, long before) {}

    /**
     * What the reader gave.
     *
     * @param whole before the first update and after each one
     * @param interleaved in each interleaving
     */
    public record Results(List<Double> whole, Set<Double> interleaved) {
        public void assertBetweenZeroAndAWholeOne() {
            double low = Math.min(0, Collections.min(whole));
            double high = Math.max(0, Collections.max(whole));
            assertThat(interleaved).containsAll(whole);
            assertThat(List.of(Collections.min(interleaved), Collections.max(interleaved)))
                    .allSatisfy(result -> assertThat(result).isBetween(low * (1 + 1e-12), high * (1 + 1e-12)));
        }
    }

    /** Makes the updates, which must not move any slot, and returns what the reader gives during them. */
    public static Results of(List<Runnable> updates, DoubleSupplier reader) {
        STORES.clear();
        var ends = new ArrayList<>(List.of(0));
        mode = Mode.RECORDING;
        for (Runnable update : updates) {
            update.run();
            ends.add(STORES.size());
        }
        assertThat(STORES).as("the stores that were recorded").isNotEmpty();
        Results results = explore(reader, ends);
        mode = Mode.PLAIN;
        return results;
    }

    /** Runs {@code update} just before the next load from any slot. */
    public static void beforeNextLoad(Runnable update) {
        interruption = update;
    }

    private static Results explore(DoubleSupplier reader, List<Integer> ends) {
        var results = new Results(new ArrayList<>(), new HashSet<>());
        mode = Mode.PAUSED;
        for (int end : ends) {
            now = end;
            results.whole.add(reader.getAsDouble());
        }
        mode = Mode.INTERLEAVING;
        do {
            now = 0;
            OPTIONS.clear();
            results.interleaved.add(reader.getAsDouble());
        } while (nextSchedule());
        return results;
    }

    /** Depth-first search: the last load that has a later version left takes it. */
    private static boolean nextSchedule() {
        for (int load = CHOICES.size() - 1; load >= 0; load--) {
            int next = CHOICES.remove(load) + 1;
            if (next < OPTIONS.get(load)) {
                CHOICES.add(next);
                return true;
            }
        }
        return false;
    }

    public static long load(long[] words, int at) {
        if (interruption != null) {
            Runnable update = interruption;
            interruption = null;
            update.run();
        }
        if (mode == Mode.PLAIN || mode == Mode.RECORDING) {
            return words[at];
        }
        int[] later = IntStream.range(now, STORES.size())
                .filter(i -> STORES.get(i).words == words && STORES.get(i).at == at)
                .toArray();
        int version = mode == Mode.PAUSED ? 0 : choose(later.length + 1);
        now = version == 0 ? now : later[version - 1] + 1;
        return version < later.length ? STORES.get(later[version]).before : words[at];
    }

    private static int choose(int options) {
        if (CHOICES.size() == OPTIONS.size()) {
            CHOICES.add(0);
        }
        OPTIONS.add(options);
        return CHOICES.get(OPTIONS.size() - 1);
    }

    public static void store(long[] words, int at, long value) {
        if (mode == Mode.RECORDING && words[at] != value) {
            STORES.add(new Store(words, at, words[at]));
        }
        words[at] = value;
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        Class<?> test = new Loader().loadClass(call.getTargetClass().getName());
        Constructor<?> constructor = test.getDeclaredConstructor();
        Method method = test.getDeclaredMethod(call.getExecutable().getName());
        constructor.setAccessible(true);
        method.setAccessible(true);
        try {
            method.invoke(constructor.newInstance());
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** Loads its own copy of the project's classes. */
    private static final class Loader extends ClassLoader {
        Loader() {
            super(Interleavings.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("dev.regretless.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = name.equals(Slot.class.getName()) ? instrument(file) : file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        private static byte[] instrument(InputStream file) throws IOException {
            var writer = new ClassWriter(0);
            var visitor = new ClassVisitor(Opcodes.ASM9, writer) {
                @Override
                public MethodVisitor visitMethod(
                        int access, String name, String type, String generic, String[] thrown) {
                    return new Redirection(super.visitMethod(access, name, type, generic, thrown));
                }
            };
            new ClassReader(file).accept(visitor, 0);
            return writer.toByteArray();
        }
    }

    private static final class Redirection extends MethodVisitor {
        private static final String TARGET = Interleavings.class.getName().replace('.', '/');

        Redirection(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitInsn(int opcode) {
            switch (opcode) {
                case Opcodes.LALOAD -> visitMethodInsn(Opcodes.INVOKESTATIC, TARGET, "load", "([JI)J", false);
                case Opcodes.LASTORE -> visitMethodInsn(Opcodes.INVOKESTATIC, TARGET, "store", "([JIJ)V", false);
                default -> super.visitInsn(opcode);
            }
        }
    }
}
