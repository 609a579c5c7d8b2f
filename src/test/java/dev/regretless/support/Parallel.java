package dev.regretless.support;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Runs numbered tasks at once, and fails if any does. */
public final class Parallel {
    private Parallel() {}

    /** One task. */
    public interface Task {
        void run(int number) throws Exception;
    }

    public static void run(int threads, int tasks, Task task) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            List<Future<Object>> results = IntStream.range(0, tasks)
                    .mapToObj(number -> pool.submit(() -> {
                        task.run(number);
                        return null;
                    }))
                    .toList();
            for (Future<Object> result : results) {
                result.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }
}
