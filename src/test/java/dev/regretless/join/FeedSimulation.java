package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.format.row.Format;
import dev.regretless.model.Event;
import dev.regretless.predict.ModelSettings;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sends seeded traffic through a pipeline into a model, on a simulated clock. The seed alone decides what happens. */
final class FeedSimulation {
    private static final long START = Instant.parse("2026-01-05T00:00:00Z").toEpochMilli();
    private static final long STEP_MILLIS = 2000;
    private static final int ADS = 10;

    final LoggedModel logged;

    /** All clicks, and the sum of what was served, since the caller last set them to 0. */
    double clicks;

    double served;

    private final AdTraffic traffic;
    private final FeedPipeline pipeline;
    private final boolean timed;
    private final SplittableRandom world;
    private final SplittableRandom delivery;
    private final List<Example> ads;
    private final PriorityQueue<Sent> underWay =
            new PriorityQueue<>(Comparator.comparingDouble(Sent::delivered).thenComparingDouble(Sent::happened));
    private final double[] servedNow = new double[ADS];
    private final Example row = new Example();
    private long elapsed;
    private double nextImpression;

    private record Sent(double delivered, double happened, boolean click, long id, int ad, long time) {}

    FeedSimulation(String learner, long seed, AdTraffic traffic, FeedPipeline pipeline, boolean timed) {
        ModelSettings settings =
                Rows.settings("{'learner':{'type':'%s'},'clickWindow':'%dms'}", learner, traffic.windowMillis());
        this.logged = new LoggedModel(settings);
        this.traffic = traffic;
        this.pipeline = pipeline;
        this.timed = timed;
        this.world = new SplittableRandom(seed);
        this.delivery = new SplittableRandom(~seed);
        this.ads = Rows.read(
                settings,
                Format.CSV,
                IntStream.range(0, ADS).mapToObj(ad -> "0,a" + ad).collect(Collectors.joining("\n", "click,ad\n", "")));
    }

    /** The time since the start, in windows. */
    double now() {
        return (double) elapsed / (double) traffic.windowMillis();
    }

    JoinStatus join() {
        return logged.join();
    }

    List<FeedFault> faults() {
        return join().feeds().faults();
    }

    /** The mean probability that would be served now. */
    double probability() {
        return IntStream.range(0, ADS).mapToDouble(this::probability).average().orElseThrow();
    }

    private double probability(int ad) {
        return logged.model().predictor().probability(row.set(ads.get(ad)).features());
    }

    void send(Event event) throws IOException {
        logged.apply(START + elapsed, event);
    }

    void runUntil(double windows) throws IOException {
        while (now() < windows) {
            step();
        }
    }

    void step() throws IOException {
        elapsed += STEP_MILLIS;
        Arrays.setAll(servedNow, this::probability);
        while (nextImpression < now()) {
            show(nextImpression);
            double volume = traffic.volume().applyAsDouble(nextImpression);
            nextImpression += volume > 0 ? world.nextExponential() / volume : Double.POSITIVE_INFINITY;
        }
        var impressionBatch = new ExampleBatch();
        var clickBatch = new ExampleBatch();
        while (!underWay.isEmpty() && underWay.peek().delivered <= now()) {
            Sent sent = underWay.poll();
            row.clear();
            if (!sent.click) {
                row.features().set(ads.get(sent.ad).features());
            }
            row.setId(sent.id);
            row.setTime(timed ? sent.time : Example.NO_TIME);
            (sent.click ? clickBatch : impressionBatch).add(row);
        }
        send(impressionBatch.count() > 0 ? new Event.Rows(Feed.IMPRESSIONS, 0, impressionBatch) : new Event.Tick());
        if (clickBatch.count() > 0) {
            send(new Event.Rows(Feed.CLICKS, 0, clickBatch));
        }
        while (join().backlog()) {
            send(new Event.Tick());
        }
    }

    private void show(double at) {
        long id = world.nextLong();
        int ad = world.nextInt(ADS);
        int sender = world.nextInt(4);
        served += servedNow[ad];
        post(new FeedPipeline.Message(false, at, sender), id, ad);
        if (world.nextDouble() < traffic.rate().applyAsDouble(at) * (0.5 + ad / (ADS - 1.0))) {
            clicks++;
            post(new FeedPipeline.Message(true, at + traffic.delay().applyAsDouble(world), sender), id, ad);
        }
    }

    private void post(FeedPipeline.Message message, long id, int ad) {
        pipeline.carry(message, delivery);
        long time = START + (long) ((message.happened + message.clockError) * (double) traffic.windowMillis());
        for (int copy = 0; copy < message.copies; copy++) {
            underWay.add(new Sent(
                    message.delivered + copy * delivery.nextDouble(), message.happened, message.click, id, ad, time));
        }
    }
}
