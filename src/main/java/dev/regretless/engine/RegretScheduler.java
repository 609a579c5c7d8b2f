package dev.regretless.engine;

import java.time.Duration;
import java.util.List;

/** Solves the regret of each model in turn, in the background and within a share of one core. */
record RegretScheduler(BackgroundTasks tasks, ModelRegistry registry, double cpuShare) {
    private static final Duration ROUND = Duration.ofSeconds(1);

    void start() {
        if (cpuShare > 0) {
            tasks.schedule("solve regrets", ROUND, () -> solve(List.copyOf(registry.all())));
        }
    }

    /** Solves the first model's regret, and schedules the rest after a pause that keeps to the share. */
    private void solve(List<LiveModel> remaining) {
        if (remaining.isEmpty()) {
            start();
            return;
        }
        LiveModel model = remaining.get(0);
        long began = System.nanoTime();
        if (model.replica().isLive()) {
            tasks.attempt("solve the regret of " + model.name(), model.regret()::solve);
        }
        Duration pause = Duration.ofNanos((long) ((double) (System.nanoTime() - began) * (1 / cpuShare - 1)));
        tasks.schedule("solve regrets", pause, () -> solve(remaining.subList(1, remaining.size())));
    }
}
