package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.format.row.Format;
import dev.regretless.model.Event;
import dev.regretless.predict.ModelSettings;
import dev.regretless.source.SourceStatus;
import dev.regretless.source.SourceStep;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** A model that has been sent some {@link Reports}, and what it served and showed meanwhile. */
final class Delivered {

    static final long WINDOW = 40_000;
    private static final long STEP = WINDOW / Reports.STEPS;
    private static final long START = Instant.parse("2026-01-05T00:00:00Z").toEpochMilli();
    private static final long BACKLOG_AGE = Duration.ofDays(3).toMillis();
    private static final int PARTITIONS = 3;
    private static final int RESTART_STEPS = 397;
    private static final String TOPICS = ",'sources':[{'connection':'k','topic':'shown','feed':'impressions'},"
            + "{'connection':'k','topic':'clicked','feed':'clicks'}]";

    final Way way;
    final LoggedModel logged;
    /** One after each step. */
    final List<Look> looks = new ArrayList<>();

    private final List<Example> sites;
    private final Example row = new Example();
    private long now;

    /** A backlog is sent days later in the same order, over HTTP or through topics, at a step each millisecond. */
    enum Way {
        LIVE,
        BACKLOG,
        TOPICS
    }

    /** {@code served} is by site, and {@code at} is in windows. */
    record Look(double at, double[] served, List<FeedFault> faults) {}

    Delivered(Way way, String settings) {
        ModelSettings parsed =
                Rows.settings("{'clickWindow':'%dms'%s%s}", WINDOW, settings, way == Way.TOPICS ? TOPICS : "");
        this.way = way;
        this.logged = new LoggedModel(parsed);
        this.sites = Rows.read(parsed, Format.CSV, "click,site\n0,s0\n0,s1\n0,s2\n0,s3\n0,s4");
        this.now = START + (way == Way.LIVE ? 0 : BACKLOG_AGE);
    }

    /** Sends the reports that are delivered in a range of windows. The model restarts now and then. */
    Delivered send(List<Reports.Report> reports, double from, double until) throws IOException {
        findTopics();
        int next = (int) reports.stream().filter(it -> it.delivered() < from).count();
        for (long step = Math.round(from * Reports.STEPS); step < until * Reports.STEPS; step++) {
            double at = (step + 1.0) / Reports.STEPS;
            int first = next;
            while (next < reports.size() && reports.get(next).delivered() < at) {
                next++;
            }
            now = way == Way.LIVE ? START + (step + 1) * STEP : now + 1;
            if (next > first || (way == Way.LIVE && join().isWaiting())) {
                send(Feed.IMPRESSIONS, reports.subList(first, next), START + (step + 1) * STEP);
                send(Feed.CLICKS, reports.subList(first, next), START + (step + 1) * STEP);
                look(at);
            }
        }
        return this;
    }

    /** Lets a few seconds pass, and then stops at whatever is left. */
    Delivered settle() throws IOException {
        for (int second = 0; second < 3; second++) {
            now += 1000;
            apply(new Event.Tick());
        }
        return this;
    }

    void apply(Event event) throws IOException {
        logged.apply(now, event);
        while (join().backlog()) {
            logged.apply(now, new Event.Tick());
        }
    }

    JoinStatus join() {
        return logged.join();
    }

    boolean hasShown(FeedFault... faults) {
        return looks.stream().anyMatch(look -> !Collections.disjoint(look.faults, List.of(faults)));
    }

    Look last() {
        return looks.get(looks.size() - 1);
    }

    double served(int site) {
        return logged.model().predictor().probability(row.set(sites.get(site)).features());
    }

    DoubleSummaryStatistics servedBetween(int site, double from, double until) {
        return looks.stream()
                .filter(look -> look.at >= from && look.at <= until)
                .mapToDouble(look -> look.served[site])
                .summaryStatistics();
    }

    private void look(double at) throws IOException {
        double[] served =
                IntStream.range(0, Scenario.SITES).mapToDouble(this::served).toArray();
        looks.add(new Look(at, served, join().feeds().faults()));
        if (looks.size() % RESTART_STEPS == 0) {
            logged.restart();
        }
    }

    private static long timeOf(Reports.Report report) {
        return Double.isNaN(report.dated()) ? Example.NO_TIME : START + (long) (report.dated() * WINDOW);
    }

    private void send(Feed feed, List<Reports.Report> reports, long unreadFrom) throws IOException {
        var batch = new ExampleBatch(0);
        var clicks = new ArrayList<SourceStep.Click>();
        for (Reports.Report report : reports) {
            if (report.click() == (feed == Feed.CLICKS)) {
                row.clear();
                if (report.click()) {
                    clicks.add(new SourceStep.Click(Math.floorMod(report.id(), PARTITIONS), unreadFrom));
                } else {
                    row.features().set(sites.get(report.site()).features());
                }
                row.setId(report.id());
                row.setTime(timeOf(report));
                batch.add(row);
            }
        }
        var rows = new Event.Rows(feed, 0, batch);
        if (way == Way.TOPICS) {
            SourceStatus source = logged.model().status().sources().get(feed == Feed.CLICKS ? 1 : 0);
            long offset = source.partitions().get(0).offset();
            List<SourceStep.Move> moves = IntStream.range(0, PARTITIONS)
                    .mapToObj(number -> new SourceStep.Move(number, offset, offset + 1, 0, unreadFrom, false))
                    .toList();
            rows = rows.takenBy(
                    new SourceStep.Read(source.fingerprint(), "id", moves, clicks, batch.count(), 0, 0, List.of()));
        }
        apply(rows);
    }

    private void findTopics() throws IOException {
        for (SourceStatus source : logged.model().status().sources()) {
            List<SourceStep.Jump> jumps = IntStream.range(0, PARTITIONS)
                    .mapToObj(number -> new SourceStep.Jump(number, SourceStep.NO_OFFSET, 0, 0))
                    .toList();
            apply(Event.Rows.none(source.settings().feed())
                    .takenBy(new SourceStep.Seek(source.fingerprint(), "", "id", jumps)));
        }
    }
}
