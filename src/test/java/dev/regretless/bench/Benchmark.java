package dev.regretless.bench;

import dev.regretless.cli.Main;
import dev.regretless.support.Http;
import dev.regretless.support.ServiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs Regretless and Vowpal Wabbit by turns, and prints ratios. {@code scripts/benchmark} starts it. */
public final class Benchmark {
    static final int ROUNDS = Integer.getInteger("rounds", 3);
    static final List<String> VOWPAL_WABBIT = List.of(
            System.getProperty("python", "python"), "-m", "vowpalwabbit", "--quiet", "--loss_function", "logistic");
    static final String FTRL = "--ftrl --ftrl_alpha 0.1 --ftrl_beta 1 --l2 1";

    private Benchmark() {}

    /** The arguments are a directory to work in, and the parts to run, or none for all. */
    public static void main(String[] arguments) throws Exception {
        Path work = Path.of(arguments[0]);
        Predicate<String> wanted =
                part -> arguments.length == 1 || List.of(arguments).contains(part);
        var figures = new Figures();
        var rows = new Workload();
        if (wanted.test("replay")) {
            new ReplaySpeed(work, rows, figures).run();
        }
        if (wanted.test("stages")) {
            new Stages(rows, figures).run();
        }
        if (wanted.test("wide")) {
            new WideSpeed(work, figures).run();
        }
        if (wanted.test("http")) {
            new ServingSpeed(work, rows, figures).run();
        }
        if (wanted.test("feeds")) {
            new FeedSpeed(work, rows, figures).run();
        }
        if (wanted.test("auctions")) {
            new AuctionSpeed(work, rows, figures).run(true);
        }
        if (wanted.test("interfaces")) {
            new AuctionSpeed(work, rows, figures).run(false);
        }
        if (wanted.test("conversions")) {
            new AuctionSpeed(work, rows, figures).conversions();
        }
        if (wanted.test("sources")) {
            new SourceSpeed(work, rows, figures).run();
        }
        if (wanted.test("large")) {
            new LargeModel(work, rows, figures).run();
        }
        if (wanted.test("slow")) {
            new SlowNeighbours(work, rows, figures).run();
        }
        if (wanted.test("followers")) {
            new FollowerSpeed(work, rows, figures).run();
        }
        if (wanted.test("in-process")) {
            new FollowerSpeed(work, rows, figures).tailInProcess();
        }
        if (wanted.test("pending")) {
            new ManyPending(work, rows, figures).run();
        }
        figures.print();
    }

    static ProcessBuilder command(List<String> program, String arguments) {
        return new ProcessBuilder(Stream.concat(program.stream(), Stream.of(arguments.split(" ")))
                        .toList())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    /**
     * The service as {@code bin/regretless} starts it, from classes, so that the servlet for
     * comparison is there too.
     */
    static ServiceProcess service(Path data, String... properties) throws IOException {
        return new ServiceProcess(
                List.of(
                        ServiceProcess.JAVA,
                        "@config/jvm.options",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName()),
                Stream.concat(
                                Stream.of(
                                        "--data-dir",
                                        data.toString(),
                                        "--regretless.auth.keys.admin=" + Load.KEY,
                                        "--benchmark.servlet=true",
                                        "--logging.level.dev.regretless=WARN"),
                                Stream.of(properties))
                        .toList());
    }

    static Http admin(ServiceProcess service) throws IOException {
        return service.http().with("Authorization", "Bearer " + Load.KEY);
    }
}
