package dev.regretless.server.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.engine.LatestChecksum;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.ModelFault;
import dev.regretless.input.Options;
import dev.regretless.join.FeedFault;
import dev.regretless.join.FeedStatus;
import dev.regretless.join.JoinStatus;
import dev.regretless.measure.Tally;
import dev.regretless.measure.regret.Regret;
import dev.regretless.model.ModelStatus;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The series of a model that learns here. Their values are read when Prometheus scrapes, so they add no work to
 * learning.
 */
final class LearningMetrics {
    private final LiveModel model;
    private final MeterGroup group;

    private final List<ChangingMetrics<?>> parts;

    LearningMetrics(LiveModel model, MeterGroup group) {
        this.model = model;
        this.group = group;

        this.parts = List.of(
                new ChallengerMetrics(model).in(group.sibling()),
                new ArmMetrics(model).in(group.sibling()),
                new SourceMetrics(model).in(group.sibling()));
        addLearning();
        InteractionMetrics.add(group, this::status);
        addRegret();
        addJoin();
        addFeeds();
        addStorage();
        addHealth();
    }

    private void addLearning() {
        count("examples", "Examples scored, by weight", it -> it.tally().total().weight());
        count(
                "clicks",
                "Clicks among the examples, by weight",
                it -> it.tally().total().clicks());
        count(
                "predicted.clicks",
                "Sum of the examples' probabilities, by weight",
                it -> it.tally().total().predictedClicks());
        count(
                "log.loss",
                "Sum of the examples' log losses in nats, by weight",
                it -> it.tally().total().loss());
        IntStream.range(0, Tally.BIN_EDGES.size()).forEach(this::addCalibration);
        group.gauge(
                "labels.grouped",
                "1 while the latest labels come sorted or grouped, which makes the figures misleading",
                status(it -> it.labelOrder().grouped() ? 1 : 0));
        group.gauge("frozen", "1 while the model does not learn", status(it -> it.frozen() ? 1 : 0));
        group.gauge("features", "Features in the serving learner's table", status(it -> (double) it.features()));
        group.gauge("memory.bytes", "All that the model holds in the heap", whileServing(() ->
                (double) model.memoryBytes()));
        group.gauge("memory.cap.bytes", "What the tables may grow to", status(it -> (double) it.reservedBytes()));
        count("evictions", "Features dropped at the memory cap", it -> (double) it.evictions());
    }

    private void addCalibration(int number) {
        Function<ModelStatus, Tally.Bin> bin = status -> status.tally().bins().get(number);
        String[] labels = {"bin", Tally.BIN_EDGES.get(number).toString()};
        count(
                "calibration.examples",
                "Examples by their probability's bin",
                it -> bin.apply(it).examples(),
                labels);
        count(
                "calibration.clicks",
                "Clicks by their probability's bin",
                it -> bin.apply(it).clicks(),
                labels);
        count(
                "calibration.predicted.clicks",
                "Predicted clicks by bin",
                it -> bin.apply(it).predictedClicks(),
                labels);
    }

    private void addRegret() {
        regret("constant", Regret::constant);
        regret("window_lower", it -> it.window() == null ? null : it.window().lower());
        regret("window_upper", it -> it.window() == null ? null : it.window().upper());
        regret(
                "lifetime_lower",
                it -> it.lifetime() == null ? null : it.lifetime().lower());
        regret(
                "lifetime_upper",
                it -> it.lifetime() == null ? null : it.lifetime().upper());
        regret("bound", Regret::bound);
        group.gauge(
                "regret.window.radius",
                "Radius of the window's comparator ball",
                status(it -> it.settings().regretRadius()));
        group.gauge("regret.window.examples", "Examples in the last solved window", whileServing(() -> {
            Regret.Window window = model.regret().latest().window();
            return window == null ? 0 : window.examples();
        }));
    }

    private void addJoin() {
        group.gauge("impressions.pending", "Impressions that are neither learned nor dropped yet", status(it ->
                (double) it.join().pending()));
        count("impressions.withheld", "Impressions dropped because their clicks were missing", it ->
                (double) it.join().withheld());
        count("impressions.repeated", "Impressions refused because an earlier one had their id", it ->
                (double) it.join().repeats());
        count("impressions.downsampled", "Impressions without a click that were left out of the sample", it ->
                (double) it.join().downsampled());
        count("clicks.joined", "Clicks that met their impression in its window", it ->
                (double) it.join().joined());
        count("clicks.late", "Clicks that came after their impression's window", it ->
                (double) it.join().late());
        count("clicks.expired", "Clicks that came after the horizon", it ->
                (double) it.join().expired());
        count("clicks.repeated", "Clicks refused because their id had had one", it ->
                (double) it.join().repeatedClicks());
        count("impressions.missed", "Clicked impressions that the parent dropped before this model took them", it ->
                (double) it.parent().missed());
        group.gauge("impressions.followed", "Impressions that are kept past their window for late clicks", status(it ->
                (double) it.join().followed()));
        count("clicks.orphan", "Clicks whose impression never came", it ->
                (double) it.join().orphans());
        group.gauge(
                "clicks.missing",
                "Clicks expected since the last one, once that is 50 or more",
                status(it -> it.join().missingClicks()));
        List<Long> edges = JoinStatus.DELAY_EDGES_SECONDS;
        for (int bin = 0; bin <= edges.size(); bin++) {
            String within = bin < edges.size() ? edges.get(bin).toString() : "+Inf";
            int bins = bin + 1;
            count(
                    "click.delay",
                    "Clicks that came within so many seconds",
                    it -> (double) Arrays.stream(it.join().delays(), 0, bins).sum(),
                    "within",
                    within);
        }
    }

    private void addFeeds() {
        group.gauge("warm", "1 once the model has enough evidence to bid on", status(it -> it.warm() ? 1 : 0));
        for (FeedFault fault : FeedFault.values()) {
            DoubleSupplier holds = feeds(it -> it.faults().contains(fault) ? 1 : 0);
            group.gauge("feed.fault", "1 while a feed has this fault", holds, "fault", Options.spelling(fault));
        }
        group.gauge(
                "impressions.held", "Pending impressions that are past their window", feeds(it -> (double) it.held()));
        group.gauge(
                "clicks.lag.seconds",
                "How much later than impressions clicks are delivered",
                feeds(it -> (double) it.clickLagMillis() / 1000));
        group.gauge(
                "clicks.late.share",
                "Share of clicks after the window, which is corrected for",
                feeds(FeedStatus::lateShare));
        group.gauge(
                "delay.unseen.seconds",
                "The last part of the horizon, whose share of the clicks has not been measured yet",
                feeds(it -> (double) it.unseenDelayMillis() / 1000));
        count("future.times", "Events whose time was ahead of the service's clock", it ->
                (double) it.join().feeds().futureTimes());
    }

    private DoubleSupplier feeds(ToDoubleFunction<FeedStatus> figure) {
        return status(it -> figure.applyAsDouble(it.join().feeds()));
    }

    private void addHealth() {
        for (ModelFault fault : ModelFault.values()) {
            DoubleSupplier holds = whileServing(() -> model.faults().containsKey(fault) ? 1 : 0);
            group.gauge(
                    "model.fault",
                    "1 while the model has this fault in this process",
                    holds,
                    "fault",
                    Options.spelling(fault));
        }
        group.gauge(
                "checksum",
                "The first 48 bits of the learner's latest checksum",
                checksum(LatestChecksum.Taken::value));
        group.gauge(
                "checksum.position",
                "The place in the log at which that was taken",
                checksum(LatestChecksum.Taken::position));
    }

    private DoubleSupplier checksum(ToDoubleFunction<LatestChecksum.Taken> part) {
        return whileServing(
                () -> model.latestChecksum().get().map(part::applyAsDouble).orElse(Double.NaN));
    }

    private void addStorage() {
        group.gauge(
                "serving",
                "1 while this process can serve the model",
                () -> model.health().serving() ? 1 : 0);
        group.gauge("log.lag.events", "Records in the log that are not applied here yet", () ->
                (double) model.health().lag());
        group.gauge(
                "staleness.seconds",
                "Time since this process last knew that it had all of the log",
                () -> (double) model.health().staleness().toMillis() / 1000);
        group.counter(
                "learning.cpu.seconds",
                "Processor time of the model's writer",
                () -> (double) model.processorTime().toMillis() / 1000);
        group.gauge("restores", "Undos, rollbacks and uploads in the model's life", () ->
                (double) model.health().restores());
        group.gauge("log.uncovered.bytes", "Log that no snapshot covers", () ->
                (double) model.health().uncoveredBytes());
        group.gauge(
                "snapshot.age.seconds",
                "Time since the newest snapshot",
                () -> (double) model.health().snapshotAge().toMillis() / 1000);
    }

    /** Follows the challengers and the sources. */
    void followParts() {
        parts.forEach(ChangingMetrics::follow);
    }

    void removeParts() {
        parts.forEach(ChangingMetrics::remove);
    }

    private interface RegretPart {
        @Nullable
        Double of(Regret regret);
    }

    private void regret(String comparator, RegretPart part) {
        DoubleSupplier value =
                whileServing(() -> requireNonNullElse(part.of(model.regret().latest()), Double.NaN));
        group.gauge(
                "regret", "Loss in nats beyond that of the best fixed alternative", value, "comparator", comparator);
    }

    private void count(String name, String help, ToDoubleFunction<ModelStatus> sum, String... labels) {
        group.counter(name, help, model.counters().count(sum), labels);
    }

    private DoubleSupplier status(ToDoubleFunction<ModelStatus> figure) {
        return whileServing(() -> figure.applyAsDouble(model.model().status()));
    }

    private DoubleSupplier whileServing(DoubleSupplier figure) {
        return () -> model.health().serving() ? figure.getAsDouble() : Double.NaN;
    }
}
