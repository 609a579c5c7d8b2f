package dev.regretless.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.ServiceProcess;
import java.nio.file.Path;
import java.util.List;

/** Whole processes on files. */
record ReplaySpeed(Path work, Workload rows, Figures figures) {
    private static final int ROWS = Integer.getInteger("rows", 3_000_000);
    static final List<String> REPLAY = List.of("bin/regretless", "replay");
    private static final List<String> FLOOR = List.of(
            ServiceProcess.JAVA,
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            ReplayFloor.class.getName());

    void run() throws Exception {
        Path text = Workload.write(work.resolve("criteo.vw"), "", ROWS, i -> rows.vw.get(i % rows.vw.size()));
        Path tenth = Workload.write(work.resolve("tenth.vw"), "", ROWS / 10, i -> rows.vw.get(i % rows.vw.size()));
        Path table = Workload.write(
                work.resolve("criteo.csv"),
                rows.csv.get(0) + "\n",
                ROWS,
                i -> rows.csv.get(1 + i % (rows.csv.size() - 1)));
        Path wide = Workload.write(work.resolve("wide.vw"), "", ROWS, Workload::wide);
        for (int round = 0; round < Benchmark.ROUNDS; round++) {
            double theirs =
                    rate("Vowpal Wabbit FTRL, rows/s", Benchmark.VOWPAL_WABBIT, Benchmark.FTRL + " -b 22 -d " + text);
            double ours = rate("replay ftrl, rows/s", REPLAY, "--learner ftrl " + text);
            figures.add("**replay ftrl, ratio**", ours / theirs);
            double floor = rate("the floor, rows/s", FLOOR, text.toString());
            figures.add("**the floor, ratio**", floor / theirs);
            figures.add("replay ftrl, % of the floor", 100 * ours / floor);
            figures.add("**10 times the rows, time ratio**", ROWS / ours / seconds(REPLAY, "--learner ftrl " + tenth));
            theirs = rate(
                    "Vowpal Wabbit FTRL, 10M features, rows/s",
                    Benchmark.VOWPAL_WABBIT,
                    Benchmark.FTRL + " -b 24 -d " + wide);
            figures.add(
                    "**replay ftrl, 10M features, ratio**",
                    rate(
                                    "replay ftrl, 10M features, rows/s",
                                    REPLAY,
                                    "--learner ftrl --settings {\"memory\":\"1GiB\"} " + wide)
                            / theirs);
            theirs = rate("Vowpal Wabbit OjaNewton, rows/s", Benchmark.VOWPAL_WABBIT, "--OjaNewton -d " + text);
            for (String learner : List.of("ons", "auto")) {
                figures.add(
                        "**replay " + learner + ", ratio**",
                        rate("replay " + learner + ", rows/s", REPLAY, "--learner " + learner + " " + table) / theirs);
            }
        }
        ProcessBuilder small = Benchmark.command(REPLAY, "--learner ftrl " + text);
        small.environment().put("JAVA_OPTS", "-Xmx64m");
        figures.add(
                "exit status of that ftrl replay in a 64 MB heap", small.start().waitFor());
    }

    private double rate(String name, List<String> program, String arguments) throws Exception {
        return figures.add(name, ROWS / seconds(program, arguments));
    }

    static double seconds(List<String> program, String arguments) throws Exception {
        long began = System.nanoTime();
        assertThat(Benchmark.command(program, arguments).start().waitFor()).isZero();
        return (System.nanoTime() - began) / 1e9;
    }
}
