package dev.regretless.follow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.format.row.Format;
import dev.regretless.predict.ServingState;
import dev.regretless.service.LocalEngine;
import dev.regretless.state.BadStateException;
import dev.regretless.state.StateWriter;
import dev.regretless.support.Following;
import dev.regretless.support.NewerWeights;
import dev.regretless.support.Parallel;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What travels between a service and a follower, and what happens while it does. */
@Tag("slow")
class WeightsTest extends LocalEngine {
    private final ModelCopy copy = new ModelCopy("m");
    private LiveModel model;
    private int rows;

    @BeforeEach
    void learnAndFollow() throws IOException {
        engine.create("m", Rows.document("{'memory':'1MiB'}"));
        model = engine.model("m");
        learn(100);
        Following.sync(copy, model);
    }

    private void learn(int count) throws IOException {
        Following.write(model, Feed.EXAMPLES, Following.rows(rows, count));
        rows += count;
    }

    @Test
    void aDamagedOrTruncatedAnswerChangesNothingAndTheNextOneIsUsed() throws IOException {
        String before = Following.contents(copy);
        for (int delta = 0; delta < 2; delta++) {
            learn(500);
            model.feed().cut();
        }
        var random = new Random(1);
        for (byte[] answer : List.of(Following.answer(model, copy.cursor()), Following.answer(model, null))) {
            IntStream edges =
                    IntStream.concat(IntStream.range(0, 40), IntStream.range(answer.length - 40, answer.length));
            IntStream.concat(edges, random.ints(100, 0, answer.length)).forEach(at -> {
                byte[] damaged = answer.clone();
                damaged[at] ^= (byte) (1 << random.nextInt(8));
                assertThatThrownBy(() -> Following.take(copy, damaged))
                        .as("byte %d", at)
                        .isInstanceOf(BadStateException.class);
                assertThatThrownBy(() -> Following.take(copy, Arrays.copyOf(answer, at)))
                        .isInstanceOf(BadStateException.class);
            });
            assertThat(Following.contents(copy)).isEqualTo(before);
        }
        Following.sync(copy, model);
        assertThat(Following.contents(copy))
                .isEqualTo(Following.contents(model))
                .isNotEqualTo(before);
        assertThat(copy.status().copies()).isOne();
    }

    @Test
    void aDeltaThatSkipsOneOrComesAgainIsRefused() throws IOException {
        var ahead = new ModelCopy("m");
        learn(10);
        byte[] first = Following.answer(model, copy.cursor());
        Following.sync(ahead, model);
        learn(10);
        byte[] second = Following.answer(model, ahead.cursor());
        assertThatThrownBy(() -> Following.take(copy, second)).hasMessageContaining("does not follow");
        Following.take(copy, first);
        assertThatThrownBy(() -> Following.take(copy, first)).hasMessageContaining("does not follow");
        assertThatThrownBy(() -> Following.take(new ModelCopy("m"), first)).hasMessageContaining("not a full copy");
    }

    @Test
    void aDeltaHoldsOnlyWhatWasTouchedAndAVersionAloneAsksForIt() throws IOException {
        learn(2000);
        Following.sync(copy, model);
        learn(1);
        byte[] delta =
                Following.answer(model, Cursor.parse(Long.toString(copy.status().version())));
        assertThat(10 * delta.length).isLessThan(Following.answer(model, null).length);
        Following.take(copy, delta);
        assertThat(Following.contents(copy)).isEqualTo(Following.contents(model));
    }

    @Test
    void theWriterCutsBoundedDeltasWhileNobodyAsks() throws IOException {
        engine.create("large", Rows.document("{'memory':'32MiB'}"));
        model = engine.model("large");
        Following.sync(copy, model);
        while (rows < 40_000) {
            learn(1000);
        }
        assertThat(model.feed().bytes()).isGreaterThan(4 << 20);
        assertThat(model.feed().ring().after(copy.cursor(), Long.MAX_VALUE).deltas())
                .hasSizeGreaterThan(1)
                .allMatch(delta -> delta.bytes() < 2.5e6);
        Following.sync(copy, model);
        assertThat(Following.contents(copy)).isEqualTo(Following.contents(model));
    }

    @Tag("slow")
    @Test
    void aFollowerBehindTheRingGetsAFullCopyAndTheRingStaysBounded() throws IOException {
        while (rows < 80_000) {
            learn(2000);
            model.feed().cut();
        }
        assertThat(model.feed().bytes()).isBetween(7L << 20, 8L << 20);
        Following.sync(copy, model);
        assertThat(copy.status().copies()).isEqualTo(2);
        assertThat(Following.contents(copy)).isEqualTo(Following.contents(model));
    }

    /** The stream learns whenever it is written to, so learning that waited for the copy would never end. */
    @Test
    void aFullCopyIsExactThoughTheModelLearnsAndEvictsWhileItIsSent() throws IOException {
        engine.create("large", Rows.document("{'memory':'8MiB'}"));
        model = engine.model("large");
        learn(40_000);
        long evictions = model.model().status().evictions();
        var contents = new HashSet<String>();
        var slow = new ByteArrayOutputStream() {
            @Override
            public void write(byte[] bytes, int from, int length) {
                super.write(bytes, from, length);
                assertThatCode(() -> {
                            learn(150);
                            contents.add(Following.contents(model));
                            if (rows % 4 == 0) {
                                model.feed().cut();
                            }
                        })
                        .doesNotThrowAnyException();
            }
        };
        model.feed().answer(null, () -> slow);
        Following.take(copy, slow.toByteArray());
        assertThat(contents).hasSizeGreaterThan(20).contains(Following.contents(copy));
        assertThat(model.model().status().evictions()).isGreaterThan(evictions);
    }

    @Test
    void everyPredictionBesideTheDeltasIsTheServicesAtTheVersionThatItNames() throws Exception {
        var service = new HashSet<>(Set.of(Following.auction(model)));
        Set<String> follower = ConcurrentHashMap.newKeySet();
        var done = new AtomicBoolean();
        Parallel.run(3, 3, part -> {
            if (part > 0) {
                while (!done.get()) {
                    follower.add(Following.auction(copy));
                }
                return;
            }
            try {
                for (int round = 0; round < 60; round++) {
                    learn(400);
                    service.add(Following.auction(model));
                    Following.sync(copy, model);
                }
            } finally {
                done.set(true);
            }
        });
        assertThat(model.model().status().evictions()).isPositive();
        assertThat(follower).hasSizeGreaterThan(30).isSubsetOf(service);
    }

    @Test
    void aPredictionUnderWayKeepsItsWeightsWhileLaterOnesGetTheNewOnes() throws Exception {
        learn(8000);
        Following.sync(copy, model);
        learn(3000);
        byte[] delta = Following.answer(model, copy.cursor());
        var taking = new FutureTask<>(() -> {
            Following.take(copy, delta);
            return true;
        });
        try (ServingState old = copy.acquire()) {
            double[] before = scores(old);
            new Thread(taking).start();
            await().until(() -> copy.status().version() > old.version());
            try (ServingState next = copy.acquire()) {
                assertThat(scores(next)).isEqualTo(scores(model.acquire())).isNotEqualTo(before);
            }
            assertThat(scores(old)).isEqualTo(before);
        }
        assertThat(taking.get()).isTrue();
        assertThat(Following.contents(copy)).isEqualTo(Following.contents(model));
    }

    /** Every row so far, some of whose features have been evicted. */
    private double[] scores(ServingState state) {
        return Rows.read(state.predictor().settings(), Format.JSONL, String.join("\n", Following.rows(0, rows)))
                .stream()
                .mapToDouble(row -> state.predictor().logit(row.features()))
                .toArray();
    }

    @Test
    void aLearnerThatThisReleaseLacksIsNamedAndChangesNothing() {
        String before = Following.contents(copy);
        assertThatThrownBy(() -> Following.take(copy, NewerWeights.copyOfRevision(9)))
                .isInstanceOf(UnusableWeights.class)
                .hasMessageContaining("revision 9 of the learner auto");
        assertThat(Following.contents(copy)).isEqualTo(before);
    }

    @Test
    void aCopyThatCannotFitTheHeapIsRefusedBeforeAnythingIsAllocated() {
        byte[] answer = StateWriter.toBytes(Frame.LEVEL, out -> {
            Frame.COPY.write(out);
            SmallState.of(model.acquire(), 1).write(out);
            out.putLongs(new long[] {2_000_000_000, 0, 0, 0});
        });
        assertThatThrownBy(() -> Following.take(copy, answer))
                .isInstanceOf(UnusableWeights.class)
                .hasMessageContaining("larger heap");
    }

    @Test
    void stalenessCountsFromWhenTheServiceVouchedEvenThroughAnotherFollower() throws IOException {
        var relay = new ModelCopy("m");
        relay.take(
                new ByteArrayInputStream(Following.answer(model, null)),
                System.nanoTime() - Duration.ofHours(1).toNanos());
        var second = new ModelCopy("m");
        Following.sync(second, relay);
        assertThat(second.status().staleness()).isBetween(Duration.ofMinutes(59), Duration.ofMinutes(61));
        // Nothing has changed, and hearing so makes it current.
        Following.sync(second, model);
        assertThat(second.status().staleness()).isLessThan(Duration.ofMinutes(1));
        assertThat(second.status().copies()).isOne();
    }

    @Test
    void aFollowerIsNotTakenBackByASourceThatIsBehind() throws IOException {
        var ahead = new ModelCopy("m");
        learn(10);
        Following.sync(ahead, model);
        assertThatThrownBy(() -> Following.sync(ahead, copy)).hasMessageContaining("behind the follower");
    }

    @Test
    void aFieldThatTheModelHasNeverLearnedIsNamedUntilItIs() throws IOException {
        Following.predict(copy, "{'features':{'SITE':'s1'},'candidates':[{'id':1,'features':{'add':'a1'}}]}");
        assertThat(copy.status().unknownFields()).containsExactly("add");
        Following.write(model, Feed.EXAMPLES, List.of(Rows.json("{'label':1,'features':{'add':'a1'}}")));
        Following.sync(copy, model);
        assertThat(copy.status().unknownFields()).isEmpty();
    }
}
