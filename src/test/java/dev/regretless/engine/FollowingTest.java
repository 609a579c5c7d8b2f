package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.feature.Feed;
import dev.regretless.follow.ModelCopy;
import dev.regretless.follow.ServedModel;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.TimedEvent;
import dev.regretless.support.Following;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import dev.regretless.support.SimulatedLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A follower equals its service, bit for bit, whatever happens to the service. */
class FollowingTest {
    private static final String SMALL =
            "{'memory':'1MiB','clickWindow':'3s','priorRate':0.1," + "'features':{'fields':{'price':'scaled'}}}";
    private static final String ROW = "{'features':{'site':'s1','ad':'a1','price':7}}";

    @TempDir
    Path data;

    private enum Step {
        EXAMPLES,
        IMPRESSIONS,
        COUNTS,
        TIME,
        PATCH,
        UNDO,
        ROLLBACK,
        PROMOTION,
        DELETION,
        RESTART
    }

    private static void assertEqual(ServedModel copy, ServedModel service, String after) throws IOException {
        assertThat(Following.auction(copy)).as(after).isEqualTo(Following.auction(service));
        assertThat(Following.predict(copy, ROW)).as(after).isEqualTo(Following.predict(service, ROW));
        assertThat(Following.contents(copy)).as(after).isEqualTo(Following.contents(service));
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void throughEverythingThatAnOperatorOrAReplicaCanDo(long seed) throws Exception {
        var random = new Random(seed);
        var steps = new ArrayList<>(List.of(Step.values()));
        steps.addAll(List.of(Step.values()));
        Stream.of(Step.EXAMPLES, Step.IMPRESSIONS, Step.TIME)
                .forEach(step -> steps.addAll(Collections.nCopies(12, step)));
        Collections.shuffle(steps, random);
        var copy = new ModelCopy("m");
        var copyOfCopy = new ModelCopy("m");
        var seen = new HashSet<String>();
        try (var replicas = new Replicas(data, 2)) {
            replicas.get(0).create("m", Rows.document(SMALL));
            int next = 0;
            for (Step step : steps) {
                replicas.clock.advance(1000);
                int writer = random.nextInt(2);
                take(step, replicas, writer, next += 2000);
                replicas.get(1 - writer).model("m");
                // Each replica cuts at times of its own, so a switch lands in the middle of a delta.
                for (int replica = 0; replica < 2; replica++) {
                    current(replicas, replica, writer);
                    if (random.nextBoolean()) {
                        replicas.get(replica).model("m").feed().cut();
                    }
                }
                if (random.nextInt(4) == 0) {
                    continue;
                }
                LiveModel service = replicas.get(random.nextInt(2)).model("m");
                ModelCopy.Status before = copy.status();
                String contents = copy.isLoaded() ? Following.contents(copy) : "";
                Following.sync(copy, service);
                assertEqual(copy, service, step.name());
                passOn(service, copy, copyOfCopy, copy.status().copies() > before.copies());
                assertEqual(copyOfCopy, service, step + ", at second hand");
                if (copy.status().copies() == before.copies()) {
                    ModelStatus status = service.model().status();
                    seen.add(status.evictions() > 0 ? "evictions" : "a delta");
                    seen.add(
                            status.interactions() != null
                                            && !status.interactions()
                                                    .found()
                                                    .crosses()
                                                    .isEmpty()
                                    ? "crosses"
                                    : "a delta");
                    seen.add(
                            before.version() == status.version() && !contents.equals(Following.contents(copy))
                                    ? "time"
                                    : "a delta");
                }
            }
        }
        assertThat(seen).contains("evictions", "crosses", "time");
        assertThat(copy.status().copies()).isBetween(5L, 20L);
        assertThat(copyOfCopy.status().copies())
                .isLessThanOrEqualTo(copy.status().copies());
    }

    /** A follower takes another back to a lower version only once it has heard from the service again. */
    private static void passOn(LiveModel service, ModelCopy first, ModelCopy second, boolean replaced)
            throws Exception {
        boolean goesBack =
                replaced && second.status().version() >= first.status().version();
        var passed = new FutureTask<>(() -> {
            Following.sync(second, first);
            return true;
        });
        new Thread(passed).start();
        while (goesBack && !passed.isDone()) {
            Following.sync(first, service);
        }
        passed.get();
    }

    /** Waits until a replica has the writer's model, and all of its log. */
    private static void current(Replicas replicas, int replica, int writer) throws IOException {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .ignoreExceptions()
                .until(() -> replicas.get(replica)
                                .model("m")
                                .entry()
                                .equals(replicas.get(writer).model("m").entry())
                        && replicas.get(replica).model("m").health().serving());
        replicas.get(replica).model("m").currentStatus();
    }

    private static void take(Step step, Replicas replicas, int writer, int from) throws IOException {
        LiveModel model = replicas.get(writer).model("m");
        long version = model.model().status().version();
        switch (step) {
            case EXAMPLES -> Following.write(model, Feed.EXAMPLES, Following.rows(from, 2000));
            case IMPRESSIONS -> {
                List<String> rows = Following.rows(from, 200);
                Following.write(
                        model,
                        Feed.IMPRESSIONS,
                        rows.stream()
                                .map(row -> row.replaceFirst(",\"label\":\\w+", ""))
                                .toList());
                Following.write(
                        model,
                        Feed.CLICKS,
                        rows.stream()
                                .filter(row -> row.contains("true"))
                                .map(row -> row.replaceFirst(",\"features.*", "}"))
                                .toList());
            }
            case COUNTS ->
                Following.write(
                        model,
                        Feed.EXAMPLES,
                        List.of(Rows.json(ROW.replace("}}", "},'clicks':900,'impressions':5000}"))));
            case TIME -> model.steering().freeze(false);
            case PATCH ->
                model.steering()
                        .reconfigure(Rows.document("{'priorRate':0.2,'features':{'crosses':[['site'," + "'price']]}}"));
            case UNDO -> {
                Following.write(model, Feed.EXAMPLES, Following.rows(from, 300));
                model.restorer().undo(new EventRange(false, version + 100, version + 200), false);
            }
            case ROLLBACK -> {
                String snapshot = model.snapshots().take().name();
                Following.write(model, Feed.EXAMPLES, Following.rows(from, 300));
                model.restorer().rollback(snapshot);
            }
            case PROMOTION -> {
                model.steering().addChallenger("c", Rows.document("{'learner':{'type':'auto'}}"), features -> {});
                Following.write(model, Feed.EXAMPLES, Following.rows(from, 2000));
                model.steering().promote("c", null, features -> {});
            }
            case DELETION -> {
                replicas.get(writer).delete("m");
                replicas.get(writer).create("m", Rows.document(SMALL));
                Following.write(replicas.get(writer).model("m"), Feed.EXAMPLES, Following.rows(from, 1000));
            }
            case RESTART -> replicas.restart(writer);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.regretless.learn.EveryLearnerTest#learners")
    void everyLearnerIsFollowedByDeltas(String learner) throws IOException {
        boolean oneInput = learner.contains("ftrl-1d");
        try (var replicas = new Replicas(data, 1)) {
            replicas.get(0).create("m", Rows.document("{'memory':'1MiB','learner':{" + learner + "}}"));
            LiveModel model = replicas.get(0).model("m");
            var copy = new ModelCopy("m");
            for (int from = 0; from < 1500; from += 500) {
                Following.write(
                        model,
                        Feed.EXAMPLES,
                        Following.rows(from, 500).stream()
                                .map(row -> oneInput ? row.replaceFirst("\"site.*]", "\"x\":1") : row)
                                .toList());
                Following.sync(copy, model);
                if (oneInput) {
                    assertThat(Following.predict(copy, "{'features':{'x':-1}}"))
                            .isEqualTo(Following.predict(model, "{'features':{'x':-1}}"));
                } else {
                    assertEqual(copy, model, learner);
                }
            }
            assertThat(copy.status().copies()).isOne();
        }
    }

    @Test
    void factorsAreFollowedFromBeforeTheyAreServed() throws IOException {
        List<String> rows = new SimulatedLog(SimulatedLog.Kind.TASTE, 60_000, 300, 200, 1)
                .csv()
                .lines()
                .skip(1)
                .map(line -> line.split(","))
                .map(cells -> Rows.json(
                        "{'label':%s,'features':{'site':'%s'," + "'ad':'%s'}}",
                        cells[0], cells[1].replace('v', 's'), cells[2].replace('v', 'a')))
                .toList();
        try (var replicas = new Replicas(data, 1)) {
            replicas.get(0).create("m", Map.of());
            LiveModel model = replicas.get(0).model("m");
            var copy = new ModelCopy("m");
            for (int from = 0; from < rows.size(); from += 5000) {
                Following.sync(copy, model);
                assertEqual(copy, model, "row " + from);
                Following.write(model, Feed.EXAMPLES, rows.subList(from, from + 5000));
            }
            Following.sync(copy, model);
            assertEqual(copy, model, "the end");
            assertThat(model.model().status().interactions().found().factors().active())
                    .isTrue();
            assertThat(copy.status().copies()).isOne();
        }
    }

    @Test
    void aModelOfTheFirstReleaseIsFollowedWithItsOwnDefaults() throws IOException {
        try (Engine engine = Engines.start(Releases.data("0.1.0", data), new Engines.TestClock(), Engines.KEEP_ALL)) {
            LiveModel model = engine.model("auto");
            var copy = new ModelCopy("auto");
            Following.write(
                    model, Feed.EXAMPLES, List.of(Rows.json("{'label':1,'features':{'site':'NULL','ad':'a1'}}")));
            Following.sync(copy, model);

            assertEqual(copy, model, "the migrated model");
            // A model of that release has no values that mean absent.
            assertThat(Following.predict(copy, "{'features':{'site':'NULL'}}"))
                    .isEqualTo(Following.predict(model, "{'features':{'site':'NULL'}}"))
                    .isNotEqualTo(Following.predict(model, "{'features':{}}"));
        }
    }

    @Test
    void nothingIsSentWhileARecordIsHalfApplied() throws Exception {
        try (var replicas = new Replicas(data, 1)) {
            replicas.get(0).create("m", Rows.document("{'clickWindow':'1s'}"));
            LiveModel model = replicas.get(0).model("m");
            var copy = new ModelCopy("m");
            take(Step.IMPRESSIONS, replicas, 0, 0);
            Following.sync(copy, model);
            replicas.unreadable = true;
            replicas.clock.advance(2000);
            model.replica()
                    .log()
                    .append(ByteBuffer.allocate(18)
                            .putLong(0)
                            .put(new TimedEvent(replicas.clock.millis(), new Event.Tick())
                                    .encode()
                                    .get(0))
                            .array());
            await().untilAsserted(() -> assertThatThrownBy(() -> Following.sync(copy, model))
                    .hasMessageContaining("waiting for its storage"));
            replicas.unreadable = false;
            assertThat(model.currentStatus().tally().exampleCount()).isEqualTo(200);
            Following.sync(copy, model);
            assertEqual(copy, model, "the log is back");
        }
    }

    @Test
    void aServiceThatGrewDifferentlyFromABackupSendsAFullCopy() throws IOException {
        try (var first = new Replicas(data.resolve("first"), 1)) {
            first.get(0).create("m", Map.of());
            Releases.copy(data.resolve("first"), data.resolve("second"));
            var copy = new ModelCopy("m");
            Following.write(first.get(0).model("m"), Feed.EXAMPLES, Following.rows(0, 100));
            Following.sync(copy, first.get(0).model("m"));
            try (var second = new Replicas(data.resolve("second"), 1)) {
                LiveModel restored = second.get(0).model("m");
                Following.answer(restored, null);
                second.clock.advance(1);
                Following.write(restored, Feed.EXAMPLES, Following.rows(100, 100));
                Following.write(restored, Feed.EXAMPLES, Following.rows(200, 100));
                Following.sync(copy, restored);
                assertEqual(copy, restored, "the restore");
            }
        }
    }
}
